import {
	BuiltRecord,
	isFilled,
	isLone,
	type Cell,
	type LineWord,
	type RecordRun,
	type TableRecord,
} from './cells';
import type { Layout } from './layout';
import { nameMaker, uniqueNames } from './names';

/** Joins the rows of a header. A name in an upper row spans the blanks to its right. */
function joinedNames(header: TableRecord[], width: number): string[] {
	const spanning = header.map(() => '');
	return Array.from({ length: width }, (_, column) => {
		const parts = header.map((record) => String(record.cell(column)).trim());
		const lowest = parts.findLastIndex(Boolean);
		return parts
			.map((part, row) => (spanning[row] = part || (row < lowest ? spanning[row] : '')))
			.filter(Boolean)
			.join(' ');
	});
}

function widthOf({ header, body }: Layout, lineWord: LineWord): number {
	const widths = body.map(({ width }) => width).sort((a, b) => a - b);
	if (header.length === 0) return widths.at(-1) ?? 0;
	// A sheet does not store blank names, so a column that most rows fill belongs to the table.
	const usual = lineWord === 'Row' ? (widths[(widths.length - 1) >> 1] ?? 0) : 0;
	return Math.max(usual, ...header.map(({ width }) => width));
}

/** The table's columns, and the fitting of a record's cells to them. */
export class Columns {
	/** The number of cells that a record may fill. */
	readonly width: number;
	/** The columns that every row has. Unnamed, empty ones at the table's edges are left out. */
	readonly names: string[];
	readonly start: number;
	readonly end: number;
	private readonly allNames: string[];
	private readonly makeName: (wish: string) => string;

	constructor(layout: Layout, lineWord: LineWord) {
		const { header, body } = layout;
		this.width = widthOf(layout, lineWord);
		const given = joinedNames(header, this.width);
		this.allNames = uniqueNames(given);
		this.makeName = nameMaker(this.allNames);
		const wide = body.filter((record) => !isLone(record));
		const rows = header.length > 0 && wide.length > 0 ? wide : body;
		const inUse = given.map(
			(name, i) => name !== '' || rows.some((record) => isFilled(record.cell(i))),
		);
		this.start = Math.max(0, inUse.indexOf(true));
		this.end = inUse.lastIndexOf(true) + 1;
		this.names = this.allNames.slice(this.start, this.end);
	}

	/** The record from the first of `names` on. */
	fit(record: TableRecord): TableRecord {
		return this.start === 0 ? record : new BuiltRecord(record.cells.slice(this.start), record.line);
	}

	/** Whether no record of the run is short, or has anything beside the usual columns. */
	fitsAll(run: RecordRun): boolean {
		if (run.width !== this.width || this.start > 0) return false;
		for (let column = this.end; column < run.width; column++)
			if (run.countOf(column, '') < run.length) return false;
		return true;
	}

	/** The filled cells outside the usual columns, each with a name of its own. */
	beside(record: TableRecord): [name: string, cell: Cell][] | undefined {
		if (this.start === 0 && record.width <= this.end) return undefined;
		let found: [string, Cell][] | undefined;
		for (let column = 0; column < record.width; column++) {
			if (column === this.start) column = this.end;
			const cell = column < record.width ? record.cell(column) : '';
			if (cell === '' || !isFilled(cell)) continue;
			(found ??= []).push([
				(this.allNames[column] ??= this.makeName(`column_${column + 1}`)),
				cell,
			]);
		}
		return found;
	}
}
