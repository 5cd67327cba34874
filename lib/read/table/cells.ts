import { FileError } from '../../errors';
import { LIMITS } from '../../limits';
import { count } from '../../wording';

export type Cell = string | number | boolean;

/** The lines of a delimited file or the rows of a sheet, before any is known to be a header. */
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

export interface TableRecord {
	cells: Cell[];
	line: number;
	fault?: Fault;
	/** An empty row came just before it. */
	afterGap: boolean;
}

export function tooManyColumns(place: string): FileError {
	return new FileError(
		`${place} has more than ${count(LIMITS.columns, 'column')}`,
		"Check 'File Type' and 'Delimiter'.",
	);
}

/** What a cell looks like. Only ever evidence for the table's layout: it changes no value. */
export type Kind = 'missing' | 'label' | 'number' | 'date' | 'flag' | 'address';

const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
const PATTERNS: [Kind, RegExp][] = [
	[
		'missing',
		/^(|n\/?a|n\.?[ad]\.?|nan|null|nil|none|unknown|tb[acd]|not (available|applicable|known)|no data|missing|\\n|[-–—.?*:x]+|#[a-z/\d]+[!?]?)$/i,
	],
	[
		'date',
		/^(\d{1,4}([-/.])\d\d?\2\d{1,4}([ T,].*)?|\d{4}[-/]\d\d|\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?)$/i,
	],
	['number', /^[-+−(<>]?[$€£¥]? ?-?(\d[\d.,'\s]*|[.,]\d+)(e[-+]?\d+)?[%$€£]?\)?$/i],
	['date', new RegExp(`^(\\d\\d?[-. ]+)?${MONTH}[-, ]+\\d[\\d, :]*$`, 'i')],
	['flag', /^(true|false)$/i],
	['address', /^(https?:\/\/\S+|[^\s@]+@[^\s@.]+\.\S+)$/],
];

export function kindOf(cell: Cell | undefined): Kind {
	if (typeof cell === 'number') return 'number';
	if (typeof cell === 'boolean') return 'flag';
	const text = cell?.trim() ?? '';
	if (text.length > 100) return 'label';
	return PATTERNS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'label';
}

export function isValue(kind: Kind): boolean {
	return kind !== 'label' && kind !== 'missing';
}

export function countFilled(cells: readonly Cell[], most = Infinity): number {
	let filled = 0;
	for (let i = 0; i < cells.length && filled < most; i++) if (cells[i] !== '') filled++;
	return filled;
}

/** The number of cells up to the last filled one. */
export function extentOf(cells: readonly Cell[]): number {
	return cells.findLastIndex((cell) => cell !== '') + 1;
}

export function textOf(cells: readonly Cell[]): string {
	return cells.filter((cell) => cell !== '').join(', ');
}

/** Two or more words, and no numbers or dates: what a header looks like. */
export function isAllLabels(cells: readonly Cell[]): boolean {
	let labels = 0;
	for (const cell of cells) {
		const kind = kindOf(cell);
		if (isValue(kind)) return false;
		if (kind === 'label') labels++;
	}
	return labels >= 2;
}

/** The columns that hold numbers, dates or the like, up to where another table might start. */
export function valueColumnsOf(body: readonly TableRecord[]): Map<number, Kind> {
	const end = body.findIndex(({ cells }, i) => i > 0 && isAllLabels(cells));
	const isNarrow = body.every(({ cells }) => countFilled(cells, 2) < 2);
	const rows = body
		.slice(0, end < 0 ? undefined : end)
		.filter(({ cells }) => isNarrow || countFilled(cells, 2) === 2)
		.slice(0, 30);
	const columns = new Map<number, Kind>();
	const width = Math.max(0, ...rows.map(({ cells }) => cells.length));
	for (let column = 0; column < width; column++) {
		const kinds = rows.map(({ cells }) => kindOf(cells[column])).filter((k) => k !== 'missing');
		const kind = kinds.findLast(isValue);
		if (kind && kinds.filter((k) => k === kind).length >= 0.8 * kinds.length) {
			columns.set(column, kind);
		}
	}
	return columns;
}
