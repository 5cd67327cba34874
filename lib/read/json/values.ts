import { LIMITS } from '../../limits';
import { isInexact } from '../reading';
import { ExactAssembler, tokenizer } from './tokens';

/** The sixteen digits are written out, so that the search can leap over text without any. */
const LONG_INTEGER = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d(?<=(?:^|[:,[\s])-?\d{16})/;
const WHOLE_LONG_INTEGER = /(?<=^|[:,[\s])-?[1-9]\d{15,}(?![\d.eE]|\s*:)/g;
const TOKEN_PIECE_CHARS = 16 * 1024;

export interface Parsed<T = unknown> {
	value: T;
	/** Text from which JSON.parse gives this very value, if there is such text at hand. */
	json?: string;
}

/** Whether it is nested too deep, or has a number that was too large to read. */
function isUnfit(value: unknown, levels: number): boolean {
	if (typeof value === 'number') return !Number.isFinite(value);
	if (typeof value !== 'object' || value === null) return false;
	if (levels === 0) return true;
	if (Array.isArray(value)) {
		for (const entry of value) if (isUnfit(entry, levels - 1)) return true;
	} else {
		for (const key in value)
			if (isUnfit((value as Record<string, unknown>)[key], levels - 1)) return true;
	}
	return false;
}

/** The fast lane. It gives nothing for text that it cannot parse, which may be valid all the same. */
export function parseQuickly(text: string): Parsed | undefined {
	// JSON.parse would round long integers, so they are put in quotes. Quotes that land inside a
	// string end it just before a digit, and that cannot parse.
	const json = LONG_INTEGER.test(text)
		? text.replace(WHOLE_LONG_INTEGER, (digits) => (isInexact(digits) ? `"${digits}"` : digits))
		: text;
	try {
		const value: unknown = JSON.parse(json);
		return isUnfit(value, LIMITS.jsonDepth) ? undefined : { value, json };
	} catch {
		return undefined;
	}
}

/** stream-json is the reader of record: only it decides that text is not valid. */
function parseExactly(text: string): Parsed {
	const tokenize = tokenizer();
	const assembler = new ExactAssembler();
	for (let at = 0; at < text.length; at += TOKEN_PIECE_CHARS) {
		for (const token of tokenize(text.slice(at, at + TOKEN_PIECE_CHARS))) assembler.take(token);
	}
	for (const token of tokenize()) assembler.take(token);
	return { value: assembler.current };
}

export function parseValue(text: string, fastLane: boolean): Parsed {
	return (fastLane && parseQuickly(text)) || parseExactly(text);
}
