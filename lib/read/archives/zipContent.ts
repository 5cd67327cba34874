import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import {
	configure,
	ERR_INVALID_PASSWORD,
	ERR_UNSUPPORTED_ENCRYPTION,
	type FileEntry,
	type Reader,
} from '@zip.js/zip.js';
import { FileError } from '../../errors';
import { asBuffer, explained, through } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { damaged, unreadable } from '../refusals';

const [STORED, DEFLATE, DEFLATE64] = [0, 8, 9];
const OTHER_METHODS: Record<number, string> = {
	12: 'bzip2',
	14: 'LZMA',
	93: 'Zstandard',
	95: 'xz',
	98: 'PPMd',
};
const LOCAL_HEADER = { signature: 0x04034b50, bytes: 30, nameLengthAt: 26, extraLengthAt: 28 };
const CHUNK_BYTES = 256 * 1024;

// zip.js would let members wait for a free worker, and a paused read never frees its own. It also
// unpacks a whole chunk at once, which Deflate64 can make 20,000 times as large.
configure({ useWebWorkers: false, maxWorkers: Number.MAX_SAFE_INTEGER, chunkSize: 4096 });

export function damagedZip(): FileError {
	return damaged('ZIP archive');
}

export function strongEncryption(): FileError {
	return unreadable('a ZIP archive with PKWARE strong encryption', 'Have it locked with AES.');
}

function passwordFault(message: string): FileError {
	return new FileError(
		message,
		"Turn on 'Archive Has a Password', and put the right one in the 'Archive Password' credential.",
	);
}

async function* bytesBetween(reader: Reader<unknown>, start: number, end: number): Bytes {
	for (let at = start; at < end; at += CHUNK_BYTES)
		yield await reader.readUint8Array(at, Math.min(CHUNK_BYTES, end - at));
}

async function* unpacked(entry: FileEntry, packed: Bytes): Bytes {
	const { compressedSize, uncompressedSize } = entry;
	if (entry.compressionMethod === STORED || compressedSize === 0) yield* packed;
	else if (Math.max(compressedSize, uncompressedSize) > CHUNK_BYTES) {
		yield* through(packed, createInflateRaw({ chunkSize: 64 * 1024 }), damagedZip);
	} else {
		for await (const whole of packed) yield inflateRawSync(whole, { maxOutputLength: CHUNK_BYTES });
	}
}

/** Ordinary members go straight to zlib, which takes a fraction of the time of zip.js's streams. */
async function* plainContent(entry: FileEntry, reader: Reader<unknown>): Bytes {
	const { offset, compressedSize, uncompressedSize } = entry;
	const header = asBuffer(await reader.readUint8Array(offset, LOCAL_HEADER.bytes));
	if (header.readUInt32LE() !== LOCAL_HEADER.signature) throw damagedZip();
	const start =
		offset +
		LOCAL_HEADER.bytes +
		header.readUInt16LE(LOCAL_HEADER.nameLengthAt) +
		header.readUInt16LE(LOCAL_HEADER.extraLengthAt);
	const end = start + compressedSize;
	if (end > reader.size) throw damagedZip();

	let [checksum, size] = [0, 0];
	for await (const chunk of unpacked(entry, bytesBetween(reader, start, end))) {
		if ((size += chunk.length) > uncompressedSize) break;
		if (chunk.length > 0) checksum = crc32(chunk, checksum);
		yield chunk;
	}
	if (checksum !== entry.crc32 || size !== uncompressedSize) throw damagedZip();
}

async function* decodedContent(entry: FileEntry, password?: string): Bytes {
	let fail!: (error: unknown) => void;
	const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
		start: (controller) => void (fail = (error) => controller.error(error)),
	});
	const done = entry.getData(writable, {
		// The old encryption would otherwise keep one byte of each character, and not its UTF-8.
		rawPassword: Buffer.from(password ?? ''),
		checkCrc32: true,
		checkAuthenticationCode: true,
	});
	// A fault before the first byte leaves the stream open.
	done.catch(fail);
	yield* readable;
	await done;
}

export async function* contentOf(
	entry: FileEntry,
	reader: Reader<unknown>,
	password?: string,
): Bytes {
	const { compressionMethod: method, encrypted } = entry;
	if (![STORED, DEFLATE, DEFLATE64].includes(method)) {
		const name = OTHER_METHODS[method] ?? `method ${method}`;
		throw unreadable(`a ZIP archive packed with ${name}`, 'Have it packed with Deflate.');
	}
	if (encrypted && !password)
		throw passwordFault('The ZIP archive is encrypted, and needs a password');
	if (!encrypted && method !== DEFLATE64)
		return yield* explained(plainContent(entry, reader), damagedZip);
	yield* explained(decodedContent(entry, password), (error) => {
		const { message } = error as Error;
		if (message === ERR_UNSUPPORTED_ENCRYPTION) return strongEncryption();
		if (message === ERR_INVALID_PASSWORD)
			return passwordFault('The password of the ZIP archive is wrong');
		// The old encryption lets one wrong password in 256 through its first check.
		return entry.zipCrypto
			? passwordFault('The password is wrong, or the ZIP archive is damaged')
			: damagedZip();
	});
}
