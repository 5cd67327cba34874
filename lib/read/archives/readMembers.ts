import { FileError } from '../../errors';
import { count, listOf, quote } from '../../wording';
import { inMember } from '../notes';
import { entriesOf, type ReadContext, type Rows } from '../reading';
import { NoDataError } from '../refusals';
import { isSystemPath, matcherOf, noMember, pathOf, type Entries, type Member } from './members';
import { promisesData } from './paperwork';

const LONGEST_PATH = 1000;

/** If the member `isOptional`, text that is no table throws a NoDataError instead of being read. */
export type MemberReader = (member: Member, isOptional: boolean) => AsyncIterable<Rows>;

interface Shape {
	path: string;
	names: string[];
	/** A table states all its columns. A record may leave some of them out. */
	isStated: boolean;
}

function shapeOf(path: string, batch: Rows): Shape | undefined {
	const { columns, rows } = batch;
	if (entriesOf(batch).length === 0) return undefined;
	return { path, names: columns ?? Object.keys(rows[0]), isStated: columns !== undefined };
}

function assertSameColumns(a: Shape, b: Shape): void {
	const known = new Set(a.names);
	const shared = b.names.filter((name) => known.has(name)).length;
	const [fewer, more] = [a.names.length, b.names.length].sort((x, y) => x - y);
	if (a.isStated && b.isStated ? shared === more : shared === fewer || 2 * shared > more) return;
	const describe = ({ path, names }: Shape): string => `"${path}" has ${listOf(names, 5)}`;
	throw new FileError(
		`The archive's members have different columns: ${describe(a)}, but ${describe(b)}`,
		"Set 'Archive Members' to those that you want, or to * for all. Or set 'File Field' to tell their rows apart.",
	);
}

function placed(error: unknown, path: string, pattern: string): unknown {
	if (!(error instanceof FileError)) return error;
	const { message, advice, retry, facts } = error;
	const hint = pattern === '' ? " If this member is not needed, set 'Archive Members'." : '';
	return new FileError(`In ${quote(path)}: ${message}`, advice + hint, retry, facts);
}

/** Reads a member that may turn out to be no data. */
class Attempt {
	/** What it is, if it is no data. */
	what?: string;

	constructor(
		private readonly member: Member,
		private readonly pattern: string,
	) {}

	async *rows(read: MemberReader): AsyncIterable<Rows> {
		const { member, pattern } = this;
		const { path } = member;
		// A member that was asked for, or whose name promises data, is read or stops the run.
		const isOptional = isSystemPath(path) || (pattern === '' && !promisesData(path));
		let hasBegun = false;
		try {
			for await (const rows of read(member, isOptional)) {
				hasBegun = true;
				yield rows;
			}
		} catch (error) {
			if (isOptional && error instanceof NoDataError) this.what = error.what;
			// Thumbs.db starts as an old workbook does, and then does not open as one.
			else if (isSystemPath(path) && !hasBegun) this.what = 'a system file';
			else throw placed(error, path, pattern);
		}
	}
}

/** The rows of an archive's data files, in the order they are stored. */
export async function* readMembers(
	entries: Entries,
	pattern: string,
	context: ReadContext,
	read: MemberReader,
): AsyncIterable<Rows> {
	const { options, notes } = context;
	const matches = await matcherOf(pattern);
	const mayDiffer = options.entries !== '' || options.fileField !== '';
	const leftOut: string[] = [];
	let membersRead = 0;
	let first: Shape | undefined;

	function leaveOut(path: string, reason: string): void {
		// An archive from a Mac gives the same result as any other.
		if (isSystemPath(path)) return;
		leftOut.push(path);
		notes.leaveOut({ kind: 'member', reason, text: path });
	}

	for await (const entry of entries) {
		const path = pathOf(entry.path).slice(-LONGEST_PATH);
		if (!entry.open) leaveOut(path, 'It is a link');
		else if (!matches(path)) leaveOut(path, "It does not match 'Archive Members'");
		else {
			let shape: Shape | undefined;
			const attempt = new Attempt({ ...entry, path }, pattern);
			for await (const rows of inMember(path, context, attempt.rows(read))) {
				if (!mayDiffer && !shape) {
					shape = shapeOf(path, rows);
					if (shape) assertSameColumns((first ??= shape), shape);
				}
				yield rows;
			}
			if (attempt.what) leaveOut(path, `It is ${attempt.what}`);
			else membersRead++;
		}
	}
	if (membersRead === 0) throw noMember(pattern, leftOut);
	if (membersRead > 1) notes.remark(`read ${count(membersRead, 'member')}`);
	if (leftOut.length > 0) notes.remark(`skipped ${listOf(leftOut, 3)}`);
}
