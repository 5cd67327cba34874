import { FileError } from '../../errors';
import { LIMITS } from '../../limits';
import type { ReadOptions } from '../reading';
import { kindOf } from '../table/cells';
import { forPattern, recordScanner, type Dialect } from './scanner';

const DELIMITERS = [',', ';', '\t', '|'];
const DELIMITER_NAMES = ['commas', 'semicolons', 'tabs', 'pipes'];
const ANY_DELIMITER = /[,;\t|]/;
/** Never occurs in text, so each line is one cell. */
const NO_DELIMITER = '\uffff';
const CELLS_TO_JUDGE = 400;

interface Trial {
	delimiter: string;
	/** Each record's text and cell count, without empty lines and comments. */
	records: { text: string; width: number }[];
	strays: number;
	usualWidth: number;
	/** The share of records with the usual width. */
	evenness: number;
}

function tryDialect(sample: string, isAll: boolean, delimiter: string, quote: string): Trial {
	const scan = recordScanner({ delimiter, quote, trim: true });
	const all: Trial['records'] = [];
	let strays = 0;
	for (let at = 0; at < sample.length;) {
		const found = scan(sample, at, isAll || at === 0);
		if (found.kind === 'unfinished') break;
		const text = sample.slice(at, (at = found.end)).replace(/\r?\n$|\r$/, '');
		if (found.kind === 'stray') strays++;
		const width = found.kind === 'stray' ? text.split(delimiter).length : found.width;
		if (text.trim() !== '') all.push({ text, width });
		if (width > LIMITS.columns) break;
	}
	const uncommented = all.filter(({ text }) => !text.startsWith('#'));
	const records = uncommented.length >= 2 ? uncommented : all;
	const counts = new Map<number, number>();
	for (const { width } of records) if (width > 1) counts.set(width, (counts.get(width) ?? 0) + 1);
	const [usualWidth, most] = [...counts].reduce((a, b) => (b[1] > a[1] ? b : a), [1, 0]);
	return { delimiter, records, strays, usualWidth, evenness: most / records.length };
}

/** How well a delimiter explains the sample: it splits most lines, evenly, into clean cells. */
function scoreOf({ delimiter, records, strays, evenness }: Trial, quote: string): number {
	const splitShare = records.filter(({ width }) => width > 1).length / records.length;
	const q = forPattern(quote);
	const enclosed = new RegExp(q ? `${q}[^${q}]*${q}` : '(?!)', 'g');
	const cells = records
		.slice(-20)
		.flatMap(({ text }) => text.replace(enclosed, '').split(delimiter, CELLS_TO_JUDGE / 20));
	// A comma in a number or before a space is ordinary text.
	const unclean = cells.filter(
		(cell) => ANY_DELIMITER.test(cell.trim().replaceAll(', ', '')) && kindOf(cell) !== 'number',
	);
	return splitShare + evenness - unclean.length / cells.length - strays / records.length;
}

/** A list of names or sentences, some of which hold the delimiter. */
function isOneColumn({ delimiter, records }: Trial): boolean {
	const start = records.findIndex(({ width }) => width > 1);
	if (start === 0) return false;
	const below = records.slice(start);
	const split = below.filter(({ width }) => width > 1);
	if (split.length < 2 || 2 * split.length <= below.length) return true;
	const cells = split.flatMap(({ text }) => text.split(delimiter).slice(1));
	const isProse = cells.every((cell) => /^ \D/.test(cell));
	const isDecimals = start === 1 && below.every(({ text }) => kindOf(text) === 'number');
	return delimiter === ',' && ((isProse && split.every(({ width }) => width === 2)) || isDecimals);
}

/** Lines that all split evenly at another character are a table, not one column. */
function otherDelimiter(lines: string[]): string {
	for (const [name, pattern] of [
		['spaces', / +/],
		['^', /\^/],
		['~', /~/],
		['colons', /:/],
	] as const) {
		const [header, ...body] = lines.map((line) => line.trim().split(pattern));
		if (body.length < 2 || header.length < 2 || body.some((c) => c.length !== header.length))
			continue;
		const numbers = header.filter((_, i) => body.every((cells) => kindOf(cells[i]) === 'number'));
		if (name === 'spaces' && numbers.length >= Math.max(2, header.length / 2)) return ' ';
		const isCommonInText = name === 'spaces' || name === 'colons';
		if (isCommonInText && numbers.length < (header.length > 2 ? 1 : 2)) continue;
		throw new FileError(
			`The cells seem to be separated by ${name}. Set 'Delimiter'`,
			"Choose that character as the 'Delimiter', or Comma to read each line as one cell.",
		);
	}
	return NO_DELIMITER;
}

function detectDelimiter(sample: string, isAll: boolean, quote: string, expected?: string): string {
	const ranked = DELIMITERS.filter((delimiter) => sample.includes(delimiter))
		.map((delimiter) => tryDialect(sample, isAll, delimiter, quote))
		.filter(({ usualWidth }) => usualWidth > 1)
		.map((trial) => ({
			...trial,
			score: scoreOf(trial, quote) + (trial.delimiter === expected ? 0.1 : 0),
		}))
		.sort((a, b) => b.score - a.score);
	const [best, second] = ranked.filter((trial) => !isOneColumn(trial));
	if (!best)
		return otherDelimiter(
			tryDialect(sample, isAll, NO_DELIMITER, quote).records.map((r) => r.text),
		);
	if (second && best.score - second.score < 1e-9) {
		const [a, b] = [best, second].map((t) => DELIMITER_NAMES[DELIMITERS.indexOf(t.delimiter)]);
		throw new FileError(
			`The cells could be separated by ${a} or by ${b}. Set 'Delimiter'`,
			'Both split the lines equally well.',
		);
	}
	return best.delimiter;
}

/** Apostrophes are ordinary text, unless they enclose the names or the delimiters in cells. */
function usesSingleQuotes(sample: string, isAll: boolean, delimiter: string): boolean {
	const d = forPattern(delimiter);
	const encloses = (q: string): RegExp => new RegExp(`(^|${d}) *${q}[^${q}]*${q} *(${d}|$)`, 'm');
	if (!encloses("'").test(sample) || encloses('"').test(sample)) return false;
	const [single, double] = ["'", '"'].map((quote) => tryDialect(sample, isAll, delimiter, quote));
	const header = single.records.find(({ width }) => width === single.usualWidth)?.text ?? '';
	return single.strays === 0 && (single.evenness > double.evenness || encloses("'").test(header));
}

/** `expected` is the delimiter that the file's name suggests. It only settles close calls. */
export function detectDialect(
	sample: string,
	isAll: boolean,
	options: Pick<ReadOptions, 'delimiter' | 'quote' | 'trim'>,
	expected?: string,
): Dialect {
	const delimiter =
		options.delimiter ?? detectDelimiter(sample, isAll, options.quote ?? '"', expected);
	const quote = options.quote ?? (usesSingleQuotes(sample, isAll, delimiter) ? "'" : '"');
	const isAligned =
		delimiter === ' ' &&
		options.trim &&
		/ {2}|^ /m.test(sample) &&
		!sample.includes(quote || NO_DELIMITER);
	if (delimiter !== '\t') return { delimiter, quote, trim: options.trim, isAligned };
	const { records, usualWidth } = tryDialect(sample, isAll, delimiter, quote);
	const headerWidth = records.find(({ width }) => width > 1)?.width ?? usualWidth;
	const widths = records.length > 10 ? [headerWidth, usualWidth] : [headerWidth];
	return { delimiter, quote, trim: options.trim, widths };
}
