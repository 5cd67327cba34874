import type { FileError } from '../../errors';
import { LIMITS } from '../../limits';
import { placeName } from '../notes';
import type { ReadContext } from '../reading';
import {
	BuiltRecord,
	recordsIn,
	tooManyColumns,
	type Fault,
	type RecordBatch,
	type TableRecord,
} from '../table/cells';
import { PIECE_CHARS, recordTooLarge, type Consumer } from '../text';
import type { Dialect } from './dialect';
import type { IndexedRun, TextRecord } from './indexed';
import { afterLineEnd, endOfLines, lengthOfWholeLines, lineAt } from './lines';
import {
	hideEscapes,
	resolveEscapes,
	splitStrayLine,
	swallowsRows,
	withoutFormula,
} from './quotes';
import { RecordReader, builtRecord, isRecord } from './reader';

const UNCLOSED: Fault = {
	what: 'opens a quote that is never properly closed',
	advice: "If quotes are ordinary text in this file, set 'Quote' to None.",
};
const SWALLOWS: Fault = {
	what: 'opens a quote that would join the rows below it into one cell',
	advice:
		"If quotes are ordinary text in this file, set 'Quote' to None. If it is one cell, set 'Quote' to the file's quote.",
};
/** Old programs end a file with this character. */
const END_OF_FILE = '\x1a';

const BATCH_CHARS = 2 * PIECE_CHARS;
/** A shorter run is not worth a batch of its own. */
const SHORTEST_RUN = 128;

/** The text at hand: as it is, and with its backslash escapes hidden if it has any. */
interface Stretch {
	plain: RecordReader;
	escaped?: RecordReader;
	needsMending: boolean;
	/** Where its whole lines end. */
	end: number;
}

/** Cuts delimited text into records. */
export class RecordSplitter implements Consumer<RecordBatch> {
	private hasEscapes: boolean;
	/** A stray quote was open up to this line. The lines before it are read one by one. */
	private singleUntil = 0;

	constructor(
		private readonly dialect: Dialect,
		private line: number,
		private readonly context: ReadContext,
	) {
		this.hasEscapes = dialect.hasEscapes;
	}

	*consume(given: string, isLast: boolean): Generator<RecordBatch, string> {
		const text = isLast && given.endsWith(END_OF_FILE) ? given.slice(0, -1) : given;
		const stretch = this.stretchOf(text, isLast);
		let at = 0;
		for (let isStuck = false; at < stretch.end && !isStuck;) {
			const batches: RecordBatch[] = [];
			const start = at;
			at = this.fill(batches, stretch, start, isLast);
			isStuck = at - start < BATCH_CHARS;
			yield* batches;
		}
		// A line with far too many cells is refused before its end has come.
		if (at === stretch.end && text.length - at > LIMITS.columns) {
			const start = stretch.plain.read(at, text.length, this.line);
			if (isRecord(start)) this.assertWithinLimits(start);
		}
		return text.slice(at);
	}

	tooLarge(): FileError {
		return recordTooLarge(this.line, "Check 'File Type', 'Delimiter' and 'Quote'.");
	}

	/** Adds the records from `start` on, and gives the position after them. */
	private fill(batches: RecordBatch[], stretch: Stretch, start: number, isLast: boolean): number {
		const { text } = stretch.plain;
		const end = Math.min(stretch.end, start + BATCH_CHARS);
		let records: TableRecord[] = [];
		let at = start;
		while (at < end) {
			const run = this.runAt(stretch, at, end);
			if (run && run.length > 0) {
				if (run.length >= SHORTEST_RUN) {
					batches.push(records, run);
					records = [];
				} else records.push(...recordsIn(run));
				this.line = run.lines[run.length];
				if ((at = afterLineEnd(text, run.end)) >= end) break;
			}
			const record = this.next(stretch, at, !isLast && text.length - at <= LIMITS.recordChars);
			if (!record) break;
			this.assertWithinLimits(record);
			const isUnended = at + record.size === text.length;
			records.push(
				stretch.needsMending || isUnended
					? this.mended(record, text.slice(at, at + record.size), isUnended)
					: record,
			);
			this.line += record.lines;
			at = afterLineEnd(text, at + record.size);
		}
		batches.push(records);
		return at;
	}

	/** The records at `at` that need no second look. */
	private runAt({ plain, needsMending }: Stretch, at: number, end: number): IndexedRun | undefined {
		if (needsMending || this.line < this.singleUntil) return undefined;
		return plain.lane?.readRun(at, end, this.line, this.dialect.width, this.isOneRow);
	}

	private readonly isOneRow = (record: TextRecord): boolean =>
		this.context.options.quote !== undefined ||
		!swallowsRows(record, this.dialect.width, this.dialect);

	private assertWithinLimits({ size, width }: TextRecord): void {
		if (width > LIMITS.columns) throw tooManyColumns(placeName('Line', this.line));
		if (size > LIMITS.recordChars) throw this.tooLarge();
	}

	private stretchOf(text: string, isLast: boolean): Stretch {
		const { quote } = this.dialect;
		const readerOf = (some: string): RecordReader =>
			new RecordReader(some, this.dialect, this.context.options.fastLane);
		const mayEscape =
			this.hasEscapes || (quote !== '' && text.includes('\\') && text.includes(`\\${quote}`));
		return {
			plain: readerOf(text),
			escaped: mayEscape ? readerOf(hideEscapes(text, quote)) : undefined,
			needsMending: this.dialect.isAligned || mayEscape || text.includes('="'),
			end: isLast ? text.length : lengthOfWholeLines(text),
		};
	}

	/** The record at `at`, or nothing if that depends on text that is still to come. */
	private next(
		{ plain, escaped, end }: Stretch,
		at: number,
		isMoreToCome: boolean,
	): TextRecord | undefined {
		const { dialect, line } = this;
		const reader = this.hasEscapes && escaped ? escaped : plain;
		const isSingle = line < this.singleUntil;
		const limit = isSingle ? endOfLines(plain.text, at, 1) : end;
		const mayWait = isMoreToCome && !isSingle;
		const record = reader.read(at, limit, line);
		if (record === 'open' && mayWait) return undefined;
		const fits = isRecord(record) && record.width === dialect.width;

		// The first backslash escape may come after the sample.
		if (
			!fits &&
			escaped &&
			reader === plain &&
			lineAt(plain.text, at).includes(`\\${dialect.quote}`)
		) {
			const other = escaped.read(at, limit, line);
			if (other === 'open' && mayWait) return undefined;
			if (isRecord(other) && other.width === dialect.width) {
				this.hasEscapes = true;
				return other;
			}
		}

		if (record === 'open') return this.stray(lineAt(reader.text, at), UNCLOSED);
		if (!isRecord(record)) {
			this.singleUntil = Math.max(this.singleUntil, line + record.openLines);
			return this.stray(lineAt(reader.text, at), UNCLOSED);
		}
		const mayBeRows = record.lines > 1 || (!fits && dialect.delimiter === '\t');
		if (mayBeRows && !this.isOneRow(record)) {
			this.singleUntil = Math.max(this.singleUntil, line + record.lines);
			return this.stray(lineAt(reader.text, at), SWALLOWS);
		}
		return record;
	}

	/** Tab-separated files rarely quote, so a quote that stays open is a fault only in other files. */
	private stray(text: string, fault: Fault): TextRecord {
		const { dialect, line } = this;
		const place = placeName('Line', line);
		if (text.split(dialect.delimiter, LIMITS.columns + 1).length > LIMITS.columns)
			throw tooManyColumns(place);
		const { cells, isUnclosed } = splitStrayLine(text, dialect);
		if ((isUnclosed || fault === SWALLOWS) && dialect.delimiter !== '\t')
			return builtRecord(cells, text, line, fault);
		this.context.notes.tallies.addAt(line, 'line|read with stray quotes', place);
		return builtRecord(cells, text, line);
	}

	/** Applies what the dialect adds to plain CSV. */
	private mended(record: TextRecord, source: string, isUnended: boolean): TableRecord {
		const { quote, isAligned } = this.dialect;
		let { cells } = record;
		if (this.hasEscapes && source.includes('\\'))
			cells = cells.map((cell) => resolveEscapes(cell, quote));
		if (quote && source.includes('="')) cells = cells.map(withoutFormula);
		if (isAligned) cells = cells.filter(Boolean);
		return new BuiltRecord(cells, record.line, record.fault, source, isUnended);
	}
}
