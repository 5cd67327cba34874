import type { ReadContext, Rows } from '../reading';
import type { TableBody } from './body';
import { countFilled, recordsIn, type RecordRun, type TableRecord } from './cells';

const SAMPLE_RECORDS = 1000;
const FOOTER_RECORDS = 100;
/** Very wide or very long records end both sooner, so that memory stays bounded. */
const MOST_WEIGHT = 2_000_000;
const FEWEST_RECORDS = 6;

/** How many of `records` fit the bound, from their start. */
function countWithin(records: TableRecord[], most: number): number {
	let taken = 0;
	for (let weight = 0; taken < Math.min(most, records.length); taken++) {
		if (weight > MOST_WEIGHT && taken >= FEWEST_RECORDS) break;
		weight += records[taken].size + 50 * records[taken].width;
	}
	return taken;
}

/** The records that wait: the first ones for the layout, and the last ones since they may be a footer. */
export class Held {
	records: TableRecord[] = [];
	/** Stands in for the records while one run follows another. */
	private run?: RecordRun;
	/** Where the empty records since the last filled one start. */
	private gapLine?: number;
	private readonly skipLastRows: number;

	constructor(private readonly context: ReadContext) {
		this.skipLastRows = context.options.skipLastRows ?? 0;
	}

	get firstLine(): number {
		return (this.run?.record(0) ?? this.records.at(0))?.line ?? 0;
	}

	get sampleSize(): number {
		return countWithin(this.records, SAMPLE_RECORDS);
	}

	/** No record from here on is too far from the end to be a footer. */
	get footerStart(): number {
		const last = this.records.slice(-FOOTER_RECORDS).reverse();
		return this.records.length - countWithin(last, FOOTER_RECORDS);
	}

	/** An empty record is noted as a gap before the next one. */
	add(records: TableRecord[]): void {
		const { options, notes } = this.context;
		for (const record of records) {
			const isEmpty = record.cell(0) === '' && !record.fault && countFilled(record.cells, 1) === 0;
			if (isEmpty && (options.detectLayout || record.width <= 1)) {
				this.gapLine ??= record.line;
				if (record.width > 1) notes.tallies.addAt(this.gapLine, 'empty row|dropped');
			} else {
				record.afterGap = this.gapLine !== undefined;
				this.gapLine = undefined;
				this.records.push(record);
			}
		}
	}

	/** Gives the body all records that cannot be a footer. */
	*passOn(body: TableBody): Iterable<Rows> {
		const { records } = this;
		const end = Math.max(0, this.footerStart - this.skipLastRows);
		this.records = records.slice(end);
		yield* body.take(records, end);
	}

	/** Whether the run alone has enough records for a footer, and can stay a run. */
	isReplacedBy(run: RecordRun): boolean {
		return this.gapLine === undefined && run.length > FOOTER_RECORDS + this.skipLastRows;
	}

	/** Gives the body all that is held, and holds the run instead. */
	*replaceBy(run: RecordRun, body: TableBody): Iterable<Rows> {
		yield* this.run ? body.takeRun(this.run, run) : body.takeBefore(this.records, run);
		[this.records, this.run] = [[], run];
	}

	/** Gives the body most of a held run, and holds its last records instead. */
	*endRun(body: TableBody): Iterable<Rows> {
		const { run } = this;
		if (!run) return;
		const end = run.length - FOOTER_RECORDS - this.skipLastRows;
		const rest = run.slice(end, run.length);
		[this.records, this.run] = [recordsIn(rest), undefined];
		yield* body.takeRun(run.slice(0, end), rest);
	}
}
