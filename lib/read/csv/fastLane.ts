// Reads well-formed records quickly. It only notes where their cells end, so that a row which is
// thrown away costs no strings. A property test holds it equal to csv-parse.
import { mayBeSpace } from '../spaces';
import { CellIndex, IndexedRecord, IndexedRun, type Syntax, type TextRecord } from './indexed';
import { Finder, afterLineEnd } from './lines';

/** A quoted cell is still open where the text ends, or its closing quote is followed by more text. */
export type Irregular = 'open' | 'malformed';

export class FastLane {
	private readonly index: CellIndex;
	private boundCount = 0;
	private readonly delimiters: Finder;
	private readonly quotes: Finder;
	private readonly lineFeeds: Finder;
	private readonly returns: Finder;

	constructor(text: string, syntax: Syntax) {
		this.index = new CellIndex(text, syntax);
		this.delimiters = new Finder(text, syntax.delimiter);
		this.quotes = new Finder(text, syntax.quote);
		this.lineFeeds = new Finder(text, '\n');
		this.returns = new Finder(text, '\r');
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
		const first = this.boundCount;
		const lineEnd = this.lineEndFrom(start);
		const firstQuote = this.index.quoteCode < 0 ? lineEnd : this.quotes.next(start);
		const most = Math.min(mostCells, lineEnd - start);
		this.index.reserve(first + most + 2);
		const { bounds } = this.index;
		bounds[first] = start - 1;
		// The cells before the first quote need no look at their characters.
		const plainEnd = Math.min(firstQuote, lineEnd);
		const plainCells = this.delimiters.collect(start, plainEnd, bounds, first + 1, most + 1);
		this.boundCount = first + 1 + plainCells;
		if (firstQuote < lineEnd || plainCells > most)
			return this.addFurtherBounds(lineEnd, limit, mostCells + 1 - plainCells);
		bounds[this.boundCount++] = lineEnd;
		return 1;
	}

	/** Goes on from the last bound, a cell at a time. */
	private addFurtherBounds(firstLineEnd: number, limit: number, most: number): number | Irregular {
		const { index } = this;
		const { text, quoteCode, delimiterCode } = index;
		const { trim } = index.syntax;
		let lineEnd = firstLineEnd;
		let at = index.bounds[this.boundCount - 1];
		let lines = 1;
		for (let added = 0; at < lineEnd && added < most; added++) {
			at++;
			if (trim && at < lineEnd && mayBeSpace(text.charCodeAt(at)))
				at = index.afterSpaces(at, lineEnd);
			if (at < lineEnd && text.charCodeAt(at) === quoteCode) {
				const close = this.closingQuote(at, limit);
				if (close < 0) return 'open';
				for (; lineEnd < close; lines++) lineEnd = this.lineEndFrom(afterLineEnd(text, lineEnd));
				for (at = close + 1; at < lineEnd && text.charCodeAt(at) !== delimiterCode; at++)
					if (!trim || text[at] !== ' ') return 'malformed';
			} else {
				at = Math.min(this.delimiters.next(at), lineEnd);
			}
			index.reserve(this.boundCount + 1);
			index.bounds[this.boundCount++] = at;
		}
		return lines;
	}

	private lineEndFrom(position: number): number {
		return Math.min(this.lineFeeds.next(position), this.returns.next(position));
	}

	private closingQuote(opening: number, limit: number): number {
		const { text, syntax, quoteCode } = this.index;
		let close = text.indexOf(syntax.quote, opening + 1);
		while (close >= 0 && close + 1 < limit && text.charCodeAt(close + 1) === quoteCode) {
			this.index.hasDoubledQuotes = true;
			close = text.indexOf(syntax.quote, close + 2);
		}
		return close < limit ? close : -1;
	}
}
