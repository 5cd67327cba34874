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
	private readonly parser: ReturnType<typeof initParser>;

	constructor(dialect: Dialect, width: number, lineEnd: string) {
		const { d, q, opening } = cellPatterns(dialect);
		const spaces = dialect.trim && dialect.delimiter !== ' ' ? ' *' : '';
		const quoted = `${spaces}${q}[^${q}]*(?:${q}${q}[^${q}]*){0,${MOST_ESCAPED_QUOTES}}${q}`;
		const cell = q ? `(?:(?!${opening})[^${d}\\r\\n]*|${quoted})` : `[^${d}\\r\\n]*`;
		const end = lineEnd === '\r' ? '\\r(?!\\n)' : lineEnd;
		// udsv would drop a byte order mark at the start of a stretch.
		this.record = new RegExp(`(?!\\ufeff)(?:${cell}${d}){${width - 1}}${cell}${end}`, 'y');
		this.parser = initParser({
			skip: 0,
			col: dialect.delimiter,
			row: lineEnd,
			encl: dialect.quote,
			esc: dialect.quote,
			trim: dialect.trim,
			cols: new Array(width),
		} as Schema);
	}

	/** Where the run of such records from `start` ends. It stops once it is past `limit`. */
	reach(text: string, start: number, limit: number): number {
		const { record } = this;
		let end = (record.lastIndex = start);
		while (end < limit && record.test(text)) end = record.lastIndex;
		return end;
	}

	parse(stretch: string): string[][] {
		return this.parser.stringArrs(stretch);
	}
}
