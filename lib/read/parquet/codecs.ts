import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { ZstdDecoder } from '@tootallnate/zstd-wasm';
import { snappyUncompress, type CompressionCodec, type Compressors } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { compressors, decompressLz4, decompressLz4Raw } from 'hyparquet-compressors';
import { asBuffer } from '../../files/bytes';
import { MIB } from '../../limits';
import { zstandardDecoder } from '../archives/zstandard';
import { readerOf } from './encodings';
import { damagedParquet, unsupported } from './refusals';

function snappy(packed: Uint8Array, size: number): Uint8Array {
	// A shorter page would be filled up with what the decoder read before, which may be another file.
	if (readVarInt(readerOf(asBuffer(packed))) !== size) throw damagedParquet();
	// The WebAssembly decoder is faster, but it never gives its memory back.
	if (size <= 4 * MIB && compressors.SNAPPY) return compressors.SNAPPY(packed, size);
	const page = new Uint8Array(size);
	snappyUncompress(packed, page);
	return page;
}

/** The decoder fills up a short page with zeros. Only a whole one overflows a byte less of room. */
function lz4(decode: typeof decompressLz4, packed: Uint8Array, size: number): Uint8Array {
	try {
		decode(packed, size - 1);
	} catch {
		return decode(packed, size);
	}
	throw damagedParquet();
}

function zstandard(decoder: ZstdDecoder, packed: Uint8Array, size: number): Uint8Array {
	const page = new Uint8Array(size);
	let length = 0;
	decoder.push(packed, (piece) => {
		page.set(piece, length);
		length += piece.length;
	});
	return page.subarray(0, length);
}

export type Decompress = (packed: Buffer, size: number, codec: CompressionCodec) => Buffer;

/** For the pages of one file, which name these codecs. */
export async function decompressorFor(used: CompressionCodec[]): Promise<Decompress> {
	const decoder = used.includes('ZSTD') ? await zstandardDecoder() : undefined;
	// None of these may produce more than the size that the page states.
	const codecs: Compressors = {
		UNCOMPRESSED: (packed) => packed,
		SNAPPY: snappy,
		GZIP: (packed, size) => gunzipSync(packed, { maxOutputLength: size }),
		BROTLI: (packed, size) => brotliDecompressSync(packed, { maxOutputLength: size }),
		LZ4: (packed, size) => lz4(decompressLz4, packed, size),
		LZ4_RAW: (packed, size) => lz4(decompressLz4Raw, packed, size),
		ZSTD: decoder && ((packed, size) => zstandard(decoder, packed, size)),
	};
	return (packed, size, codec) => {
		const unpack = codecs[codec];
		if (!unpack) throw unsupported(`${codec ?? 'an unknown'} compression`);
		if (size === 0) return Buffer.alloc(0);
		const page = unpack(packed, size);
		if (page.length !== size) throw damagedParquet();
		return asBuffer(page);
	};
}
