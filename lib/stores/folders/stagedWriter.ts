import { posix } from 'node:path';
import { unlessAborted } from '../../abort';
import { FileError } from '../../errors';
import { lookAhead } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { remembered } from '../../remember';
import type { Folders } from './folders';
import { withPartialName } from './partialFiles';
import {
	NoPermission,
	partialNameRefused,
	renameRefused,
	unlessPassing,
	withAftermath,
} from './refusals';
import { assertReplaceable, putInPlace } from './renaming';
import { sweep, type Chores } from './tidying';

/** Bytes that tell whether they were asked for, and so whether the server opened the file. */
class Upload implements Bytes {
	hasBegun = false;

	constructor(
		private readonly bytes: Bytes,
		private readonly signal: AbortSignal,
	) {}

	[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
		this.hasBegun = true;
		return this.bytes[Symbol.asyncIterator]();
	}

	/** After a cut or a cancel, the server may have opened the file without our knowing. */
	leftNoTrace(error: unknown): boolean {
		return !this.hasBegun && !this.signal.aborted && error instanceof FileError && !error.retry;
	}
}

export class StagedWriter {
	/** Makes or sweeps each folder once, and says whether this run made it. */
	readonly prepare = remembered(async (folder: string): Promise<boolean> => {
		const isNew = await this.folders.makeFolder(folder);
		if (!isNew) await sweep(this.folders, folder);
		return isNew;
	});

	constructor(
		private readonly folders: Folders,
		private readonly chores: Chores,
	) {}

	/** Writes under a temporary name, and renames once the file is whole. */
	async write(path: string, bytes: Bytes, signal: AbortSignal, exclusive: boolean): Promise<void> {
		const { folders, chores } = this;
		const folder = posix.dirname(path);
		const isNew = await unlessAborted(this.prepare(folder), signal);
		const old =
			isNew || !folders.predecessor
				? undefined
				: await unlessAborted(folders.predecessor(path).catch(unlessPassing), signal);
		assertReplaceable(path, old, exclusive);
		await withPartialName(async (name) => {
			const [partial, upload] = [posix.join(folder, name), new Upload(bytes, signal)];
			try {
				await folders.put(partial, upload, { signal, finalPath: path, mode: old?.mode });
				signal.throwIfAborted();
				if (!(await putInPlace(folders, chores, { from: partial, to: path, exclusive })))
					throw renameRefused(folders.place, path);
			} catch (error) {
				if (!upload.leftNoTrace(error)) await chores.do(partial, () => folders.remove(partial));
				else if (error instanceof NoPermission)
					throw partialNameRefused(folders.place, path, error.reply);
				throw error;
			}
		});
	}

	/** Writes to the final name, but not before the source has proved to be there. */
	async writeDirectly(
		path: string,
		bytes: Bytes,
		signal: AbortSignal,
		onlyIfNew: boolean,
	): Promise<void> {
		const { folders, chores } = this;
		const upload = new Upload((await lookAhead(bytes, (chunk) => chunk.length > 0)).all, signal);
		await unlessAborted(this.prepare(posix.dirname(path)), signal);
		// The half file of an earlier attempt is this run's own to replace.
		const hasHalf = chores.isOpen(path);
		const exclusive = onlyIfNew && !hasHalf;
		const looking = exclusive ? folders.look(path) : folders.look(path).catch(unlessPassing);
		assertReplaceable(path, await unlessAborted(looking, signal), exclusive);
		try {
			await folders.put(path, upload, { signal, finalPath: path, exclusive });
			chores.drop(path);
		} catch (error) {
			if (upload.leftNoTrace(error) && !hasHalf) {
				// The server may have refused because the file arrived meanwhile.
				if (exclusive) assertReplaceable(path, await folders.look(path), exclusive);
				throw error;
			}
			if (await chores.do(path, () => this.removeHalf(path, upload.hasBegun || hasHalf)))
				throw error;
			if (!upload.hasBegun && !hasHalf) chores.drop(path);
			throw withAftermath(
				error,
				`A half-written file may be left at ${path}, as it could not be removed`,
				'Delete or overwrite it, or a run that skips existing files will take it for whole.',
			);
		}
	}

	/** If no byte was sent, the file is either the old one, which must stay, or an emptied one. */
	private async removeHalf(path: string, wasWritten: boolean): Promise<void> {
		if (!wasWritten && (await this.folders.look(path))?.size !== 0) return;
		await this.folders.remove(path);
	}
}
