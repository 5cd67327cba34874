// The fast lane's results. They know where their cells lie, and make them only on request.
import { Span } from '../reading';
import { mayBeSpace } from '../spaces';
import type { Cell, RecordRun, TableRecord } from '../table/cells';

export interface Syntax {
	delimiter: string;
	/** An empty text for none. */
	quote: string;
	trim: boolean;
}

export interface TextRecord extends TableRecord {
	readonly cells: string[];
	/** How many lines it takes up. */
	readonly lines: number;
}

const found = new Span();

/** A text, and where its cells lie. */
export class CellIndex {
	/** For each record, the position before its start, and then the end of each of its cells. */
	bounds: Int32Array;
	/** Until a cell with doubled quotes is seen, none has to be searched for them. */
	hasDoubledQuotes = false;
	readonly delimiterCode: number;
	readonly quoteCode: number;

	constructor(
		readonly text: string,
		readonly syntax: Syntax,
	) {
		this.bounds = new Int32Array(16 + Math.min(text.length >> 3, 1 << 14));
		this.delimiterCode = syntax.delimiter.charCodeAt(0);
		this.quoteCode = syntax.quote ? syntax.quote.charCodeAt(0) : -1;
	}

	/** Makes room for this many bounds. */
	reserve(count: number): void {
		if (count <= this.bounds.length) return;
		const larger = new Int32Array(2 * count);
		larger.set(this.bounds);
		this.bounds = larger;
	}

	/** Points `span` at the content of the cell after a bound. Gives false if that has doubled quotes. */
	locate(bound: number, span: Span): boolean {
		const { text } = this;
		const start = (span.start = this.bounds[bound] + 1);
		const end = (span.end = this.bounds[bound + 1]);
		if (start === end) return true;
		const code = text.charCodeAt(start);
		if (this.syntax.trim && (mayBeSpace(code) || mayBeSpace(text.charCodeAt(end - 1))))
			return this.trim(span);
		return code !== this.quoteCode || this.unquote(span);
	}

	cell(bound: number): string {
		const isAsWritten = this.locate(bound, found);
		const content = this.text.slice(found.start, found.end);
		const { quote } = this.syntax;
		return isAsWritten ? content : content.replaceAll(quote + quote, quote);
	}

	holds(bound: number, text: string): boolean {
		if (!this.locate(bound, found)) return this.cell(bound) === text;
		return found.end - found.start === text.length && this.text.startsWith(text, found.start);
	}

	/** Whether one of a record's cells starts with more than a space. */
	isFilled(first: number, width: number): boolean {
		for (let bound = first; bound < first + width; bound++) {
			this.locate(bound, found);
			if (found.start < found.end && !mayBeSpace(this.text.charCodeAt(found.start))) return true;
		}
		return false;
	}

	private afterSpaces(from: number, end: number): number {
		let at = from;
		for (; at < end; at++) {
			const code = this.text.charCodeAt(at);
			const isSpace = code === 0x20 || (mayBeSpace(code) && /\s/.test(this.text[at]));
			if (!isSpace) break;
		}
		return at;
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
		span.start++;
		span.end--;
		return !this.hasDoubledQuotes || this.text.indexOf(this.syntax.quote, span.start) === span.end;
	}
}

export class IndexedRecord implements TextRecord {
	afterGap = false;
	private built: string[] | undefined = undefined;

	constructor(
		private readonly index: CellIndex,
		/** Its first bound. */
		private readonly first: number,
		readonly width: number,
		readonly line: number,
		readonly lines: number,
	) {}

	get cells(): string[] {
		if (this.built) return this.built;
		const cells = new Array<string>(this.width);
		for (let i = 0; i < cells.length; i++) cells[i] = this.index.cell(this.first + i);
		return (this.built = cells);
	}

	get size(): number {
		const { bounds } = this.index;
		return bounds[this.first + this.width] - bounds[this.first] - 1;
	}

	get text(): string {
		const { text, bounds } = this.index;
		return text.slice(bounds[this.first] + 1, bounds[this.first + this.width]);
	}

	cell(column: number): Cell {
		return column < this.width ? this.index.cell(this.first + column) : '';
	}

	locate(column: number, span: Span): string | undefined {
		const { index } = this;
		return column < this.width && index.locate(this.first + column, span) ? index.text : undefined;
	}
}

export class IndexedRun implements RecordRun {
	readonly length: number;

	constructor(
		private readonly index: CellIndex,
		private readonly first: number,
		readonly width: number,
		/** The line on which each record starts, and then the line after the last. */
		readonly lines: number[],
	) {
		this.length = lines.length - 1;
	}

	/** Where its last record ends in the text. */
	get end(): number {
		return this.index.bounds[this.boundOf(this.length, 0) - 1];
	}

	record(row: number): TextRecord {
		const { index, width, lines } = this;
		return new IndexedRecord(
			index,
			this.boundOf(row, 0),
			width,
			lines[row],
			lines[row + 1] - lines[row],
		);
	}

	slice(start: number, end: number): IndexedRun {
		return new IndexedRun(
			this.index,
			this.boundOf(start, 0),
			this.width,
			this.lines.slice(start, end + 1),
		);
	}

	cell(row: number, column: number): string {
		return this.index.cell(this.boundOf(row, column));
	}

	locate(row: number, column: number, span: Span): string | undefined {
		return this.index.locate(this.boundOf(row, column), span) ? this.index.text : undefined;
	}

	countOf(column: number, text: string): number {
		let count = 0;
		for (let row = 0; row < this.length; row++)
			if (this.index.holds(this.boundOf(row, column), text)) count++;
		return count;
	}

	private boundOf(row: number, column: number): number {
		return this.first + row * (this.width + 1) + column;
	}
}
