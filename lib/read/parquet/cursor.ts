import type { ColumnChunk } from 'hyparquet';
import { ChunkReader, describeChunk } from './chunk';
import type { Decompress } from './codecs';
import type { Values } from './encodings';
import type { ReadBytes } from './footer';
import type { Memory } from './memory';
import {
	countOf,
	dictionaryOf,
	noValues,
	pageOf,
	type Column,
	type Page,
	type Unpack,
} from './page';
import { damagedParquet } from './refusals';

type HeldPage = Page & { bytes: number };

const NO_PAGE: HeldPage = {
	entries: 0,
	definitions: new Uint8Array(),
	repetitions: new Uint8Array(),
	values: noValues,
	bytes: 0,
};

/** What any value adds to its row, besides its text. */
const VALUE_SIZE = 8;

/** A position in one column of a row group. It holds only the pages that the next row needs. */
export class Cursor {
	/** The rows that start in the pages read so far. */
	private startedRows = 0;
	private unreadEntries: number;
	private readonly chunk: ChunkReader;
	private readonly unpack: Unpack;
	private dictionary: Values<unknown> = noValues;
	private page = NO_PAGE;
	private readonly laterPages: HeldPage[] = [];
	private entry = 0;
	private value = 0;

	constructor(
		private readonly column: Column,
		chunk: ColumnChunk,
		read: ReadBytes,
		decompress: Decompress,
		private readonly memory: Memory,
	) {
		const facts = describeChunk(chunk);
		this.chunk = new ChunkReader(read, facts);
		this.unpack = (packed, size) => decompress(packed, size, facts.codec);
		this.unreadEntries = Number(facts.num_values);
	}

	/** The rows before this one can be taken without reading. A list may go on in the next page. */
	get readyRows(): number {
		return this.startedRows - (this.column.repetition > 0 && this.unreadEntries > 0 ? 1 : 0);
	}

	get definition(): number {
		return this.page.definitions[this.entry];
	}

	get repetition(): number {
		return this.page.repetitions[this.entry] ?? 0;
	}

	/** Gives the bytes that the page unpacked to. */
	async readPage(): Promise<number> {
		const { column, unpack } = this;
		let bytes = 0;
		const reserve = (more: number): void => {
			bytes += more;
			this.memory.reserve(more);
		};
		const { header, packed } = await this.chunk.nextPage(reserve);
		if (header.type === 'DICTIONARY_PAGE') {
			this.dictionary = dictionaryOf(header, packed, unpack, column, reserve);
		} else if (header.type !== 'INDEX_PAGE') {
			const page = { ...pageOf(header, packed, unpack, column, this.dictionary, reserve), bytes };
			this.unreadEntries -= page.entries;
			this.startedRows += column.repetition > 0 ? countOf(page.repetitions, 0) : page.entries;
			if (page.entries > 0) this.laterPages.push(page);
			if (this.page === NO_PAGE) this.turnPage();
		}
		return header.uncompressed_page_size;
	}

	take(): unknown {
		const value = this.page.values(this.value++);
		if (typeof value === 'string' || value instanceof Uint8Array)
			this.memory.addToRow(value.length);
		this.skip();
		return value;
	}

	/** Passes an entry that has no value. */
	skip(): void {
		this.memory.addToRow(VALUE_SIZE);
		if (++this.entry === this.page.entries) this.turnPage();
	}

	/** Passes whole rows, and makes none of their values. */
	skipRows(rows: number): void {
		const { definition, repetition } = this.column;
		for (let left = rows; left > 0 || this.repetition > 0;) {
			const { entries, definitions, repetitions } = this.page;
			if (entries === 0) throw damagedParquet();
			const start = this.entry;
			let end = start;
			if (repetition === 0) left -= (end = Math.min(entries, start + left)) - start;
			else
				for (; end < entries && (left > 0 || repetitions[end] > 0); end++)
					if (repetitions[end] === 0) left--;
			this.value += definition > 0 ? countOf(definitions, definition, start, end) : end - start;
			if ((this.entry = end) === entries) this.turnPage();
		}
	}

	private turnPage(): void {
		this.memory.release(this.page.bytes);
		this.page = this.laterPages.shift() ?? NO_PAGE;
		this.entry = this.value = 0;
	}
}
