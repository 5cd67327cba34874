import type { LazyRow, PassedOver, ReadOptions, Rows } from '../reading';
import { prefilterOf, type Prefilter } from '../shape/prefilter';
import { BuiltRecord, type Cell, type LineWord, type RecordRun, type TableRecord } from './cells';
import type { Columns } from './columns';

interface Batch extends Rows {
	lazyRows: LazyRow[];
	lines: number[];
	passedOver: PassedOver;
	records: TableRecord[];
}

/** Collects rows into batches. A row that surely fails the conditions is counted, and never built. */
export class Output {
	private readonly prefilter?: Prefilter;
	private readonly tested: Cell[] = [];
	private batches: Batch[] = [];
	private current: Batch;

	constructor(
		private readonly columns: Columns,
		options: ReadOptions,
		private readonly lineWord: LineWord,
	) {
		this.prefilter = options.fastLane ? prefilterOf(options, columns.names) : undefined;
		this.current = this.open(columns.names);
	}

	add(record: TableRecord): void {
		const { columns } = this;
		const beside = columns.beside(record);
		if (!beside && this.isRejected(record)) {
			this.current.passedOver.count++;
			return;
		}
		if (!beside) return this.push(this.current, record, columns.fit(record));
		// All rows of a batch have the same columns, so a row with further cells travels alone.
		const names = [...columns.names, ...beside.map(([name]) => name)];
		const usual = columns.names.map((_, i) => record.cell(columns.start + i));
		const cells = [...usual, ...beside.map(([, cell]) => cell)];
		this.push(this.open(names), record, new BuiltRecord(cells, record.line));
		this.current = this.open(columns.names);
	}

	/** For a run that fits the columns. */
	addRun(run: RecordRun): void {
		const { prefilter, current } = this;
		const needed = prefilter?.needed ?? [];
		const tested: Cell[] = [];
		for (let row = 0; row < run.length; row++) {
			for (let i = 0; i < needed.length; i++) tested[needed[i]] = run.cell(row, needed[i]);
			if (prefilter?.rejects(tested)) current.passedOver.count++;
			else this.push(current, run.record(row));
		}
	}

	/** It holds more than one batch. They must leave before any later bad row is reported. */
	get isDue(): boolean {
		return this.batches.length > 1;
	}

	/** The batches since the last call. The first always has the table's usual columns. */
	take(): Rows[] {
		const { batches } = this;
		this.batches = [];
		this.current = this.open(this.columns.names);
		return batches
			.filter(({ lines, passedOver }, i) => i === 0 || lines.length + passedOver.count > 0)
			.map((batch, i, { length }) => ({ ...batch, isContinued: i < length - 1 }));
	}

	private isRejected(record: TableRecord): boolean {
		const { prefilter, tested } = this;
		if (!prefilter) return false;
		const { needed } = prefilter;
		for (let i = 0; i < needed.length; i++)
			tested[needed[i]] = record.cell(this.columns.start + needed[i]);
		return prefilter.rejects(tested);
	}

	private open(columns: string[]): Batch {
		const records: TableRecord[] = [];
		const batch: Batch = {
			rows: [],
			lazyRows: [],
			lines: [],
			lineWord: this.lineWord,
			columns,
			passedOver: { count: 0, before: [] },
			records,
			textOf: (index) => records[index].text,
		};
		this.batches.push(batch);
		return batch;
	}

	private push(batch: Batch, record: TableRecord, row: LazyRow = record): void {
		batch.lazyRows.push(row);
		batch.lines.push(record.line);
		batch.records.push(record);
		batch.passedOver.before.push(batch.passedOver.count);
	}
}
