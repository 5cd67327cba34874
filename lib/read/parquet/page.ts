import type { Encoding, PageHeader, SchemaElement } from 'hyparquet';
import { runLengths, valuesOf, type Reserve, type Values } from './encodings';
import { damagedParquet, unsupported, unsupportedEncoding } from './refusals';
import type { Convert } from './values';

/** A column as it is stored: one of the schema's leaves. */
export interface Column {
	/** Its place among the chunks of a row group. */
	index: number;
	element: SchemaElement;
	/** The number of optional or repeated fields on its path. */
	definition: number;
	/** The number of repeated fields on its path. */
	repetition: number;
	convert: Convert;
}

/** Decompresses a part of a page to the size that the page states. */
export type Unpack = (packed: Buffer, size: number) => Buffer;

type Levels = Uint8Array | Uint32Array;

/** A page has an entry for each value, null and empty list. */
export interface Page {
	entries: number;
	/** How many fields on the entry's path are present. Empty if all must be. */
	definitions: Levels;
	/** The depth of the list that the entry continues, or 0 for a new row. Empty without lists. */
	repetitions: Levels;
	values: Values<unknown>;
}

/** Up to this size, converting each word once is worth the memory. */
const SMALL_DICTIONARY_BYTES = 32 * 1024;

export function countOf(levels: Levels, level: number, start = 0, end = levels.length): number {
	let count = 0;
	for (let i = start; i < end; i++) if (levels[i] === level) count++;
	return count;
}

export function dictionaryOf(
	header: PageHeader,
	packed: Buffer,
	unpack: Unpack,
	{ element, convert }: Column,
	reserve: Reserve,
): Values<unknown> {
	const count = header.dictionary_page_header?.num_values ?? 0;
	const bytes = unpack(packed, header.uncompressed_page_size);
	const stored = valuesOf(bytes, count, 'PLAIN', element, reserve);
	let wordAt: Values<unknown> = (i) => convert(stored(i));
	if (bytes.length <= SMALL_DICTIONARY_BYTES) {
		reserve(32 * count);
		const words = Array.from({ length: count }, (_, i) => wordAt(i));
		wordAt = (i) => words[i];
	}
	return (i) => {
		if (i >= count) throw damagedParquet();
		return wordAt(i);
	};
}

interface Sections {
	entries: number;
	encoding: Encoding;
	repetitions: Buffer;
	definitions: Buffer;
	values: Buffer;
}

/** The two versions of a data page hold the same sections, but the second packs only the values. */
function sectionsOf(header: PageHeader, packed: Buffer, unpack: Unpack, column: Column): Sections {
	const { data_page_header: first, data_page_header_v2: second } = header;
	let rest = second ? packed : unpack(packed, header.uncompressed_page_size);
	function take(length: number): Buffer {
		const section = rest.subarray(0, length);
		rest = rest.subarray(length);
		return section;
	}
	if (second) {
		const repetitions = take(second.repetition_levels_byte_length);
		const definitions = take(second.definition_levels_byte_length);
		const size = header.uncompressed_page_size - repetitions.length - definitions.length;
		const values = second.is_compressed ? unpack(rest, size) : rest;
		const { num_values: entries, encoding } = second;
		return { entries, encoding, repetitions, definitions, values };
	}
	if (!first) throw unsupported(`a page of the type ${header.type ?? 'unknown'}`);
	function levels(highest: number, encoding: Encoding): Buffer {
		if (highest > 0 && encoding !== 'RLE') throw unsupportedEncoding(encoding);
		return take(highest > 0 ? take(4).readUInt32LE() : 0);
	}
	const repetitions = levels(column.repetition, first.repetition_level_encoding);
	const definitions = levels(column.definition, first.definition_level_encoding);
	const { num_values: entries, encoding } = first;
	return { entries, encoding, repetitions, definitions, values: rest };
}

export function pageOf(
	header: PageHeader,
	packed: Buffer,
	unpack: Unpack,
	column: Column,
	dictionary: Values<unknown>,
	reserve: Reserve,
): Page {
	const sections = sectionsOf(header, packed, unpack, column);
	const { entries, encoding, values: bytes } = sections;
	if (!(entries >= 0)) throw damagedParquet();
	const levels = (section: Buffer, highest: number): Levels =>
		runLengths(section, 32 - Math.clz32(highest), highest > 0 ? entries : 0, reserve);
	const repetitions = levels(sections.repetitions, column.repetition);
	const definitions = levels(sections.definitions, column.definition);
	const count = column.definition > 0 ? countOf(definitions, column.definition) : entries;
	const page = { entries, definitions, repetitions };
	if (count === 0) return { ...page, values: noValues };
	if (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY') {
		const positions = runLengths(bytes.subarray(1), bytes.readUInt8(), count, reserve);
		return { ...page, values: (i) => dictionary(positions[i]) };
	}
	const stored = valuesOf(bytes, count, encoding, column.element, reserve);
	const { convert } = column;
	return { ...page, values: (i) => convert(stored(i)) };
}

export function noValues(): never {
	throw damagedParquet();
}
