import { FileError } from '../../errors';
import { LIMITS } from '../../limits';
import { count } from '../../wording';
import type { LazyRow, Span } from '../reading';

export type Cell = string | number | boolean;

/** The rows of a sheet, before any is known to be a header. An empty row marks a gap. */
export interface Records {
	cells: Cell[][];
	lines: number[];
	/** Why a record cannot be trusted, by its index. */
	faults?: Map<number, Fault>;
}

export interface Fault {
	what: string;
	advice: string;
}

/** Text has lines, each with its own number of cells. A sheet has rows, which have no such width. */
export type LineWord = 'Line' | 'Row';

/** One record. Its cells may be made only on request, so `cell` is cheaper than `cells`. */
export interface TableRecord extends LazyRow {
	readonly line: number;
	readonly width: number;
	/** About how many characters it holds. */
	readonly size: number;
	readonly cells: Cell[];
	/** As the file has it. */
	readonly text: string;
	readonly fault?: Fault;
	/** The file ends with it, and with no line end. */
	readonly isUnended?: boolean;
	/** An empty record came just before it. */
	afterGap: boolean;
	/** Gives an empty text beyond the record's width. */
	cell(column: number): Cell;
}

/**
 * Records that follow one another, all sound, of one width, and not empty. Going down
 * its columns takes a fraction of the time that its records would take one by one.
 */
export interface RecordRun {
	readonly length: number;
	readonly width: number;
	record(index: number): TableRecord;
	slice(start: number, end: number): RecordRun;
	cell(index: number, column: number): string;
	/** As for a single record. */
	locate(index: number, column: number, span: Span): string | undefined;
	countOf(column: number, text: string): number;
}

export type RecordBatch = TableRecord[] | RecordRun;

export function recordsIn(run: RecordRun): TableRecord[] {
	const records = new Array<TableRecord>(run.length);
	for (let i = 0; i < records.length; i++) records[i] = run.record(i);
	return records;
}

/** A record whose cells are already made. */
export class BuiltRecord implements TableRecord {
	afterGap = false;

	constructor(
		readonly cells: Cell[],
		readonly line: number,
		readonly fault?: Fault,
		private readonly source?: string,
		readonly isUnended = false,
	) {}

	get width(): number {
		return this.cells.length;
	}

	get size(): number {
		return this.text.length;
	}

	get text(): string {
		return this.source ?? this.cells.join(',');
	}

	cell(column: number): Cell {
		return this.cells[column] ?? '';
	}

	locate(): undefined {
		return undefined;
	}
}

export function tooManyColumns(place: string): FileError {
	return new FileError(
		`${place} has more than ${count(LIMITS.columns, 'column')}`,
		"Check 'File Type' and 'Delimiter'.",
	);
}

export function isFilled(cell: Cell): boolean {
	return typeof cell !== 'string' || cell.trim() !== '';
}

export function countFilled(cells: readonly Cell[], most = Infinity): number {
	let filled = 0;
	for (let i = 0; i < cells.length && filled < most; i++) if (isFilled(cells[i])) filled++;
	return filled;
}

export function isLone({ cells }: TableRecord): boolean {
	return countFilled(cells, 2) === 1;
}

/** The number of cells up to the last filled one. */
export function extentOf(cells: readonly Cell[]): number {
	return cells.findLastIndex(isFilled) + 1;
}

export function firstText(cells: readonly Cell[]): string {
	return String(cells.find(isFilled) ?? '').trim();
}

export function textOf(cells: readonly Cell[]): string {
	return cells.filter(isFilled).join(', ');
}

/** The width that holds the most cells, so that many short lines do not outweigh a table. */
export function usualWidthOf(records: readonly { width: number }[]): number {
	const cells = new Map<number, number>();
	for (const { width } of records) cells.set(width, (cells.get(width) ?? 0) + width);
	return [...cells].reduce((a, b) => (b[1] > a[1] ? b : a), [1, 0])[0];
}
