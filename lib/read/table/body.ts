import { FileError } from '../../errors';
import { count, quote } from '../../wording';
import { placeName, reportBadRow, type LeftOut } from '../notes';
import type { ReadContext, Rows } from '../reading';
import {
	isLone,
	recordsIn,
	textOf,
	type LineWord,
	type RecordRun,
	type TableRecord,
} from './cells';
import { Columns } from './columns';
import { widthFault } from './faults';
import { judgeLastRecord, type Finding } from './footer';
import { isRule } from './kinds';
import type { Layout } from './layout';
import { Output } from './output';
import { Profile } from './profile';
import { LOOK_AHEAD, secondTable, startsTable } from './secondTable';

const STUDIED_ROWS = 100;
const MOST_SUMMARY_LINES = 8;
/** In a table with more gaps among its rows, a gap is no sign of a second table. */
const MOST_TELLING_GAPS = 20;

type Suspect = Finding & { record: TableRecord };

/** Applies a layout: turns the records under the header into rows, and reports those that are none. */
export class TableBody {
	readonly output: Output;
	private readonly columns: Columns;
	private readonly profile: Profile;
	private readonly header: string[];
	/** Only records of one cell have come since the last gap. */
	private isBelowGap = false;

	constructor(
		private readonly layout: Layout,
		private readonly context: ReadContext,
		private readonly lineWord: LineWord,
	) {
		this.columns = new Columns(layout, lineWord);
		this.output = new Output(this.columns, context.options, lineWord);
		this.profile = new Profile(this.columns, layout.body, lineWord);
		this.header = layout.header[0]?.cells.map((cell) => String(cell).trim()) ?? [];
	}

	/** Takes the records before `end`, which are too far from the end of the file to be its footer. */
	*take(records: TableRecord[], end: number): Iterable<Rows> {
		for (let i = 0; i < end; i++) {
			if (this.isInTable(records, i)) this.addRow(records[i], this.profile.rows < STUDIED_ROWS);
			if (this.output.isDue) yield* this.output.take();
		}
	}

	/** Takes all these records, which `next` follows. */
	takeBefore(records: TableRecord[], next: RecordRun): Iterable<Rows> {
		return this.take([...records, ...recordsIn(next.slice(0, LOOK_AHEAD))], records.length);
	}

	/** Takes a run by its columns, if each of its records is sure to be an ordinary row. */
	*takeRun(run: RecordRun, next: RecordRun): Iterable<Rows> {
		const { profile, header } = this;
		const isOrdinary =
			profile.rows >= STUDIED_ROWS &&
			!this.isBelowGap &&
			this.columns.fitsAll(run) &&
			(header.length < 2 || run.countOf(1, header[1]) === 0);
		if (!isOrdinary) return yield* this.takeBefore(recordsIn(run), next);
		profile.countRun(run);
		this.output.addRun(run);
	}

	/** Takes the last records. Those that differ from the rows are the footer, unless a row follows. */
	*takeLast(records: TableRecord[]): Iterable<Rows> {
		const { profile } = this;
		const suspects: Suspect[] = [];
		const clearSuspects = (): void => {
			for (const { record } of suspects.splice(0)) this.addRow(record, true);
		};
		for (const [i, record] of records.entries()) {
			if (!this.isInTable(records, i)) continue;
			const held = suspects.map((suspect) => suspect.record);
			if (held.length > 0 && profile.sums.includes(record, held)) clearSuspects();
			const isBelowFooter = suspects.some(({ isSure }) => isSure);
			if (isBelowFooter) this.assertSameTable(records, i);
			const finding = judgeLastRecord(record, profile, {
				rowsAbove: profile.rows,
				isApart: profile.gaps < 2 && (record.afterGap || suspects.some((s) => s.record.afterGap)),
				isBelowFooter,
				isNearEnd: records.length - i <= MOST_SUMMARY_LINES,
				isLast: i === records.length - 1,
				hasTitles: this.layout.titles.length > 0,
			});
			if (finding) {
				suspects.push({ ...finding, record });
			} else {
				clearSuspects();
				this.addRow(record, true);
			}
			if (this.output.isDue) yield* this.output.take();
		}
		if (suspects.length > 0) this.leaveOutFooter(suspects);
	}

	leaveOut(kind: LeftOut['kind'], record: TableRecord, reason: string): void {
		const { line, text } = record;
		this.context.notes.leaveOut({ kind, line, reason: `${this.placeOf(record)} ${reason}`, text });
	}

	private leaveOutFooter(footer: Suspect[]): void {
		// Below a gap, the lines stand or fall together.
		const isBlock =
			footer[0].record.afterGap && (footer.length > 2 || footer.some(({ isSure }) => isSure));
		const unclear = isBlock ? undefined : footer.find(({ isSure }) => !isSure);
		if (unclear) {
			throw new FileError(
				`${this.placeOf(unclear.record)} could be a row or a footer. Set 'Skip Last Rows (Footer)'`,
				`It ${unclear.reason}: ${quote(textOf(unclear.record.cells))}. Set 'Skip Last Rows (Footer)' to ${footer.length} for a footer, or to 0 to keep every row.`,
			);
		}
		for (const { record, reason } of footer) this.leaveOut('footer', record, reason);
		const lines = count(footer.length, this.lineWord.toLowerCase());
		this.context.notes.remark(
			`skipped ${lines} below the table (${quote(textOf(footer[0].record.cells))})`,
		);
	}

	/** Reports what stands between the rows and is none, and stops at a second table. */
	private isInTable(records: TableRecord[], index: number): boolean {
		if (!this.context.options.detectLayout) return true;
		const record = records[index];
		const { header } = this;
		const isUnsplit = record.width === 1 && this.lineWord === 'Line' && this.columns.width > 1;
		if (isUnsplit && /^#[# ]/.test(record.text)) return this.skip('comment', record, 'comment');
		if (this.profile.rows === 0 && isRule(record.cells))
			return this.skip('title', record, 'ruled line');
		// The first name is compared last, as it may carry the byte order mark of an appended file.
		if (
			record.cell(1) === header[1] &&
			header.every((name, i) => String(record.cell(i)).trim() === name)
		)
			return this.skip('title', record, 'repeated header');
		if (record.afterGap || this.isBelowGap) {
			this.isBelowGap = isLone(record);
			this.assertSameTable(records, index);
		}
		return true;
	}

	private assertSameTable(records: TableRecord[], index: number): void {
		const { rows, gaps } = this.profile;
		if (rows === 0 || gaps > MOST_TELLING_GAPS || this.context.options.onBadRow === 'keep') return;
		if (startsTable(records, index, this.layout.body))
			throw secondTable(records[index], this.placeOf(records[index]), rows);
	}

	private skip(kind: LeftOut['kind'], record: TableRecord, what: string): false {
		this.context.notes.tallies.addAt(record.line, `${what}|skipped`, this.placeOf(record));
		this.leaveOut(kind, record, `is a ${what}`);
		return false;
	}

	private addRow(record: TableRecord, isStudied: boolean): void {
		const { context, lineWord, profile, columns } = this;
		const hasShortRows = profile.narrowest < columns.end;
		const isText = lineWord === 'Line';
		const fault = record.fault ?? (isText ? widthFault(record, columns, hasShortRows) : undefined);
		if (fault) {
			const { line, text } = record;
			if (!reportBadRow(context, { lineWord, line, fault: fault.what, advice: fault.advice, text }))
				return;
		} else if (isText && record.width < columns.end) {
			const place = hasShortRows ? undefined : this.placeOf(record);
			context.notes.tallies.addAt(record.line, 'short row|filled in', place);
		}
		profile.count(record);
		if (isStudied) profile.study(record);
		this.output.add(record);
	}

	private placeOf({ line }: TableRecord): string {
		return placeName(this.lineWord, line);
	}
}
