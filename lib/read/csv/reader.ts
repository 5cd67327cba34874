// csv-parse defines what a record means. It reads whatever the fast lane does not take.
import { parse } from 'csv-parse/sync';
import { LIMITS } from '../../limits';
import { BuiltRecord, type Fault } from '../table/cells';
import { countLineEnds } from '../text';
import { FastLane, type Irregular } from './fastLane';
import type { Syntax, TextRecord } from './indexed';
import { endOfLines } from './lines';

function parseFirst(text: string, { delimiter, quote, trim }: Syntax): string[] | Irregular {
	let cells: string[];
	try {
		[cells = ['']] = parse(`${text}\n`, {
			delimiter,
			quote: quote || false,
			escape: quote || false,
			trim,
			record_delimiter: ['\r\n', '\n', '\r'],
			// It allows `27" monitor`.
			relax_quotes: true,
			to: 1,
		});
	} catch (error) {
		return (error as { code?: string }).code === 'CSV_QUOTE_NOT_CLOSED' ? 'open' : 'malformed';
	}
	// With relaxed quotes, csv-parse puts the opening quote back before a cell that closed badly.
	const closedBadly = (cell: string): boolean =>
		cell.startsWith(quote) && !text.includes(quote + cell.replaceAll(quote, quote + quote) + quote);
	return quote && cells.some(closedBadly) ? 'malformed' : cells;
}

export function builtRecord(
	cells: string[],
	text: string,
	line: number,
	fault?: Fault,
): TextRecord {
	return Object.assign(new BuiltRecord(cells, line, fault, text), {
		cells,
		lines: 1 + countLineEnds(text),
	});
}

/** A record that is not valid CSV. Its quote was still open after this many lines. */
export interface Malformed {
	openLines: number;
}

type Result = TextRecord | Malformed | 'open';

export function isRecord(result: Result): result is TextRecord {
	return result !== 'open' && !('openLines' in result);
}

/** Reads the records of one text. */
export class RecordReader {
	readonly lane?: FastLane;

	constructor(
		readonly text: string,
		private readonly syntax: Syntax,
		usesFastLane: boolean,
	) {
		this.lane = usesFastLane ? new FastLane(text, syntax) : undefined;
	}

	/** The record at `start`, or `open` if one of its quotes does not close before `limit`. */
	read(start: number, limit: number, line: number): Result {
		const record = this.lane?.read(start, limit, line, LIMITS.columns) ?? 'malformed';
		return record === 'malformed' ? this.parse(start, limit, line) : record;
	}

	/** csv-parse gets twice as many lines each time that a quote is still open. */
	private parse(start: number, limit: number, line: number): Result {
		const { text } = this;
		for (let lines = 1; ; lines *= 2) {
			const end = Math.min(limit, endOfLines(text, start, lines));
			const cells = parseFirst(text.slice(start, end), this.syntax);
			if (cells === 'malformed') return { openLines: lines >> 1 };
			if (cells !== 'open') {
				const taken = cells.reduce((sum, cell) => sum + countLineEnds(cell), 1);
				return builtRecord(cells, text.slice(start, endOfLines(text, start, taken)), line);
			}
			if (end === limit) return 'open';
		}
	}
}
