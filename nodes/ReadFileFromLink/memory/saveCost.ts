import type { INodeExecutionData } from 'n8n-workflow';

/*
 * n8n saves a run with flatted, which numbers every object and every distinct string in a Map,
 * writes each out, and joins the lot: the text is held twice. The bytes per entry are fitted to a real
 * n8n, so that the guard stops about where the built-in nodes die. test/n8n/memory.test.ts checks it.
 */
const BYTES_PER_ENTRY = 44;
/** A Map has a power of two of these. */
const BYTES_PER_SLOT = 28;
const CHARS_PER_REFERENCE = 10;
const CHARS_PER_ITEM = 45;

const VALUES_PER_STEP = 20_000;
const SEEN_BITS = 2 ** 26;
const BEYOND_LATIN_1 = /[^\0-\xff]/;

/** An upper bound for rows like this one, at no cost worth measuring. */
export function roughSaveCost(row: object): number {
	const text = JSON.stringify(row);
	const perEntry = BYTES_PER_ENTRY + 2 * BYTES_PER_SLOT;
	return 4 * perEntry + 4 * text.length + (perEntry + 40) * (text.split(/[,[{]/).length - 1);
}

/** The heap that saving a list of items will take, counted value by value. */
export class SaveCost {
	private entries = 0;
	private chars = 0;
	/** The characters of texts that go beyond Latin-1, which take two bytes each. */
	private wideChars = 0;
	private hasWideKeys = false;
	private isFirstRow = true;
	private values = 0;
	/** One bit per hash of a string. A set of the strings would cost what it is meant to foresee. */
	private readonly seen = new Uint8Array(SEEN_BITS / 8);
	private lastShared?: unknown;

	get bytes(): number {
		const { entries, chars } = this;
		const wideChars = this.hasWideKeys ? chars : this.wideChars;
		const pieces = chars + wideChars;
		const joined = wideChars > 0 ? 2 * chars : chars;
		const slots = 2 ** Math.ceil(Math.log2(entries));
		return entries * BYTES_PER_ENTRY + slots * BYTES_PER_SLOT + pieces + joined;
	}

	/** Counts as many items from `start` as take a few milliseconds, and gives their number. */
	add(items: INodeExecutionData[], start: number): number {
		let next = start;
		for (this.values = 0; next < items.length && this.values < VALUES_PER_STEP; next++) {
			this.isFirstRow = next === 0;
			this.entries++;
			this.chars += CHARS_PER_ITEM;
			this.addValue(items[next].json);
		}
		return next - start;
	}

	private addValue(value: unknown): void {
		this.values++;
		this.chars += CHARS_PER_REFERENCE;
		if (typeof value === 'string') return this.addString(value);
		// Kept fields are one object that all rows share.
		if (typeof value !== 'object' || value === null || value === this.lastShared) return;
		this.entries++;
		const isList = Array.isArray(value);
		let lastChild: unknown;
		for (const key in value) {
			if (!isList) this.chars += key.length + 3;
			if (this.isFirstRow && BEYOND_LATIN_1.test(key)) this.hasWideKeys = true;
			this.addValue((lastChild = (value as Record<string, unknown>)[key]));
		}
		if (this.isFirstRow) this.lastShared = lastChild;
	}

	private addString(text: string): void {
		let [hash, allCodes, escapes] = [0x811c9dc5, 0, 0];
		for (let i = 0; i < text.length; i++) {
			const code = text.charCodeAt(i);
			hash = Math.imul(hash ^ code, 0x01000193);
			allCodes |= code;
			if (code < 0x20 || code === 0x22 || code === 0x5c) escapes++;
		}
		const bit = ((hash ^ (hash >>> 15)) >>> 0) % SEEN_BITS;
		if (this.seen[bit >> 3] & (1 << (bit & 7))) return;
		this.seen[bit >> 3] |= 1 << (bit & 7);
		this.entries++;
		this.chars += text.length + escapes + 3;
		if (allCodes > 0xff) this.wideChars += text.length;
	}
}
