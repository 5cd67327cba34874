import { LIMITS } from '../../limits';

export interface Dialect {
	delimiter: string;
	/** An empty text for none. */
	quote: string;
	trim: boolean;
	/** Columns are lined up with runs of spaces, so no cell is empty. */
	isAligned?: boolean;
	/** Set for tab-separated text: the cell counts at which a record fits the table. */
	widths?: readonly number[];
}

export type Scan =
	| { kind: 'regular'; end: number; width: number; lineEnd: string }
	/** A quote opens a cell and does not close it properly. `end` is that of the first line. */
	| { kind: 'stray'; end: number }
	| { kind: 'unfinished' };

export function forPattern(character: string): string {
	return character && `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** The pieces of a cell as regular expressions, in csv-parse's understanding. */
export function cellPatterns(dialect: Dialect): Record<'d' | 'q' | 'opening' | 'padding', string> {
	const [d, q] = [forPattern(dialect.delimiter), forPattern(dialect.quote)];
	const space = dialect.trim ? `[^\\S\\r\\n${d}]*` : '';
	const padding = dialect.trim ? `[${' \t'.replace(dialect.delimiter, '')}]*` : '';
	return { d, q, opening: q ? space + q : '(?!)', padding };
}

/** Finds where a record ends, without making its cells. */
export function recordScanner(
	dialect: Dialect,
): (text: string, start: number, isLast: boolean) => Scan {
	const { delimiter, quote, widths } = dialect;
	const patterns = cellPatterns(dialect);
	const opening = new RegExp(patterns.opening, 'y');
	const padding = new RegExp(patterns.padding, 'y');
	const bare = new RegExp(`[^${patterns.d}\\r\\n]*`, 'y');
	const restOfLine = /[^\r\n]*(\r\n?|\n)?/y;

	return (text, start, isLast) => {
		const after = (pattern: RegExp, from: number): number => {
			pattern.lastIndex = from;
			return pattern.test(text) ? pattern.lastIndex : -1;
		};
		const stray = (): Scan => {
			const end = after(restOfLine, start);
			return isLast || /[\r\n]/.test(text[end - 1])
				? { kind: 'stray', end }
				: { kind: 'unfinished' };
		};
		let enclosesBreak = false;
		for (let at = start, width = 1; ; at++, width++) {
			const content = after(opening, at);
			if (content < 0) {
				at = after(bare, at);
			} else {
				let close = text.indexOf(quote, content);
				while (close >= 0 && text[close + 1] === quote) close = text.indexOf(quote, close + 2);
				if (close < 0) {
					const isHopeless = isLast || text.length - start > LIMITS.recordChars;
					return isHopeless ? stray() : { kind: 'unfinished' };
				}
				enclosesBreak ||= widths !== undefined && /[\t\r\n]/.test(text.slice(content, close));
				at = after(padding, close + 1);
			}
			if (text[at] === delimiter && width <= LIMITS.columns) continue;
			if (width > LIMITS.columns) return { kind: 'regular', end: at, width, lineEnd: '' };
			if (at === text.length && !isLast) return { kind: 'unfinished' };
			const lineEnd = text.startsWith('\r\n', at) ? '\r\n' : (text[at] ?? '');
			if (!/^[\r\n]*$/.test(lineEnd)) return stray();
			// Tab-separated files rarely quote, so two unrelated quotes must not swallow the rows between.
			if (enclosesBreak && !widths?.includes(width)) return stray();
			return { kind: 'regular', end: at + lineEnd.length, width, lineEnd };
		}
	};
}
