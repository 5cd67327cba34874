import { FileError } from '../../errors';
import type { Bytes } from '../../files/file';
import { extensionOf, safeFileName } from '../../files/names';
import { LIMITS } from '../../limits';
import { count, listOf, quote } from '../../wording';
import type { Notes } from '../notes';
import type { Rows } from '../reading';

/** A regular file in an archive. Its path is only ever compared and shown, never written to. */
export interface Member {
	path: string;
	open(): Bytes;
}

export type Members = Iterable<Member> | AsyncIterable<Member>;

const CLUTTER = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$|~\$)/i;
const PAPERWORK = /^(read[-_ ]?me|licen[cs]e|copying|notice|changelog)([-_ ].*)?(\.txt)?$/i;
const DATA_EXTENSIONS =
	/^(csv|tsv|psv|tab|txt|dat|data|(nd|geo)?json|jsonl|xls[xm]?|parquet|gz|tgz|tar|zip|\d*)$/;

export function assertMemberCount(members: number): void {
	if (members <= LIMITS.archiveMembers) return;
	throw new FileError(
		`The archive has more than ${count(LIMITS.archiveMembers, 'member')}`,
		'Have it split into several archives.',
	);
}

async function chooser(pattern: string): Promise<(path: string) => boolean> {
	if (pattern === '') {
		return (path) => DATA_EXTENSIONS.test(extensionOf(path)) && !PAPERWORK.test(safeFileName(path));
	}
	const { default: picomatch } = await import('picomatch');
	const matches = picomatch(pattern, { nocase: true, dot: true, basename: !pattern.includes('/') });
	return (path) => path === pattern || matches(path);
}

/** The rows of an archive's data files, in the order they are stored. */
export async function* readMembers(
	members: Members,
	pattern: string,
	notes: Notes,
	read: (name: string, bytes: Bytes) => AsyncIterable<Rows>,
): AsyncIterable<Rows> {
	const isChosen = await chooser(pattern);
	const skipped: string[] = [];
	let chosen = 0;
	for await (const member of members) {
		const path = member.path.replace(/^\.\//, '').slice(-1000);
		if (CLUTTER.test(path)) continue;
		if (!isChosen(path)) {
			skipped.push(path);
			continue;
		}
		chosen++;
		try {
			for await (const rows of read(safeFileName(path), member.open())) {
				yield { ...rows, member: rows.member ? `${path}/${rows.member}` : path };
			}
		} catch (error) {
			if (!(error instanceof FileError)) throw error;
			throw new FileError(`In ${quote(path)}: ${error.message}`, error.advice, error.retry);
		}
	}
	if (chosen === 0) {
		const fault = pattern
			? `No member of the archive matches ${quote(pattern)}`
			: 'The archive holds no data file';
		throw new FileError(
			skipped.length > 0 ? `${fault}. It holds ${listOf(skipped)}` : fault,
			"Set 'Archive Members' to a name or a pattern such as *.csv.",
		);
	}
	if (chosen > 1) notes.remark(`read ${count(chosen, 'member')}`);
	if (skipped.length > 0) notes.remark(`skipped ${listOf(skipped, 3)}`);
}
