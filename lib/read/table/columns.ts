import { rowTemplate, type Row } from '../reading';
import { extentOf, type Cell, type TableRecord } from './cells';

/** Joins the rows of a header. A name in an upper row spans the blanks to its right. */
function joinedNames(header: TableRecord[], width: number): string[] {
	const spanning = header.map(() => '');
	return Array.from({ length: width }, (_, column) => {
		const parts = header.map(({ cells }) => String(cells[column] ?? '').trim());
		const lowest = parts.findLastIndex(Boolean);
		return parts
			.map((part, row) => (spanning[row] = part || (row < lowest ? spanning[row] : '')))
			.filter(Boolean)
			.join(' ');
	});
}

/** The table's columns, and the making of a row from its cells. */
export class Columns {
	/** The number of cells that a record may fill. */
	readonly width: number;
	/** The columns that every row has. Blank and empty ones at the table's edges are left out. */
	readonly names: string[];
	readonly start: number;
	readonly end: number;
	private readonly keys: string[];
	private readonly taken: Set<string>;
	private readonly lastSuffix = new Map<string, number>();
	private readonly template: Row;

	constructor(header: TableRecord[], body: TableRecord[]) {
		this.width = Math.max(0, ...(header.length ? header : body).map(({ cells }) => cells.length));
		const given = joinedNames(header, this.width);
		this.taken = new Set(given);
		const seen = new Set<string>();
		this.keys = given.map((name, column) => {
			if (name === '') return this.unusedKey(`column_${column + 1}`);
			return seen.has(name) ? this.unusedKey(name) : (seen.add(name), name);
		});
		const records = [...header, ...body].map(({ cells }) => cells.slice(0, this.width));
		this.end = Math.max(0, ...records.map(extentOf));
		const starts = records.map((cells) => cells.findIndex((cell) => cell !== ''));
		this.start = Math.min(this.end, ...starts.filter((start) => start >= 0));
		this.names = this.keys.slice(this.start, this.end);
		this.template = rowTemplate(this.names);
	}

	toRow(cells: Cell[]): Row {
		const { keys, start } = this;
		const row = { ...this.template };
		const end = Math.min(this.end, cells.length);
		for (let column = start; column < end; column++) row[keys[column]] = cells[column];
		if (start > 0) this.addStrays(row, cells, 0, start);
		if (end < cells.length) this.addStrays(row, cells, end, cells.length);
		return row;
	}

	/** A value outside the usual columns still gets its key. */
	private addStrays(row: Row, cells: Cell[], from: number, to: number): void {
		for (let column = from; column < Math.min(to, cells.length); column++) {
			if (cells[column] === '') continue;
			row[(this.keys[column] ??= this.unusedKey(`column_${column + 1}`))] = cells[column];
		}
	}

	private unusedKey(name: string): string {
		let key = name;
		let suffix = this.lastSuffix.get(name) ?? 1;
		while (this.taken.has(key)) key = `${name}_${++suffix}`;
		this.lastSuffix.set(name, suffix);
		this.taken.add(key);
		return key;
	}
}
