import type { RowGroup } from 'hyparquet';
import type { PassedOver, Rows } from '../reading';
import type { Prefilter } from '../shape/prefilter';
import type { Decompress } from './codecs';
import { Cursor } from './cursor';
import type { Field } from './fields';
import type { ReadBytes } from './footer';
import { Memory } from './memory';
import { damagedParquet } from './refusals';

const BATCH_CHARS = 256 * 1024;

type Batch = Required<Pick<Rows, 'cells' | 'passedOver'>>;

/** Reads a row group's columns side by side, a page at a time. */
export class GroupReader {
	private row = 0;
	private readonly memory = new Memory();
	/** By their column's index. */
	private readonly cursors: Cursor[] = [];
	/** The positions of the fields that are made for every row, and of those made for kept rows only. */
	private readonly tested: number[];
	private readonly untested: number[];

	constructor(
		private readonly group: RowGroup,
		private readonly fields: Field[],
		read: ReadBytes,
		decompress: Decompress,
		private readonly prefilter?: Prefilter,
	) {
		for (const column of fields.flatMap(({ columns }) => columns))
			this.cursors[column.index] = new Cursor(
				column,
				group.columns[column.index],
				read,
				decompress,
				this.memory,
			);
		this.tested = prefilter?.needed ?? [];
		this.untested = [...fields.keys()].filter((position) => !this.tested.includes(position));
	}

	async *batches(): AsyncIterable<Batch & { pageBytes: number }> {
		const cursors = this.cursors.filter(Boolean);
		const rowCount = Number(this.group.num_rows);
		while (this.row < rowCount && cursors.length > 0) {
			let [ready, pageBytes] = [rowCount, 0];
			for (const cursor of cursors) {
				while (cursor.readyRows <= this.row) pageBytes += await cursor.readPage();
				ready = Math.min(ready, cursor.readyRows);
			}
			yield { ...this.batchUpTo(ready), pageBytes };
		}
		if (cursors.some(({ readyRows }) => readyRows !== rowCount)) throw damagedParquet();
	}

	private batchUpTo(end: number): Batch {
		const { memory, prefilter } = this;
		const cells: unknown[][] = [];
		const passedOver: PassedOver = { count: 0, before: [] };
		let row = new Array<unknown>(this.fields.length);
		for (
			let chars = 0;
			this.row < end && chars < BATCH_CHARS;
			this.row++, chars += memory.rowSize
		) {
			memory.rowSize = 0;
			this.fill(row, this.tested);
			if (prefilter?.rejects(row)) {
				passedOver.count++;
				continue;
			}
			this.skipUntested(passedOver);
			this.fill(row, this.untested);
			cells.push(row);
			passedOver.before.push(passedOver.count);
			row = new Array<unknown>(row.length);
		}
		this.skipUntested(passedOver);
		return { cells, passedOver };
	}

	private fill(row: unknown[], positions: number[]): void {
		for (const position of positions) row[position] = this.fields[position].take(this.cursors);
	}

	/** Catches up with the rows that were rejected since the last kept one. */
	private skipUntested({ count, before }: PassedOver): void {
		const rows = count - (before.at(-1) ?? 0);
		if (rows === 0) return;
		for (const position of this.untested)
			for (const { index } of this.fields[position].columns) this.cursors[index].skipRows(rows);
	}
}
