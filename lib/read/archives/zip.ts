import type { Readable } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import {
	RandomAccessReader,
	fromRandomAccessReaderPromise,
	getFileNameLowLevel,
	type Entry,
} from 'yauzl';
import { FileError } from '../../errors';
import { explained, through, toStream } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import type { Spool } from '../../files/spool';
import { damaged, unreadable } from '../refusals';
import { assertMemberCount, type Member } from './members';

const [STORED, DEFLATED] = [0, 8];
const SYMLINK_MODE = 0o12;
const UTF8_NAME_FLAG = 0x800;

class SpoolReader extends RandomAccessReader {
	constructor(private readonly spool: Spool) {
		super();
	}

	override _readStreamForRange(start: number, end: number): Readable {
		return toStream(this.spool.range(start, end));
	}
}

function damagedZip(): FileError {
	return damaged('ZIP archive');
}

function pathOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
	// macOS writes UTF-8 names without saying so.
	const flags = fileNameRaw.toString().includes('\ufffd') ? generalPurposeBitFlag : UTF8_NAME_FLAG;
	return getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

export async function openZip(spool: Spool): Promise<Member[]> {
	try {
		// yauzl would refuse the whole archive over one odd name, and no name is written to disk.
		const options = { autoClose: false, decodeStrings: false };
		const zip = await fromRandomAccessReaderPromise(new SpoolReader(spool), spool.size, options);
		assertMemberCount(zip.entryCount);

		async function* contentOf(entry: Entry): Bytes {
			if (entry.isEncrypted())
				throw unreadable('an encrypted ZIP archive', 'Have it sent without a password.');
			if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED) {
				throw unreadable(
					`a ZIP archive with compression method ${entry.compressionMethod}`,
					'Have it packed with Deflate.',
				);
			}
			const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
			const packed = spool.range(fileDataStart, fileDataStart + entry.compressedSize);
			const inflate = (): Bytes =>
				through(packed, createInflateRaw({ chunkSize: 64 * 1024 }), damagedZip);
			let checksum = 0;
			for await (const chunk of entry.compressionMethod === STORED ? packed : inflate()) {
				checksum = crc32(chunk, checksum);
				yield chunk;
			}
			if (checksum !== entry.crc32) throw damagedZip();
		}

		const members: Member[] = [];
		for await (const entry of zip.eachEntry()) {
			const path = pathOf(entry);
			if (path.endsWith('/') || entry.externalFileAttributes >>> 28 === SYMLINK_MODE) continue;
			members.push({ path, open: () => explained(contentOf(entry), damagedZip) });
		}
		return members;
	} catch (error) {
		throw error instanceof FileError ? error : damagedZip();
	}
}
