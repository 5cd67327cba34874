import { TextDecoder, getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { FileError } from '../errors';
import { lookAhead } from '../files/bytes';
import type { Bytes } from '../files/file';
import { LIMITS } from '../limits';
import { formatNumber, quote } from '../wording';

export type Text = AsyncIterable<string>;

/** Pieces of this size parse in a few milliseconds. */
export const PIECE_CHARS = 64 * 1024;

/** What an XML declaration states. One that can be read as ASCII is not in UTF-16, whatever it says. */
function declaredEncoding(head: Buffer): string | undefined {
	const start = head.toString('latin1', 0, 200);
	if (start.startsWith('<\0?\0')) return 'utf-16le';
	if (start.startsWith('\0<\0?')) return 'utf-16be';
	const name = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)/.exec(start)?.[1];
	if (!name) return undefined;
	const encoding = normalizeEncoding(name);
	if (encoding && encoding !== 'replacement')
		return encoding.startsWith('utf-16') ? 'utf-8' : encoding;
	throw new FileError(
		`The XML declares the encoding ${quote(name)}, which is not supported`,
		"Have it exported as UTF-8, or set 'Encoding' to one that fits it.",
	);
}

export function encodingOf(chosen: string | undefined, head: Buffer, contentType = ''): string {
	if (chosen && !normalizeEncoding(chosen)) {
		throw new FileError(
			`'Encoding' is set to ${quote(chosen)}, which is not known`,
			'Use a name such as utf-8, windows-1252, utf-16le or shift_jis.',
		);
	}
	const charset = /;\s*charset="?([\w:.-]+)/i.exec(contentType)?.[1] ?? '';
	return (
		normalizeEncoding(chosen ?? '') ??
		getBOMEncoding(head) ??
		declaredEncoding(head) ??
		normalizeEncoding(charset) ??
		'utf-8'
	);
}

export async function* decode(bytes: Bytes, encoding: string): Text {
	const decoder = new TextDecoder(encoding, { fatal: true });
	let line = 1;
	const strictly = (piece?: Uint8Array): string => {
		try {
			return decoder.decode(piece, { stream: piece !== undefined });
		} catch {
			// The piece's first characters may be the rest of one that the last piece began.
			const lenient = new TextDecoder(encoding)
				.decode(piece)
				.replace(/^\ufffd{1,3}(?=[^]*\ufffd)/, '');
			line += countLineEnds(lenient.slice(0, lenient.indexOf('\ufffd') + 1));
			throw new FileError(
				`Line ${formatNumber(line)} holds bytes that are not ${encoding.toUpperCase()} text`,
				"Set 'Encoding' to the one the file was saved in, which depends on its language: windows-1252 for Western Europe, windows-1250 for Central Europe, windows-1251 for Cyrillic, shift_jis for Japanese, gb18030 or big5 for Chinese, euc-kr for Korean. Then check the text, since a wrong one can garble it unnoticed.",
			);
		}
	};
	let heldReturn = '';
	for await (const chunk of bytes) {
		for (let at = 0; at < chunk.length; at += PIECE_CHARS) {
			let text = heldReturn + strictly(chunk.subarray(at, at + PIECE_CHARS));
			// No piece ends between CR and LF, so that each can be split into lines alone.
			heldReturn = text.endsWith('\r') ? '\r' : '';
			if (heldReturn) text = text.slice(0, -1);
			line += countLineEnds(text);
			if (text) yield text;
		}
	}
	const rest = heldReturn + strictly();
	if (rest) yield rest;
}

/** LF, CRLF and a lone CR each end a line. */
export function countLineEnds(text: string): number {
	let found = 0;
	for (let at = -1; (at = text.indexOf('\n', at + 1)) >= 0;) found++;
	for (let at = -1; (at = text.indexOf('\r', at + 1)) >= 0;) if (text[at + 1] !== '\n') found++;
	return found;
}

const SAMPLE_LINES = 150;

/** The start as text, cut at the same place however it arrived. The reader finds bytes that are not text. */
export async function sampleBytes(
	bytes: Bytes,
	encoding: string,
): Promise<{ sample: string; isAll: boolean; bytes: Bytes }> {
	const decoder = new TextDecoder(encoding);
	let start = '';
	let lines = 0;
	const isEnough = (): boolean => start.length >= PIECE_CHARS || lines >= SAMPLE_LINES;
	const { all } = await lookAhead(bytes, (chunk) => {
		const piece = decoder.decode(chunk.subarray(0, 4 * PIECE_CHARS), { stream: true });
		start += piece;
		lines += countLineEnds(piece);
		return isEnough();
	});
	const sample = start.slice(0, Math.min(PIECE_CHARS, afterLines(start, SAMPLE_LINES)));
	return { sample, isAll: !isEnough(), bytes: all };
}

/** The position after the first `lines` line ends, or the end of the text. */
function afterLines(text: string, lines: number): number {
	const lineEnd = /\r\n?|\n/g;
	for (let seen = 0; seen < lines; seen++) if (!lineEnd.test(text)) return text.length;
	return lineEnd.lastIndex;
}

export async function* withoutLines(text: Text, lines: number): Text {
	let left = lines;
	for await (const piece of text) {
		const rest = piece.slice(afterLines(piece, left));
		if (left > 0) left = Math.max(0, left - countLineEnds(piece));
		if (rest) yield rest;
	}
}

export function recordTooLarge(line: number, advice: string): FileError {
	return new FileError(
		`The record that starts at line ${formatNumber(line)} is longer than ${formatNumber(LIMITS.recordChars)} characters`,
		advice,
	);
}

/** A parser that is handed all text it has not yet taken. */
export interface Consumer<T> {
	/** Yields what it can make of `text`, and returns the rest. With `isLast` there is no rest. */
	consume(text: string, isLast: boolean): Generator<T, string>;
	tooLarge(): FileError;
}

/** Feeds a consumer. An unfinished record is offered again only once its text has doubled, which keeps the time linear. */
export async function* consumed<T>(text: Text, consumer: Consumer<T>): AsyncIterable<T> {
	let pending: string[] = [];
	let [length, due] = [0, 0];
	for await (const piece of text) {
		pending.push(piece);
		if ((length += piece.length) < due) continue;
		// Joining gives a flat string, whose characters are quicker to reach than those of a sum.
		const rest = yield* consumer.consume(pending.join(''), false);
		[pending, length] = [[rest], rest.length];
		if (length > LIMITS.recordChars) throw consumer.tooLarge();
		due = Math.min(2 * length, LIMITS.recordChars + 1);
	}
	yield* consumer.consume(pending.join(''), true);
}
