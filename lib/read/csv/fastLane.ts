// Reads well-formed records quickly. It only notes where their cells end, so that a row which is
// thrown away costs no strings. A property test holds it equal to csv-parse.
import { CellIndex, IndexedRecord, IndexedRun, type Syntax, type TextRecord } from './indexed';
import { CR, LF, afterLineEnd } from './lines';
import { marksIn } from './marks';

/** A quoted cell is still open where the text ends, or its closing quote is followed by more text. */
export type Irregular = 'open' | 'malformed';

export class FastLane {
	private readonly index: CellIndex;
	private boundCount = 0;
	private readonly marks: Int32Array;
	/** The mark at which the last record ended. */
	private lastMark = 0;
	/** The lines of the record at hand. */
	private lines = 0;

	constructor(text: string, syntax: Syntax) {
		this.index = new CellIndex(text, syntax);
		this.marks = marksIn(text, syntax);
	}

	/** The record at `start`, whose quotes must close before `limit`. It ends early past `mostCells`. */
	read(start: number, limit: number, line: number, mostCells: number): TextRecord | Irregular {
		const first = this.boundCount;
		const lines = this.addBounds(start, limit, mostCells);
		if (typeof lines === 'number')
			return new IndexedRecord(this.index, first, this.boundCount - first - 1, line, lines);
		this.boundCount = first;
		return lines;
	}

	/** As many records as make a run and end before `limit`. One of several lines must be `isOneRow`. */
	readRun(
		start: number,
		limit: number,
		firstLine: number,
		width: number,
		isOneRow: (record: TextRecord) => boolean,
	): IndexedRun {
		const { index } = this;
		const firstBound = this.boundCount;
		const starts = [firstLine];
		for (let at = start, line = firstLine; at < limit;) {
			const first = this.boundCount;
			const lines = this.addBounds(at, limit, width);
			const end = index.bounds[first + width];
			const fits =
				typeof lines === 'number' &&
				this.boundCount === first + width + 1 &&
				end < limit &&
				index.isFilled(first, width) &&
				(lines === 1 || isOneRow(new IndexedRecord(index, first, width, line, lines)));
			if (!fits) {
				this.boundCount = first;
				break;
			}
			starts.push((line += lines));
			at = afterLineEnd(index.text, end);
		}
		return new IndexedRun(index, firstBound, width, starts);
	}

	/** Notes one record's bounds, and gives its number of lines. */
	private addBounds(start: number, limit: number, mostCells: number): number | Irregular {
		const { index, marks } = this;
		const { text, delimiterCode, quoteCode } = index;
		let mark = this.firstMarkFrom(start);
		let count = this.boundCount;
		const mostBounds = count + Math.min(mostCells, marks.length - mark) + 2;
		index.reserve(mostBounds);
		const { bounds } = index;
		bounds[count++] = start - 1;
		for (this.lines = 1; count < mostBounds; mark++) {
			const at = marks[mark];
			const code = at < text.length ? text.charCodeAt(at) : LF;
			if (code === delimiterCode) {
				bounds[count++] = at;
			} else if (code === LF || code === CR) {
				bounds[count++] = at;
				break;
			} else if (code === quoteCode && this.opensCell(bounds[count - 1] + 1, at)) {
				mark = this.closingMark(mark, limit);
				if (mark < 0) return 'open';
				if (!this.closesCell(marks[mark])) return 'malformed';
			}
		}
		this.boundCount = count;
		this.lastMark = mark;
		return this.lines;
	}

	private firstMarkFrom(position: number): number {
		const { marks } = this;
		let mark = this.lastMark;
		while (marks[mark] < position) mark++;
		while (mark > 0 && marks[mark - 1] >= position) mark--;
		return (this.lastMark = mark);
	}

	private opensCell(start: number, quote: number): boolean {
		const { text, syntax } = this.index;
		return start === quote || (syntax.trim && text.slice(start, quote).trimEnd() === '');
	}

	private closesCell(quote: number): boolean {
		const { text, delimiterCode, syntax } = this.index;
		for (let at = quote + 1; at < text.length; at++) {
			const code = text.charCodeAt(at);
			if (code === delimiterCode || code === LF || code === CR) break;
			if (!syntax.trim || code !== 0x20) return false;
		}
		return true;
	}

	/** The mark of the quote that closes the one at `opening`, or -1. Counts the lines on its way. */
	private closingMark(opening: number, limit: number): number {
		const { index, marks } = this;
		const { text, quoteCode } = index;
		for (let mark = opening + 1; marks[mark] < limit; mark++) {
			const at = marks[mark];
			const code = text.charCodeAt(at);
			if (code === quoteCode) {
				if (at + 1 === limit || text.charCodeAt(at + 1) !== quoteCode) return mark;
				index.hasDoubledQuotes = true;
				mark++;
			} else if (code === CR || (code === LF && text.charCodeAt(at - 1) !== CR)) this.lines++;
		}
		return -1;
	}
}
