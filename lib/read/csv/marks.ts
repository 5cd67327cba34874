// Finds the characters that give delimited text its shape. Looking characters up in pairs, and
// keeping the answers as bits, takes half as long as a search for each one.
import type { Syntax } from './indexed';

const BLOCK_CHARS = 32;
const WINDOW_CHARS = 128 * 1024;
const MOST_TABLES = 32;

/** The low byte of each character in the part of the text at hand. */
const bytes = Buffer.alloc(WINDOW_CHARS);
const words = new DataView(bytes.buffer);
const found = new Int32Array(WINDOW_CHARS + BLOCK_CHARS);
const tables = new Map<string, Uint8Array>();

/** For each pair of bytes, two bits that tell which of them is one of the signs. */
function tableOf(signs: string): Uint8Array {
	let table = tables.get(signs);
	if (table) return table;
	if (tables.size === MOST_TABLES) tables.clear();
	tables.set(signs, (table = new Uint8Array(1 << 16)));
	for (const sign of Buffer.from(signs, 'latin1')) {
		for (let other = 0; other < 256; other++) {
			table[sign | (other << 8)] |= 1;
			table[other | (sign << 8)] |= 2;
		}
	}
	return table;
}

function fourBits(table: Uint8Array, at: number): number {
	const word = words.getInt32(at, true);
	return table[word & 0xffff] | (table[word >>> 16] << 2);
}

/** As a loop, this takes twice as long. */
function blockBits(table: Uint8Array, at: number): number {
	return (
		fourBits(table, at) |
		(fourBits(table, at + 4) << 4) |
		(fourBits(table, at + 8) << 8) |
		(fourBits(table, at + 12) << 12) |
		(fourBits(table, at + 16) << 16) |
		(fourBits(table, at + 20) << 20) |
		(fourBits(table, at + 24) << 24) |
		(fourBits(table, at + 28) << 28)
	);
}

/**
 * The position of each delimiter, quote, CR and LF in ascending order, and then the length of the
 * text. Characters that share their low byte with one of those are among them.
 */
export function marksIn(text: string, { delimiter, quote }: Syntax): Int32Array {
	const table = tableOf(`\r\n${delimiter}${quote}`);
	const marks = text.length <= WINDOW_CHARS ? found : new Int32Array(text.length + BLOCK_CHARS);
	let count = 0;
	for (let start = 0; start < text.length; start += WINDOW_CHARS) {
		const length = bytes.write(text.slice(start, start + WINDOW_CHARS), 'latin1');
		for (let at = 0; at < length; at += BLOCK_CHARS) {
			for (let bits = blockBits(table, at); bits !== 0; bits &= (bits - 1) | 0)
				marks[count++] = start + at + 31 - Math.clz32(bits & (~bits + 1));
		}
	}
	// The last block also covers what an earlier text left behind.
	while (count > 0 && marks[count - 1] >= text.length) count--;
	marks[count++] = text.length;
	return marks.slice(0, count);
}
