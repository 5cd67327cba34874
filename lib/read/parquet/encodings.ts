// hyparquet turns a whole page into JavaScript values at once, which can take thousands of times
// the page's size. Here a page stays packed, and a value is made when its row is.
import type { Encoding, SchemaElement } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { damagedParquet, unsupportedEncoding } from './refusals';

/** A value before its logical type is applied. */
export type Stored = boolean | number | bigint | Buffer;

/** Gives a page's values by position. Only plain ones may be asked for out of order, but any may be left out. */
export type Values<T = Stored> = (index: number) => T;

export interface Reader {
	view: DataView;
	offset: number;
}

/** Is told of memory before it is taken, and throws if that is too much. */
export type Reserve = (bytes: number) => void;

const WIDTHS: Record<string, number> = { INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8 };

export function readerOf(bytes: Buffer, offset = 0): Reader {
	return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset };
}

function cut(bytes: Buffer, start: number, end: number): Buffer {
	if (start < 0 || end < start || end > bytes.length) throw damagedParquet();
	return bytes.subarray(start, end);
}

/** Reads the run-length encoding that levels, booleans and dictionary positions share. */
export function runLengths(
	bytes: Buffer,
	bitWidth: number,
	count: number,
	reserve: Reserve,
): Uint8Array | Uint32Array {
	const List = bitWidth <= 8 ? Uint8Array : Uint32Array;
	reserve(count * List.BYTES_PER_ELEMENT);
	const numbers = new List(count);
	if (bitWidth > 0) readRleBitPackedHybrid(readerOf(bytes), bitWidth, numbers, bytes.length);
	return numbers;
}

function plainByteArrays(bytes: Buffer, count: number, reserve: Reserve): Values {
	reserve(4 * count);
	const starts = new Uint32Array(count + 1);
	const { view } = readerOf(bytes);
	for (let i = 0, at = 0; i < count; i++) starts[i + 1] = at += 4 + view.getUint32(at, true);
	return (i) => cut(bytes, starts[i] + 4, starts[i + 1]);
}

function plain(bytes: Buffer, count: number, element: SchemaElement, reserve: Reserve): Values {
	const { view } = readerOf(bytes);
	switch (element.type) {
		case 'BOOLEAN':
			return (i) => ((view.getUint8(i >> 3) >> (i & 7)) & 1) === 1;
		case 'INT32':
			return (i) => view.getInt32(4 * i, true);
		case 'INT64':
			return (i) => {
				const near = view.getInt32(8 * i + 4, true) * 2 ** 32 + view.getUint32(8 * i, true);
				return Number.isSafeInteger(near) ? near : view.getBigInt64(8 * i, true);
			};
		case 'FLOAT':
			return (i) => view.getFloat32(4 * i, true);
		case 'DOUBLE':
			return (i) => view.getFloat64(8 * i, true);
		case 'BYTE_ARRAY':
			return plainByteArrays(bytes, count, reserve);
		default: {
			const width = element.type === 'INT96' ? 12 : (element.type_length ?? 0);
			return (i) => cut(bytes, width * i, width * (i + 1));
		}
	}
}

function deltas(reader: Reader, count: number, reserve: Reserve): Int32Array {
	reserve(4 * count);
	const numbers = new Int32Array(count);
	deltaBinaryUnpack(reader, count, numbers);
	return numbers;
}

function deltaLengths(
	bytes: Buffer,
	reader: Reader,
	count: number,
	reserve: Reserve,
): Values<Buffer> {
	const lengths = deltas(reader, count, reserve);
	let next = 0;
	return (i) => {
		while (next < i) reader.offset += lengths[next++];
		return cut(bytes, reader.offset, (reader.offset += lengths[next++]));
	};
}

/** Each value starts with a part of the one before it. */
function deltaPrefixes(bytes: Buffer, count: number, reserve: Reserve): Values {
	const reader = readerOf(bytes);
	const shared = deltas(reader, count, reserve);
	const suffixes = deltaLengths(bytes, reader, count, reserve);
	let [last, next] = [Buffer.alloc(0), 0];
	return (i) => {
		for (; next <= i; next++) last = Buffer.concat([cut(last, 0, shared[next]), suffixes(next)]);
		return last;
	};
}

/** The page holds the first byte of every value, then the second, and so on. */
function joinStreams(bytes: Buffer, count: number, width: number): Buffer {
	if (bytes.length < count * width) throw damagedParquet();
	const joined = Buffer.alloc(count * width);
	for (let byte = 0; byte < width; byte++)
		for (let i = 0; i < count; i++) joined[i * width + byte] = bytes[byte * count + i];
	return joined;
}

export function valuesOf(
	bytes: Buffer,
	count: number,
	encoding: Encoding,
	element: SchemaElement,
	reserve: Reserve,
): Values {
	switch (encoding) {
		case 'PLAIN':
			return plain(bytes, count, element, reserve);
		case 'RLE': {
			const flags = runLengths(bytes.subarray(4), 1, count, reserve);
			return (i) => flags[i] === 1;
		}
		case 'DELTA_BINARY_PACKED': {
			const List = element.type === 'INT32' ? Int32Array : BigInt64Array;
			reserve(count * List.BYTES_PER_ELEMENT);
			const numbers = new List(count);
			deltaBinaryUnpack(readerOf(bytes), count, numbers);
			return (i) => numbers[i];
		}
		case 'DELTA_LENGTH_BYTE_ARRAY':
			return deltaLengths(bytes, readerOf(bytes), count, reserve);
		case 'DELTA_BYTE_ARRAY':
			return deltaPrefixes(bytes, count, reserve);
		case 'BYTE_STREAM_SPLIT': {
			const width = WIDTHS[element.type ?? ''] ?? element.type_length;
			return plain(joinStreams(bytes, count, width), count, element, reserve);
		}
		case 'ALP': {
			reserve(8 * count);
			const numbers = alpDecode(readerOf(bytes), count, element.type ?? 'DOUBLE');
			return (i) => numbers[i];
		}
		default:
			throw unsupportedEncoding(encoding);
	}
}
