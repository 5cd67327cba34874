import type { ReadOptions } from '../reading';
import { detectDelimiter } from './delimiter';
import type { Syntax } from './indexed';
import { hideEscapes } from './quotes';
import { tryDialect, type Sample, type Trial } from './trial';

export interface Dialect extends Syntax {
	/** The number of cells at which a record fits the table. */
	width: number;
	/** A quote inside a cell is written `\"`, and a backslash `\\`. */
	hasEscapes: boolean;
	/** Columns are lined up with runs of spaces, so no cell is empty. */
	isAligned: boolean;
}

function hasEnclosedCell(text: string, delimiter: string, quote: string): boolean {
	return text.split(/[\r\n]+/).some((line) => {
		const pieces = line.split(delimiter).map((piece) => piece.trim());
		const opening = pieces.findIndex((piece) => piece.startsWith(quote));
		return (
			opening >= 0 &&
			pieces.findLastIndex((piece) => piece.endsWith(quote)) >= opening &&
			line.indexOf(quote) < line.lastIndexOf(quote)
		);
	});
}

/** Apostrophes are ordinary text, unless they enclose the names or the delimiters in cells. */
function usesSingleQuotes(sample: Sample, delimiter: string): boolean {
	const { text } = sample;
	if (
		!text.includes("'") ||
		!hasEnclosedCell(text, delimiter, "'") ||
		hasEnclosedCell(text, delimiter, '"')
	)
		return false;
	const [single, double] = ["'", '"'].map((quote) =>
		tryDialect({ ...sample, text: hideEscapes(text, quote) }, delimiter, quote),
	);
	const header = single.records.find(({ width }) => width === single.usualWidth)?.text ?? '';
	return (
		single.strays === 0 &&
		(single.evenness > double.evenness || hasEnclosedCell(header, delimiter, "'"))
	);
}

function fitOf({ evenness, strays }: Trial): number {
	return evenness - strays;
}

export function detectDialect(
	sample: Sample,
	options: Pick<ReadOptions, 'delimiter' | 'quote' | 'trim'>,
	expected?: string,
): Dialect {
	const { text } = sample;
	const { trim } = options;
	const hidden = (quote: string): Sample => ({ ...sample, text: hideEscapes(text, quote) });
	// A path such as "C:\" ends its cell. A `\"` before further text can only be an escape.
	const judged = /\\"[^,;\t|\r\n"]/.test(text) ? hidden('"') : sample;
	const delimiter = options.delimiter ?? detectDelimiter(judged, options.quote ?? '"', expected);
	const quote = options.quote ?? (usesSingleQuotes(sample, delimiter) ? "'" : '"');
	const plain = tryDialect(sample, delimiter, quote);
	const escaped =
		quote && text.includes(`\\${quote}`) ? tryDialect(hidden(quote), delimiter, quote) : plain;
	const hasEscapes = fitOf(escaped) > fitOf(plain);
	const isAligned =
		delimiter === ' ' && trim && / {2}|^ /m.test(text) && !(quote && text.includes(quote));
	return {
		delimiter,
		quote,
		trim,
		width: (hasEscapes ? escaped : plain).usualWidth,
		hasEscapes,
		isAligned,
	};
}
