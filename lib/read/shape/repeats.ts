// Equal cells become one string in n8n, whose collector takes longer over rows than building them does.
import { REPEAT } from '../packedRows';

/** Longer cells seldom repeat, and V8 shares single characters anyway. */
const [SHORTEST, LONGEST] = [2, 32];
/** After so many cells that are no repeat, a column is taken to have none. */
const MOST_NEW_IN_A_ROW = 48;
const HASH_BITS = 10;
const MOST_CHARS = 256 * 1024;

/** For each hash, the slot of the last cell that had it. */
const lastWith = new Int32Array(1 << HASH_BITS);
/** The start of the text, in a form that is quicker to read. */
const codes = new Uint16Array(MOST_CHARS);
const codeBytes = Buffer.from(codes.buffer);

/** It looks at four characters only, since most cells are no repeat. */
function hashOf(start: number, end: number): number {
	const sample =
		codes[start] ^
		(codes[((start + end) >> 1) - 1] << 7) ^
		(codes[end - 2] << 14) ^
		(codes[end - 1] << 21) ^
		((end - start) << 27);
	return Math.imul(sample, 0x9e3779b1) >>> (32 - HASH_BITS);
}

function areEqual(a: number, b: number, length: number): boolean {
	for (let i = 0; i < length; i++) if (codes[a + i] !== codes[b + i]) return false;
	return true;
}

/** `first` is the slot of the column's top cell, and `stride` leads to the cell below. */
function markColumn(slots: Int32Array, first: number, stride: number): void {
	let newInARow = 0;
	for (let at = first; at < slots.length && newInARow < MOST_NEW_IN_A_ROW; at += stride) {
		const start = slots[at];
		const end = slots[at + 1];
		const length = end - start;
		if (start < 0 || length < SHORTEST || length > LONGEST || end > MOST_CHARS) continue;
		const hash = hashOf(start, end);
		const last = lastWith[hash];
		const isCandidate = last >= 0 && last < at && slots[last + 1] - slots[last] === length;
		if (isCandidate && areEqual(start, slots[last], length)) {
			slots[at] = REPEAT;
			slots[at + 1] = last >> 1;
			newInARow = 0;
		} else {
			lastWith[hash] = at;
			newInARow++;
		}
	}
}

/** Rewrites the slots of most short cells that equal an earlier one. */
export function markRepeats(text: string, slots: Int32Array, columns: number): void {
	codeBytes.write(text, 'utf16le');
	lastWith.fill(-1);
	for (let column = 0; column < columns; column++) markColumn(slots, 2 * column, 2 * columns);
}
