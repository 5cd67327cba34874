import { FileError } from '../errors';
import type { OpenFile } from '../files/file';
import type { Spool } from '../files/spool';
import { quote } from '../wording';
import type { FileType } from './formats';
import type { Notes } from './notes';

export type Row = Record<string, unknown>;

/** A place in a longer text. */
export class Span {
	start = 0;
	end = 0;
}

/** A table's row whose cells are made only on request. */
export interface LazyRow {
	/** There may be more or fewer of them than the table has columns. */
	readonly cells: unknown[];
	/** Gives an empty text beyond the last cell. */
	cell(column: number): unknown;
	/** Gives the text that holds the cell just as it is, if any, and points `span` at the cell. */
	locate(column: number, span: Span): string | undefined;
}

/** Rows that a prefilter left unbuilt: how many in a batch, and how many of them before each row. */
export interface PassedOver {
	count: number;
	before: number[];
}

/** Rows travel in arrays: an await per row costs more than parsing it. */
export interface Rows {
	rows: Row[];
	/** A table gives its rows here instead, each with exactly one cell for each of `columns`. */
	cells?: unknown[][];
	/** The same in place of `cells`, for rows that may never have to be built. */
	lazyRows?: LazyRow[];
	/** A row as the file has it. Asked only for a bad row, before the next batch is taken. */
	textOf?(index: number): string;
	/** Where each row starts in the file, for formats that have lines. */
	lines?: number[];
	lineWord?: 'Line' | 'Row';
	/** All column names, for formats that state them up front. */
	columns?: string[];
	/** The archive member that the rows came from. */
	member?: string;
	/** Their sheet, if several may be read. */
	sheet?: string;
	passedOver?: PassedOver;
	/** The reader has already reported on lines of the next batch, so its reports are counted after that one. */
	isContinued?: boolean;
	/** The same rows as a JSON list, if the reader has that text anyway. */
	json?: string;
}

/** The rows of a batch, in the one form that it has them in. */
export function entriesOf({ rows, cells, lazyRows }: Rows): unknown[] {
	return lazyRows ?? cells ?? rows;
}

export interface ColumnType {
	column: string;
	type: 'number' | 'boolean' | 'date';
	decimalMark: '.' | ',';
	/** A Luxon format, or empty for ISO 8601. */
	dateFormat: string;
}

export type Operator =
	| 'equals'
	| 'notEquals'
	| 'contains'
	| 'notContains'
	| 'startsWith'
	| 'oneOf'
	| 'gt'
	| 'gte'
	| 'lt'
	| 'lte'
	| 'empty'
	| 'notEmpty';

export interface Condition {
	column: string;
	operator: Operator;
	/** Any number of values for `oneOf`, none for `empty` and `notEmpty`, and otherwise one. */
	values: (string | number)[];
}

/** Plain data, as it is sent to another process. What is left undefined is detected. */
export interface ReadOptions {
	fileType?: FileType;
	encoding?: string;
	delimiter?: string;
	/** An empty text for none. */
	quote?: string;
	trim: boolean;
	skipLines?: number;
	headerRows?: number;
	skipLastRows?: number;
	/** Off: the first line is the header, and every further record is a row. */
	detectLayout: boolean;
	onBadRow: 'stop' | 'keep' | 'skip' | 'output';
	maxBadRows?: number;
	/** For a locked ZIP file. It comes from a credential. */
	password?: string;
	recordsPath: string;
	entries: string;
	sheet: string;
	skipRows: number;
	rowLimit: number;
	/** A preview's own limit. Unlike `rowLimit`, it is not remarked on. */
	previewRows?: number;
	/** Reads on past the limits, only to count the rows that match. */
	countsAllMatches?: boolean;
	conditions: Condition[];
	match: 'all' | 'any';
	columns: string[];
	renames: { from: string; to: string }[];
	columnTypes: ColumnType[];
	fileField: string;
	maxBytes: number;
	/** Off sends all text to csv-parse and stream-json. The rows must be the same. */
	fastLane: boolean;
}

export interface ReadContext {
	options: ReadOptions;
	notes: Notes;
	signal: AbortSignal;
	/** The keys to which each name in the settings leads, once the batches so far have shown them all. */
	foundPaths?(): Map<string, string[]> | undefined;
}

/** A file that may already be on disk, where random access is free. */
export type ReadableFile = OpenFile & { spool?: Spool };

/** Runs `fill`, and gives what it collected even if it throws: a row limit may end the read first. */
export function* collected(rows: Rows, fill: () => void): Iterable<Rows> {
	try {
		fill();
	} catch (error) {
		yield rows;
		throw error;
	}
	yield rows;
}

/** Whether the text is an integer that a number would round. */
export function isInexact(digits: string): boolean {
	return digits.length > 15 && /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits));
}

export function toRow(record: unknown): Row {
	const isObject = typeof record === 'object' && record !== null && !Array.isArray(record);
	return isObject ? (record as Row) : { value: record };
}

/** Makes rows of one shape, to be filled in. `__proto__` is an ordinary name. */
export function rowMaker(names: readonly string[]): () => Row {
	const template = { ...Object.fromEntries(names.map((name) => [name, ''])) };
	// A spread slows down for good once it has seen a few shapes, but only it copies that name.
	return names.includes('__proto__') ? () => ({ ...template }) : () => Object.assign({}, template);
}

/** Refuses a name of the user's choice that would replace a column. */
export function nameTaken(name: string, setting: string): FileError {
	return new FileError(
		`The file already has a column ${quote(name)}`,
		`Choose another name in '${setting}'.`,
	);
}

/** Adds a field to a row, and never over a column. `__proto__` is an ordinary name. */
export function addField(row: Row, name: string, value: unknown, setting: string): void {
	if (Object.hasOwn(row, name)) throw nameTaken(name, setting);
	if (name !== '__proto__') row[name] = value;
	else
		Object.defineProperty(row, name, {
			value,
			enumerable: true,
			writable: true,
			configurable: true,
		});
}
