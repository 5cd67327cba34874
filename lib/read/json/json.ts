import { FileError } from '../../errors';
import { LIMITS, MIB } from '../../limits';
import { formatNumber } from '../../wording';
import { BoundaryGuesser, parseRecords, recordEnds } from './list';
import { Outline } from './outline';
import { Sieve } from './sieve';
import { JsonFault, tokenizer } from './tokens';
import type { Parsed } from './values';
import type { SampledFile } from '../formats';
import { placeName } from '../notes';
import { toRow, type PassedOver, type ReadContext, type Rows } from '../reading';
import {
	PIECE_CHARS,
	consumed,
	countLineEnds,
	decode,
	recordTooLarge,
	type Consumer,
} from '../text';

const SYNTAX_ADVICE =
	"Look for a missing quote or bracket, a comma too many, or a comment. If the file is not JSON, set 'File Type'.";
/** How far to look for further lists to name, once 'Records Path' is known to be needed. */
const LIST_SEARCH_CHARS = 4 * MIB;
/** Up to the next point where a list may open or the line changes. */
const OUTER_PIECE = /[^[\n]{0,16384}[[\n]?/y;

/** Gives the text around the list of records to stream-json, and the records to the faster parser. */
class JsonSplitter implements Consumer<Rows> {
	private readonly tokenize = tokenizer({
		jsonStreaming: true,
		maxPackedLength: LIMITS.recordChars * 2,
	});
	private readonly outline: Outline;
	private readonly guesser = new BoundaryGuesser();
	private sieve?: Sieve;
	private state: 'outside' | 'listStart' | 'list' = 'outside';
	private line = 1;
	private records = 0;
	/** The characters since the last row, or since the last token outside a root object. */
	private heldChars = 0;
	private searchedChars = 0;

	constructor(private readonly context: ReadContext) {
		this.outline = new Outline(context.options.recordsPath);
	}

	*consume(text: string, isLast: boolean): Generator<Rows, string> {
		let at = 0;
		while (at < text.length) {
			const end =
				this.state === 'outside'
					? yield* this.readOutside(text, at)
					: yield* this.readList(text, at);
			if (end < 0) break;
			at = end;
		}
		if (isLast) yield* this.finish(text.slice(at));
		return text.slice(at);
	}

	tooLarge(): FileError {
		return recordTooLarge(this.line, "If the records are further inside, set 'Records Path'.");
	}

	private *readOutside(text: string, start: number): Generator<Rows, number> {
		const { outline } = this;
		let at = start;
		try {
			while (at < text.length && at - start < PIECE_CHARS && this.state === 'outside') {
				OUTER_PIECE.lastIndex = at;
				const [piece] = OUTER_PIECE.exec(text) as RegExpExecArray;
				const tokens = this.tokenize(piece);
				for (const token of tokens) outline.take(token);
				at += piece.length;
				this.line += countLineEnds(piece);
				if (tokens.length > 0 && outline.isAtList) this.state = 'listStart';
				const isHolding = outline.isBuildingRoot ? !outline.hasWholeRoots : tokens.length === 0;
				this.heldChars = isHolding ? this.heldChars + piece.length : 0;
			}
		} catch (fault) {
			yield this.rowsOf({ value: outline.takeWholeRoots() });
			throw (fault as JsonFault).at(placeName('Line', this.line), SYNTAX_ADVICE);
		}
		yield this.rowsOf({ value: outline.takeWholeRoots() });
		if (outline.needsPath && (this.searchedChars += at - start) > LIST_SEARCH_CHARS)
			outline.assertFound();
		if (this.heldChars > LIMITS.recordChars) throw this.tooLarge();
		return at;
	}

	/** Returns where reading goes on, or -1 if the next record is not complete yet. */
	private *readList(text: string, start: number): Generator<Rows, number> {
		const sifted = yield* this.sift(text, start);
		if (sifted > start) return sifted;
		const { fastLane } = this.context.options;
		const guess = fastLane ? this.guesser.guess(text, start) : undefined;
		const ends = guess ? [guess.end] : recordEnds(text, start);
		const end = ends.at(-1);
		if (end === undefined) return -1;
		if (ends[0] - start > LIMITS.recordChars) throw this.tooLarge();
		const stretch = text.slice(start, end);
		const isEmptyList = this.state === 'listStart' && text[end] === ']' && stretch.trim() === '';
		let records = isEmptyList ? { value: [] } : guess?.records;
		try {
			records ??= parseRecords(stretch, fastLane);
		} catch {
			return yield* this.failAtFault(text, start, ends);
		}
		yield this.rowsOf(records);
		this.sieve ??= Sieve.after(records.value[0], this.context);
		this.line += countLineEnds(stretch);
		this.state = text[end] === ',' ? 'list' : 'outside';
		return this.state === 'list' ? end + 1 : end;
	}

	/** Reads as far as the sieve can judge the records, and parses only those that it lets through. */
	private *sift(text: string, start: number): Generator<Rows, number> {
		const { sieve } = this;
		if (!sieve?.isWorthTrying()) return start;
		const piece = text.slice(start, start + 2 * PIECE_CHARS);
		const kept: string[] = [];
		const passedOver: PassedOver = { count: 0, before: [] };
		let at = 0;
		for (; ; at = sieve.end + 1) {
			const isRejected = sieve.rejects(piece, at);
			if (isRejected === undefined || piece[sieve.end] !== ',') break;
			if (isRejected) passedOver.count++;
			else {
				kept.push(piece.slice(at, sieve.end));
				passedOver.before.push(passedOver.count);
			}
		}
		if (at === 0) return start;
		const records = kept.length > 0 ? parseRecords(kept.join(), true) : { value: [] };
		this.records += passedOver.count;
		yield { ...this.rowsOf(records), passedOver };
		this.line += countLineEnds(piece.slice(0, at));
		this.state = 'list';
		return start + at;
	}

	/** Gives the sound records of a stretch one by one, up to the one that does not parse. */
	private *failAtFault(text: string, start: number, ends: number[]): Generator<Rows, never> {
		let at = start;
		for (const end of ends) {
			const record = text.slice(at, end);
			try {
				yield this.rowsOf(parseRecords(record, false));
			} catch (fault) {
				throw this.placed(fault as JsonFault, record);
			}
			this.line += countLineEnds(record);
			at = end + 1;
		}
		throw this.placed(new JsonFault(), '');
	}

	/** stream-json gives no position, so it is fed the record a line at a time. */
	private placed(fault: JsonFault, record: string): FileError {
		const tokenize = tokenizer();
		let { line } = this;
		try {
			for (const [piece] of record.matchAll(/[^\n]{1,16384}\n?|\n/g)) {
				tokenize(piece);
				line += countLineEnds(piece);
			}
		} catch {
			// `line` now is the line of the fault.
		}
		return fault.at(
			`${placeName('Line', line)} (record ${formatNumber(this.records + 1)})`,
			SYNTAX_ADVICE,
		);
	}

	private *finish(rest: string): Generator<Rows> {
		try {
			for (const token of this.tokenize()) this.outline.take(token);
		} catch {
			const advice = `The file may have been cut short. ${SYNTAX_ADVICE}`;
			throw new FileError(this.placed(new JsonFault(), rest).message, advice);
		}
		this.outline.assertFound();
		yield this.rowsOf({ value: this.outline.takeWholeRoots() });
	}

	private rowsOf({ value: records, json }: Parsed<unknown[]>): Rows {
		this.records += records.length;
		return { rows: records.map(toRow), json };
	}
}

export function readJson(file: SampledFile, context: ReadContext): AsyncIterable<Rows> {
	return consumed(decode(file.bytes, file.encoding), new JsonSplitter(context));
}
