import { LIMITS } from '../../limits';
import { PIECE_CHARS } from '../text';
import { JsonFault } from './tokens';
import { parseValue } from './values';

const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
/** From a record's brace to the end of its first key. */
const RECORD_OPENING = /\s*(\{\s*"[^"\\]{0,64}")/y;
const MOST_MISSES_IN_A_ROW = 4;

/** The position of the string's closing quote, or -1. */
function endOfString(text: string, opening: number): number {
	for (let at = opening; (at = text.indexOf('"', at + 1)) >= 0;) {
		let escapes = 0;
		while (text.charCodeAt(at - 1 - escapes) === BACKSLASH) escapes++;
		if (escapes % 2 === 0) return at;
	}
	return -1;
}

/** The positions of the commas between records, and of the bracket that closes the list. */
export function recordEnds(text: string, start: number): number[] {
	const ends: number[] = [];
	for (let at = start, depth = 0; at < text.length; at++) {
		const code = text.charCodeAt(at);
		if (code === QUOTE) {
			if ((at = endOfString(text, at)) < 0) break;
		} else if (code === COMMA && depth === 0) {
			ends.push(at);
			if (at - start > PIECE_CHARS) break;
		} else if (code === 0x7b || code === 0x5b) {
			if (++depth >= LIMITS.jsonDepth) return [...ends, at + 1];
		} else if ((code === 0x7d || code === 0x5d) && --depth < 0) {
			return [...ends, at];
		}
	}
	return ends;
}

/** Parses whole records that commas separate. The brackets count as one level of depth. */
export function parseRecords(text: string, fastLane: boolean): unknown[] {
	const records = parseValue(`[${text}]`, fastLane) as unknown[];
	if (records.length === 0) throw new JsonFault();
	return records;
}

/**
 * The fast lane: guesses the last boundary from how the first record opens, with no scan. Text
 * cut anywhere but between two records of the list cannot parse, so a parse proves the guess.
 */
export class BoundaryGuesser {
	private misses = 0;

	guess(text: string, start: number): { records: unknown[]; end: number } | undefined {
		RECORD_OPENING.lastIndex = start;
		const opening = this.misses < MOST_MISSES_IN_A_ROW && RECORD_OPENING.exec(text)?.[1];
		const next = opening ? text.lastIndexOf(opening, start + 2 * PIECE_CHARS) : -1;
		const end = next < 0 ? -1 : text.lastIndexOf(',', next);
		if (end <= start) return undefined;
		try {
			const records = parseRecords(text.slice(start, end), true);
			this.misses = 0;
			return { records, end };
		} catch {
			this.misses++;
			return undefined;
		}
	}
}
