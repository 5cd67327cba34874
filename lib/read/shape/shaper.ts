import { FileError } from '../../errors';
import { count, formatNumber, quote } from '../../wording';
import { reportBadRow, type BadRow } from '../notes';
import { entriesOf, type ReadContext, type Rows } from '../reading';
import { Fields, type Entry } from './fields';
import { Projection } from './projection';
import { Rules, type Fault } from './rules';

function built({ lazyRows, ...batch }: Rows): Rows {
	if (!lazyRows) return batch;
	const { columns = [] } = batch;
	const cells = lazyRows.map((row) =>
		row.cells.length === columns.length ? row.cells : columns.map((_, i) => row.cell(i)),
	);
	return { ...batch, cells };
}

/** Turns a reader's batches into the rows that the settings ask for, and keeps count of them. */
export class Shaper {
	readonly fields = new Fields();
	private readonly rules: Rules;
	private readonly projection: Projection;
	/** The number of kept rows, skipped ones included, at which the output ends. */
	private readonly end: number;
	private kept = 0;
	private part: Pick<Rows, 'member' | 'sheet'> = {};
	/** The rows of the file, member or sheet that came before the present batch. */
	private rowsBefore = 0;
	private lastLine = Infinity;

	constructor(private readonly context: ReadContext) {
		const { options } = context;
		this.rules = new Rules(options, this.fields);
		this.projection = new Projection(options, this.fields);
		this.end = options.skipRows + Math.min(options.rowLimit, options.previewRows ?? Infinity);
	}

	/** No further row can change the output or the counts. */
	get isFull(): boolean {
		return this.kept >= this.end && !this.context.options.countsAllMatches;
	}

	/** Gives the rows before a fault, and then throws it. */
	*shape(given: Rows, fileName: string): Iterable<Rows> {
		const batch = this.rules.areNone && this.projection.changesNothing ? given : built(given);
		const { member, sheet } = batch;
		if (member !== this.part.member || sheet !== this.part.sheet) this.rowsBefore = 0;
		this.part = { member, sheet };
		const entries = entriesOf(batch) as Entry[];
		const chosen: number[] = [];
		try {
			this.rules.prepare(batch);
			if (!this.isFull) this.choose(batch, entries, chosen);
		} catch (error) {
			if (chosen.length > 0) yield this.outputOf(batch, chosen, fileName);
			throw this.placed(error);
		}
		if (!batch.isContinued) this.context.notes.settle(this.context.options, this.lastLine);
		if (chosen.length > 0) yield this.outputOf(batch, chosen, fileName);
		this.rowsBefore += entries.length + (batch.passedOver?.count ?? 0);
	}

	finish(): void {
		const { options, notes } = this.context;
		notes.settle(options, this.lastLine);
		notes.tallies.reach(this.lastLine);
		if (!this.isFull) notes.assertSomeGoodRow();
		this.fields.assertNoneUnknown();
		if (options.countsAllMatches) notes.rowsMatched = this.kept;
		const { skipRows, rowLimit } = options;
		const skipped = Math.min(this.kept, skipRows);
		if (skipped > 0) notes.cuts.push(`'Skip Rows From Start' left out ${count(skipped, 'row')}`);
		if (Math.min(this.kept, this.end) === skipRows + rowLimit)
			notes.cuts.push(`stopped at the 'Row Limit' of ${formatNumber(rowLimit)}`);
	}

	private choose(batch: Rows, entries: Entry[], chosen: number[]): void {
		const { rules } = this;
		const { options, notes } = this.context;
		let index = 0;
		let isDropped = false;
		const report = (fault: Fault): boolean => {
			isDropped = !reportBadRow(this.context, { ...fault, ...this.placeOf(batch, index) });
			return !isDropped;
		};
		for (; index < entries.length; index++, isDropped = false) {
			const verdict = rules.areNone || rules.keeps(entries[index]);
			const isWanted = typeof verdict === 'boolean' ? verdict : report(verdict);
			const isKept = isWanted && (rules.areNone || rules.convert(entries[index], report));
			if (!isDropped) notes.rows++;
			if (!isKept) continue;
			if (++this.kept > options.skipRows && this.kept <= this.end) chosen.push(index);
			if (this.isFull) {
				this.lastLine = batch.lines?.[index] ?? this.numberOf(batch, index);
				notes.rows += batch.passedOver?.before[index] ?? 0;
				return;
			}
		}
		notes.rows += batch.passedOver?.count ?? 0;
	}

	private outputOf(batch: Rows, chosen: number[], fileName: string): Rows {
		const entries = entriesOf(batch) as Entry[];
		const isWhole =
			chosen.length === entries.length && this.context.options.columnTypes.length === 0;
		if (isWhole && this.projection.changesNothing) return batch;
		if (batch.lazyRows) return this.outputOf(built(batch), chosen, fileName);
		return this.projection.apply(
			batch,
			chosen.map((index) => entries[index]),
			(i) => ({
				name: batch.member ?? fileName,
				sheet: batch.sheet,
				row: this.numberOf(batch, chosen[i]),
			}),
		);
	}

	private numberOf({ passedOver }: Rows, index: number): number {
		return this.rowsBefore + (passedOver?.before[index] ?? 0) + index + 1;
	}

	private placeOf(batch: Rows, index: number): Omit<BadRow, keyof Fault> {
		const { lines, lineWord = 'Line', cells, rows } = batch;
		const text = batch.textOf?.(index) ?? JSON.stringify((cells ?? rows)[index]);
		return lines
			? { lineWord, line: lines[index], text }
			: { lineWord: 'Record', line: this.numberOf(batch, index), text };
	}

	private placed(error: unknown): unknown {
		const { member } = this.context.notes;
		if (member === undefined || !(error instanceof FileError)) return error;
		return new FileError(`In ${quote(member)}: ${error.message}`, error.advice);
	}
}
