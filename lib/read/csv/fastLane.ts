// Reads well-formed records quickly. It only notes where their cells end, so that a row which is
// thrown away costs no strings. A property test holds it equal to csv-parse.
import { Span } from '../reading';
import { mayBeSpace } from '../spaces';
import type { Cell, TableRecord } from '../table/cells';
import { Finder, afterLineEnd } from './lines';

export interface Syntax {
	delimiter: string;
	/** An empty text for none. */
	quote: string;
	trim: boolean;
}

/** A quoted cell is still open where the text ends, or its closing quote is followed by more text. */
export type Irregular = 'open' | 'malformed';

export interface TextRecord extends TableRecord {
	readonly cells: string[];
	/** How many lines it takes up. */
	readonly lines: number;
}

const found = new Span();

class IndexedRecord implements TextRecord {
	afterGap = false;
	private built: string[] | undefined = undefined;

	constructor(
		private readonly lane: FastLane,
		/** Its place in the lane's list of cell bounds. */
		private readonly first: number,
		readonly width: number,
		readonly size: number,
		readonly line: number,
		readonly lines: number,
	) {}

	get cells(): string[] {
		if (this.built) return this.built;
		const cells = new Array<string>(this.width);
		for (let i = 0; i < cells.length; i++) cells[i] = this.lane.cellAt(this.first + i);
		return (this.built = cells);
	}

	get text(): string {
		return this.lane.textAt(this.first, this.size);
	}

	cell(column: number): Cell {
		return column < this.width ? this.lane.cellAt(this.first + column) : '';
	}

	locate(column: number, span: Span): string | undefined {
		const { lane } = this;
		return column < this.width && lane.locate(this.first + column, span) ? lane.text : undefined;
	}
}

export class FastLane {
	/** For each record, the position before its start, and then the end of each of its cells. */
	private bounds: Int32Array;
	private boundCount = 0;
	private readonly delimiterCode: number;
	private readonly quoteCode: number;
	private readonly delimiters: Finder;
	private readonly quotes: Finder;
	private readonly lineFeeds: Finder;
	private readonly returns: Finder;

	constructor(
		readonly text: string,
		private readonly syntax: Syntax,
	) {
		this.bounds = new Int32Array(16 + Math.min(text.length >> 3, 1 << 14));
		this.delimiterCode = syntax.delimiter.charCodeAt(0);
		this.quoteCode = syntax.quote ? syntax.quote.charCodeAt(0) : -1;
		this.delimiters = new Finder(text, syntax.delimiter);
		this.quotes = new Finder(text, syntax.quote);
		this.lineFeeds = new Finder(text, '\n');
		this.returns = new Finder(text, '\r');
	}

	/** The record at `start`, whose quotes must close before `limit`. It ends early past `mostCells`. */
	read(start: number, limit: number, line: number, mostCells: number): TextRecord | Irregular {
		const first = this.boundCount;
		const lineEnd = this.lineEndFrom(start);
		const firstQuote = this.quoteCode < 0 ? lineEnd : this.quotes.next(start);
		// The cells before the first quote need no look at their characters.
		const most = Math.min(mostCells, lineEnd - start);
		this.makeRoom(most + 2);
		this.bounds[first] = start - 1;
		const plainEnd = Math.min(firstQuote, lineEnd);
		const plainCells = this.delimiters.collect(start, plainEnd, this.bounds, first + 1, most + 1);
		this.boundCount += 1 + plainCells;
		if (firstQuote < lineEnd || plainCells > most)
			return this.readRest(first, lineEnd, limit, line, mostCells);
		this.bounds[this.boundCount++] = lineEnd;
		return new IndexedRecord(this, first, plainCells + 1, lineEnd - start, line, 1);
	}

	/** Reads on from the last bound, a cell at a time. */
	private readRest(
		first: number,
		firstLineEnd: number,
		limit: number,
		line: number,
		mostCells: number,
	): TextRecord | Irregular {
		const { text, quoteCode, delimiterCode } = this;
		const { trim } = this.syntax;
		let lineEnd = firstLineEnd;
		let at = this.bounds[this.boundCount - 1];
		let lines = 1;
		let width = this.boundCount - first - 1;
		for (; at < lineEnd && width <= mostCells; width++) {
			at++;
			if (trim && at < lineEnd && mayBeSpace(text.charCodeAt(at)))
				at = this.afterSpaces(at, lineEnd);
			if (at < lineEnd && text.charCodeAt(at) === quoteCode) {
				const close = this.closingQuote(at, limit);
				if (close < 0) return this.giveUp(first, 'open');
				for (; lineEnd < close; lines++) lineEnd = this.lineEndFrom(afterLineEnd(text, lineEnd));
				for (at = close + 1; at < lineEnd && text.charCodeAt(at) !== delimiterCode; at++)
					if (!trim || text[at] !== ' ') return this.giveUp(first, 'malformed');
			} else {
				at = Math.min(this.delimiters.next(at), lineEnd);
			}
			this.makeRoom(1);
			this.bounds[this.boundCount++] = at;
		}
		return new IndexedRecord(this, first, width, at - this.bounds[first] - 1, line, lines);
	}

	/** Points `span` at a cell's content. Gives false if that has doubled quotes. */
	locate(index: number, span: Span): boolean {
		const { text } = this;
		const start = (span.start = this.bounds[index] + 1);
		const end = (span.end = this.bounds[index + 1]);
		if (start === end) return true;
		const code = text.charCodeAt(start);
		if (this.syntax.trim && (mayBeSpace(code) || mayBeSpace(text.charCodeAt(end - 1))))
			return this.trim(span);
		return code !== this.quoteCode || this.unquote(span);
	}

	cellAt(index: number): string {
		const isAsWritten = this.locate(index, found);
		const content = this.text.slice(found.start, found.end);
		const { quote } = this.syntax;
		return isAsWritten ? content : content.replaceAll(quote + quote, quote);
	}

	textAt(index: number, length: number): string {
		const start = this.bounds[index] + 1;
		return this.text.slice(start, start + length);
	}

	private trim(span: Span): boolean {
		const { text } = this;
		span.start = this.afterSpaces(span.start, span.end);
		if (mayBeSpace(text.charCodeAt(span.end - 1)))
			span.end = span.start + text.slice(span.start, span.end).trimEnd().length;
		const isQuoted = span.start < span.end && text.charCodeAt(span.start) === this.quoteCode;
		return !isQuoted || this.unquote(span);
	}

	private unquote(span: Span): boolean {
		return this.text.indexOf(this.syntax.quote, ++span.start) === --span.end;
	}

	private lineEndFrom(position: number): number {
		return Math.min(this.lineFeeds.next(position), this.returns.next(position));
	}

	private closingQuote(opening: number, limit: number): number {
		const { text, syntax } = this;
		let close = text.indexOf(syntax.quote, opening + 1);
		while (close >= 0 && close + 1 < limit && text.charCodeAt(close + 1) === this.quoteCode)
			close = text.indexOf(syntax.quote, close + 2);
		return close < limit ? close : -1;
	}

	private afterSpaces(from: number, end: number): number {
		let at = from;
		for (; at < end; at++) {
			const code = this.text.charCodeAt(at);
			if (
				code === this.delimiterCode ||
				(code !== 0x20 && !(mayBeSpace(code) && /\s/.test(this.text[at])))
			)
				break;
		}
		return at;
	}

	private makeRoom(more: number): void {
		if (this.boundCount + more <= this.bounds.length) return;
		const larger = new Int32Array(2 * (this.boundCount + more));
		larger.set(this.bounds);
		this.bounds = larger;
	}

	private giveUp(firstBound: number, reason: Irregular): Irregular {
		this.boundCount = firstBound;
		return reason;
	}
}
