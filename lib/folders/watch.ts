import { hash } from 'node:crypto';
import type { ListedFile } from '../stores/store';
import { ageOf } from './find';

/** A file this old, that also arrived since the last poll, need not wait for the next one. */
const OLD_ENOUGH_MS = 5 * 60_000;

/** What a trigger remembers of a folder. It holds no names, and about 30 characters for each file. */
export interface FolderState {
	polledAt: number;
	files: string;
}

interface Entry {
	/** A hash of the size and version. */
	content: string;
	modifiedMs: number;
	hasFired: boolean;
}

export interface Poll {
	now: number;
	/** The store lists no file before it is complete. */
	isWhole: boolean;
	/** For the first poll: the files that are there count as new. */
	includesExisting: boolean;
}

function hashOf(text: string, length: number): string {
	return hash('sha256', text, 'base64url').slice(0, length);
}

const keyOf = ({ path }: ListedFile): string => hashOf(path, 11);
const contentOf = ({ size, version }: ListedFile): string => hashOf(`${size} ${version}`, 7);

function parse(files: string): Map<string, Entry> {
	return new Map(
		(files.match(/\S+/g) ?? []).map((text) => {
			const [key, content, time, waiting] = text.split(',');
			return [key, { content, modifiedMs: parseInt(time, 36), hasFired: !waiting }];
		}),
	);
}

function format([key, { content, modifiedMs, hasFired }]: [string, Entry]): string {
	return `${key},${content},${modifiedMs.toString(36)}${hasFired ? '' : ',w'}`;
}

/** FTP listings drop the time of day once a file is half a year old, which is no change. */
function isUnchanged(entry: Entry, file: ListedFile): boolean {
	const { modifiedMs = 0, timeStepMs = 1 } = file;
	const drift = entry.modifiedMs - Math.floor(modifiedMs);
	return entry.content === contentOf(file) && drift >= 0 && drift < timeStepMs;
}

/**
 * New files that may skip the wait for a second poll. A time before the last poll proves nothing:
 * the file came with an old date, or the server's clock is behind.
 */
export function oldEnough(
	files: ListedFile[],
	last: FolderState | undefined,
	now: number,
): ListedFile[] {
	return files.filter(
		(file) => last && (file.modifiedMs ?? 0) > last.polledAt && ageOf(file, now) >= OLD_ENOUGH_MS,
	);
}

/** The state with these files noted as seen once, so that the next listing can find them unchanged. */
export function withSighting(state: FolderState, files: ListedFile[]): FolderState {
	const known = parse(state.files);
	for (const file of files) {
		const entry = known.get(keyOf(file));
		if (!entry || !isUnchanged(entry, file)) known.set(keyOf(file), entryOf(file, false));
	}
	return { ...state, files: [...known].map(format).join(' ') };
}

function entryOf(file: ListedFile, hasFired: boolean): Entry {
	return { content: contentOf(file), modifiedMs: Math.floor(file.modifiedMs ?? 0), hasFired };
}

/** The files that are new or changed, and complete. Those that are gone are forgotten. */
export function compare(
	files: ListedFile[],
	last: FolderState | undefined,
	{ now, isWhole, includesExisting }: Poll,
): { ready: ListedFile[]; state: FolderState } {
	const known = parse(last?.files ?? '');
	const isPassedOver = !last && !includesExisting;
	const ready: ListedFile[] = [];
	const entries = files.map((file): [string, Entry] => {
		const key = keyOf(file);
		const entry = known.get(key);
		const isSame = entry !== undefined && isUnchanged(entry, file);
		const isReady = !isPassedOver && (isSame ? !entry.hasFired : isWhole);
		if (isReady) ready.push(file);
		return [key, entryOf(file, isPassedOver || isSame || isReady)];
	});
	return { ready, state: { polledAt: now, files: entries.map(format).join(' ') } };
}
