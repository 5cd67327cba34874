import { rowMaker, toRow, type Row } from './reading';

export interface RowsSize {
	count: number;
	/** The characters of all cells, and of their names in every row. Never too few. */
	chars: number;
	/** The rows, their cells, and every value and container inside those. */
	values: number;
}

/** What stands in place of a start, for a cell that is no new part of the text. */
export const [REPEAT, NUMBER, OTHER] = [-1, -2, -3];

/** A table's cells, row after row, sorted into three stores by their kind. */
export interface PackedTable {
	names: string[];
	/**
	 * Two numbers for each cell: its start and end in `text`, or REPEAT and the earlier cell that
	 * it equals, or NUMBER or OTHER for the next value of that store.
	 */
	slots: Int32Array;
	text: string;
	numbers: Float64Array;
	/** A JSON list. */
	others: string;
}

/** Rows as plain data that is quick to send to another process, and quick to build there. */
export type PackedRows = RowsSize & (PackedTable | { json: string });

export function unpackRows(packed: PackedRows): Row[] {
	if ('json' in packed) return (JSON.parse(packed.json) as unknown[]).map(toRow);
	const { names, count, slots, text, numbers } = packed;
	const others = JSON.parse(packed.others) as unknown[];
	const makeRow = rowMaker(names);
	const cells = new Array<unknown>(slots.length / 2);
	const rows = new Array<Row>(count);
	for (let i = 0, cell = 0, number = 0, other = 0; i < count; i++) {
		const row = (rows[i] = makeRow());
		for (let column = 0; column < names.length; column++, cell++) {
			const start = slots[2 * cell];
			const end = slots[2 * cell + 1];
			if (start >= 0) cells[cell] = text.slice(start, end);
			else if (start === REPEAT) cells[cell] = cells[end];
			else cells[cell] = start === NUMBER ? numbers[number++] : others[other++];
			row[names[column]] = cells[cell];
		}
	}
	return rows;
}
