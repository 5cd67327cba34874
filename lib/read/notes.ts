import { FileError } from '../errors';
import { formatNumber, quote } from '../wording';
import type { ReadContext, ReadOptions, Rows } from './reading';
import { Tallies } from './tallies';

const MOST_REMARKS = 10;
const MOST_TEXT_CHARS = 10_000;

/** A part of the file that is not among its rows. */
export interface LeftOut {
	kind: 'badRow' | 'title' | 'footer' | 'comment' | 'member';
	/** Absent for an archive's member. */
	line?: number;
	reason: string;
	/** The line as the file has it, or the member's path. */
	text: string;
	/** The archive member or sheet that holds the line. */
	member?: string;
}

export interface BadRow {
	lineWord: 'Line' | 'Row' | 'Record';
	line: number;
	/** Follows the place in a sentence, as in "has 4 cells". */
	fault: string;
	advice: string;
	text: string;
}

export interface ReadReport {
	remarks: string[];
	/** Before any condition, and with the bad rows. */
	rowsRead: number;
	/** Only with `countsAllMatches`. */
	rowsMatched?: number;
	/** Bad rows count here even if they were kept. */
	counts: Record<LeftOut['kind'], number>;
}

/** What a read skipped or filled in, for the run line and the second output. */
export class Notes {
	/** The rows read, apart from bad rows that were left out. */
	rows = 0;
	rowsMatched?: number;
	/** The archive member or sheet that is being read. */
	member?: string;
	/** Remarks on the settings that cut the output short. Those on the file never crowd them out. */
	readonly cuts: string[] = [];
	readonly tallies = new Tallies();
	private readonly remarks = new Set<string>();
	private readonly counts = { badRow: 0, title: 0, footer: 0, comment: 0, member: 0 };
	private unsettled: (LeftOut & { bad?: BadRow })[] = [];
	private leftOut: LeftOut[] = [];
	private badRowsLeftOut = 0;
	private firstFault?: FileError;

	remark(text: string): void {
		if (this.remarks.size < MOST_REMARKS || this.remarks.has(text)) this.remarks.add(text);
		else this.tallies.add('further remark|left out');
	}

	/** Counts the part and keeps it for the second output. It makes no remark. */
	leaveOut(part: LeftOut, bad?: BadRow): void {
		this.unsettled.push({ ...part, bad });
	}

	/**
	 * Counts what was reported since the last call. A reader runs ahead of the row limit, so what it
	 * reported after `lastLine` is dropped. A row with several faults counts once.
	 */
	settle({ onBadRow, maxBadRows = Infinity }: ReadOptions, lastLine = Infinity): void {
		const parts = this.unsettled.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
		this.unsettled = [];
		let lastBadLine: number | undefined;
		for (const { bad, ...part } of parts) {
			if ((part.line ?? 0) > lastLine || (bad && bad.line === lastBadLine)) continue;
			this.counts[part.kind]++;
			if (bad) {
				lastBadLine = bad.line;
				this.countBadRow(bad, onBadRow === 'keep', maxBadRows);
			}
			if (onBadRow !== 'output') continue;
			const { member } = this;
			const text = part.text.slice(0, MOST_TEXT_CHARS);
			this.leftOut.push({ ...part, text, ...(member !== undefined && { member }) });
		}
	}

	get hasLeftOut(): boolean {
		return this.leftOut.length > 0;
	}

	/** What was left out since the last call. Empty unless 'On Bad Row' asks for the second output. */
	takeLeftOut(): LeftOut[] {
		return this.leftOut.splice(0);
	}

	/** A file with only bad rows was read with the wrong settings, or is the wrong file. */
	assertSomeGoodRow(): void {
		const { firstFault, counts } = this;
		if (!firstFault || counts.badRow < this.rows + this.badRowsLeftOut) return;
		throw new FileError(`Every row of the file is bad. ${firstFault.message}`, firstFault.advice);
	}

	report(): ReadReport {
		return {
			remarks: [...this.remarks, ...this.tallies.remarks, ...this.cuts],
			rowsRead: this.rows + this.badRowsLeftOut,
			rowsMatched: this.rowsMatched,
			counts: { ...this.counts },
		};
	}

	private countBadRow(row: BadRow, isKept: boolean, most: number): void {
		if (this.counts.badRow > most) {
			throw new FileError(
				`The file has more bad rows than 'Max Bad Rows' allows (${formatNumber(most)}). ${sentenceOf(row)}`,
				row.advice,
			);
		}
		const member = this.member === undefined ? '' : `In ${quote(this.member)}: `;
		this.firstFault ??= new FileError(member + sentenceOf(row), row.advice);
		this.tallies.add(
			isKept ? 'bad row|kept' : 'bad row|skipped',
			placeName(row.lineWord, row.line),
		);
		if (!isKept) this.badRowsLeftOut++;
	}
}

export function placeName(word: string, number: number): string {
	return `${word} ${formatNumber(number)}`;
}

function sentenceOf({ lineWord, line, fault }: BadRow): string {
	return `${placeName(lineWord, line)} ${fault}`;
}

/** Applies 'On Bad Row': throws, or says whether the row is kept. */
export function reportBadRow({ options, notes }: ReadContext, row: BadRow): boolean {
	const reason = sentenceOf(row);
	if (options.onBadRow === 'stop')
		throw new FileError(reason, `${row.advice} 'On Bad Row' can keep or skip such rows.`);
	notes.leaveOut({ kind: 'badRow', line: row.line, reason, text: row.text }, row);
	return options.onBadRow === 'keep';
}

async function* within(
	name: string,
	{ options, notes }: ReadContext,
	batches: AsyncIterable<Rows>,
	marked: (rows: Rows) => Rows,
): AsyncIterable<Rows> {
	const outer = notes.member;
	notes.settle(options);
	notes.member = outer === undefined ? name : `${outer}/${name}`;
	for await (const rows of batches) yield marked(rows);
	notes.settle(options);
	notes.member = outer;
}

/** Marks the rows of an archive member, and all that is left out of it, with its path. */
export function inMember(
	path: string,
	context: ReadContext,
	batches: AsyncIterable<Rows>,
): AsyncIterable<Rows> {
	return within(path, context, batches, (rows) => ({
		...rows,
		member: rows.member ? `${path}/${rows.member}` : path,
	}));
}

/** Does the same for one of several sheets. A member's path already names the workbook. */
export function inSheet(
	fileName: string,
	sheet: string,
	context: ReadContext,
	batches: AsyncIterable<Rows>,
): AsyncIterable<Rows> {
	const name = context.notes.member === undefined ? `${fileName}/${sheet}` : sheet;
	return within(name, context, batches, (rows) => ({ ...rows, sheet }));
}
