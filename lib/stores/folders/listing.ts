import { posix } from 'node:path';
import { unlessAborted } from '../../abort';
import { FileError } from '../../errors';
import type { ListedFile } from '../store';
import type { Entry, Folders, NamedEntry } from './folders';
import { isPartial } from './partialFiles';
import { isMissing, unlessPassing } from './refusals';

/** Ends a listing on a server that shows a circle of symlinks as plain folders. */
const DEEPEST = 64;

function isListable({ name }: NamedEntry): boolean {
	return !isPartial(name) && !/^\.{0,2}$|\//.test(name);
}

/** The entry with all its facts, or nothing if it is left out. */
async function complete(folders: Folders, path: string, entry: Entry): Promise<Entry | undefined> {
	if (folders.allows && !(await folders.allows(path, entry))) return undefined;
	if (entry.kind === 'link') {
		const target = await folders.look(path).catch(unlessPassing);
		return target?.kind === 'file' ? target : undefined;
	}
	const lacksFacts = entry.size === undefined || entry.modifiedMs === undefined;
	return entry.kind === 'file' && lacksFacts ? await folders.look(path) : entry;
}

class Walk {
	constructor(
		private readonly folders: Folders,
		private readonly root: string,
		private readonly subfolders: boolean,
		private readonly signal: AbortSignal,
	) {}

	async *files(folder: string, prefix: string, depth: number): AsyncIterable<ListedFile[]> {
		const { folders, root, subfolders, signal } = this;
		if (depth > DEEPEST) {
			throw new FileError(
				`${root} has folders more than ${DEEPEST} levels deep`,
				'Look for a link that leads back to its own folder, or list without subfolders.',
			);
		}
		const below: string[] = [];
		for await (const page of folders.entries(folder, signal, subfolders)) {
			const listable = page.filter(isListable);
			const entries = await unlessAborted(
				Promise.all(listable.map((one) => complete(folders, posix.join(folder, one.name), one))),
				signal,
			);
			const files: ListedFile[] = [];
			for (const [index, entry] of entries.entries()) {
				const { name } = listable[index];
				if (entry?.kind === 'folder' && subfolders) below.push(name);
				if (entry?.kind !== 'file') continue;
				const { size, modifiedMs, timeStepMs } = entry;
				files.push({ path: prefix + name, size, modifiedMs, ...(timeStepMs && { timeStepMs }) });
			}
			if (files.length > 0) yield files;
		}
		for (const name of below) {
			try {
				yield* this.files(posix.join(folder, name), `${prefix}${name}/`, depth + 1);
			} catch (error) {
				// A subfolder that was removed meanwhile has no files to list.
				if (!isMissing(error)) throw error;
			}
		}
	}
}

/** A symlink to a file counts as that file. A symlink to a folder is not followed. */
export async function* listFiles(
	folders: Folders,
	root: string,
	subfolders: boolean,
	signal: AbortSignal,
): AsyncIterable<ListedFile[]> {
	const prefix = root === '' || root.endsWith('/') ? root : `${root}/`;
	yield* new Walk(folders, root, subfolders, signal).files(await folders.resolve(root), prefix, 0);
}
