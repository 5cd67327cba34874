import { LIMITS } from '../../limits';
import { isInexact } from '../reading';
import { ExactAssembler, JsonFault, tokenizer } from './tokens';

/** Written out, so that the search can leap over text without digits. */
const LONG_INTEGER = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d(?<=(?:^|[:,[\s])-?\d{16})/;

const WHOLE_LONG_INTEGER = /(?<=^|[:,[\s])-?[1-9]\d{15,}(?![\d.eE]|\s*:)/g;

/** Whether JSON.parse might round a number in this text. */
export function mayLosePrecision(text: string): boolean {
	return LONG_INTEGER.test(text);
}

function isDeeperThan(value: object, levels: number): boolean {
	if (levels === 0) return true;
	const isDeep = (child: unknown): boolean =>
		typeof child === 'object' && child !== null && isDeeperThan(child, levels - 1);
	if (Array.isArray(value)) return value.some(isDeep);
	for (const key in value) if (isDeep((value as Record<string, unknown>)[key])) return true;
	return false;
}

/** The fast lane, for text that `mayLosePrecision` has passed. */
export function parseQuickly(text: string): unknown {
	let value: unknown;
	try {
		value = JSON.parse(text);
	} catch {
		throw new JsonFault();
	}
	const mayBeDeep =
		text.length > 2 * LIMITS.jsonDepth && typeof value === 'object' && value !== null;
	if (mayBeDeep && isDeeperThan(value as object, LIMITS.jsonDepth)) throw new JsonFault(true);
	return value;
}

const TOKEN_PIECE_CHARS = 16 * 1024;

export function parseExactly(text: string): unknown {
	const tokenize = tokenizer();
	const assembler = new ExactAssembler();
	for (let at = 0; at < text.length; at += TOKEN_PIECE_CHARS) {
		for (const token of tokenize(text.slice(at, at + TOKEN_PIECE_CHARS))) assembler.take(token);
	}
	for (const token of tokenize()) assembler.take(token);
	return assembler.current;
}

export function parseValue(text: string, fastLane: boolean): unknown {
	if (!fastLane) return parseExactly(text);
	if (!mayLosePrecision(text)) return parseQuickly(text);
	try {
		// Quotes put inside a string end it just before a digit, which cannot parse.
		return parseQuickly(
			text.replace(WHOLE_LONG_INTEGER, (digits) => (isInexact(digits) ? `"${digits}"` : digits)),
		);
	} catch {
		return parseExactly(text);
	}
}

/** A text of empty objects takes this much room once parsed. */
export const HEAP_BYTES_PER_CHAR = 24;
