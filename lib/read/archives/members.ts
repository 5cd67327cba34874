import { FileError } from '../../errors';
import { assertSizeWithin, observed } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { LIMITS } from '../../limits';
import { count, listOf, quote } from '../../wording';

/** A regular file in an archive. Its path is as the archive states it, and may lead anywhere. */
export interface Member {
	path: string;
	size?: number;
	modifiedMs?: number;
	/** Ends normally only if the member's checksum held. */
	open(): Bytes;
}

/** A link is named, and never followed. */
export interface Link {
	path: string;
	open?: undefined;
}

/** In stored order. Finish with one entry before taking the next. */
export type Entries = Iterable<Member | Link> | AsyncIterable<Member | Link>;

const SYSTEM_PATH = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$|~\$)/i;

/** Where macOS, Windows and Office keep notes of their own. */
export function isSystemPath(path: string): boolean {
	return SYSTEM_PATH.test(path);
}

export function pathOf(stored: string): string {
	return stored.replace(/^(\.\/)+/, '');
}

export function tooManyMembers(): FileError {
	return new FileError(
		`The archive has more than ${count(LIMITS.archiveMembers, 'member')}`,
		'Have it split into several archives.',
	);
}

/** Counts all the bytes that it is given toward one limit, whatever sizes an archive states. */
export function meterOf(maxBytes: number, signal: AbortSignal): (bytes: Bytes) => Bytes {
	let total = 0;
	return (bytes) =>
		observed(bytes, ({ length }) => {
			signal.throwIfAborted();
			assertSizeWithin((total += length), maxBytes, 'Unpacked, the file');
		});
}

/** Tests paths against Archive Members. An empty pattern matches all. */
export async function matcherOf(pattern: string): Promise<(path: string) => boolean> {
	if (pattern === '') return () => true;
	const { patternTest } = await import('../../files/patterns.js');
	return patternTest(pattern, { dot: true, basename: !pattern.includes('/') });
}

export function noMember(pattern: string, others: string[]): FileError {
	const fault = pattern
		? `No member of the archive matches ${quote(pattern)}`
		: 'The archive holds no data file';
	return new FileError(
		others.length > 0 ? `${fault}. It holds ${listOf(others)}` : fault,
		"Set 'Archive Members' to a name or a pattern such as *.csv.",
	);
}
