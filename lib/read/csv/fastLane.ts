import { initParser, type Schema } from 'udsv';
import { cellPatterns, type Dialect } from './scanner';

/** Bounds the memory that the regular expression needs for one cell. */
const MOST_ESCAPED_QUOTES = 2000;

/**
 * Parses records of one width and line end with udsv. udsv reports no malformed input, so it gets
 * only what the pattern here has proved well formed.
 */
export class FastLane {
	private readonly record: RegExp;
	private readonly parsers: Record<'bare' | 'quoted', ReturnType<typeof initParser>>;
	private readonly quote: string;

	constructor(dialect: Dialect, width: number, lineEnd: string) {
		const { delimiter, quote, trim } = dialect;
		const { d, q, opening } = cellPatterns(dialect);
		const spaces = trim && delimiter !== ' ' ? ' *' : '';
		const bare = `(?!${opening})[^${d}\\r\\n]*`;
		const quoted = `${spaces}${q}[^${q}]*(?:${q}${q}[^${q}]*){0,${MOST_ESCAPED_QUOTES}}${q}`;
		// udsv loses the quoted cells of a lone column.
		this.quote = width > 1 ? quote : '';
		const cell = this.quote ? `(?:${bare}|${quoted})` : bare;
		const end = lineEnd === '\r' ? '\\r(?!\\n)' : lineEnd;
		// udsv would drop a byte order mark at the start of a stretch.
		this.record = new RegExp(`(?!\\ufeff)(?:${cell}${d}){${width - 1}}${cell}${end}`, 'y');
		const parserFor = (encl: string): ReturnType<typeof initParser> =>
			initParser({
				skip: 0,
				col: delimiter,
				row: lineEnd,
				encl,
				esc: encl,
				trim,
				cols: new Array(width),
			} as Schema);
		this.parsers = { bare: parserFor(''), quoted: parserFor(quote) };
	}

	/** Where the run of such records from `start` ends. It stops once it is past `limit`. */
	reach(text: string, start: number, limit: number): number {
		const { record } = this;
		let end = (record.lastIndex = start);
		while (end < limit && record.test(text)) end = record.lastIndex;
		return end;
	}

	parse(stretch: string): string[][] {
		const hasQuotes = this.quote !== '' && stretch.includes(this.quote);
		return this.parsers[hasQuotes ? 'quoted' : 'bare'].stringArrs(stretch);
	}
}
