import { constants, createBrotliDecompress, createUnzip, gunzipSync } from 'node:zlib';
import { FileError } from '../errors';
import { peek, through } from '../files/bytes';
import type { Bytes, OpenFile } from '../files/file';
import { gunzipped } from '../files/gzip';
import { extensionOf } from '../files/names';
import { HEAD_BYTES, isGzip } from '../files/signatures';

const DECODERS = new Map<string, (bytes: Bytes, explain: () => FileError) => Bytes>([
	['gzip', gunzipped],
	['x-gzip', gunzipped],
	['deflate', (bytes, explain) => through(bytes, createUnzip(), explain)],
	['br', (bytes, explain) => through(bytes, createBrotliDecompress(), explain)],
]);

function damaged(): FileError {
	return new FileError(
		'The compressed answer arrived cut short or damaged',
		'Try again later.',
		{},
	);
}

function holdsGzip(head: Buffer): boolean {
	try {
		return isGzip(gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }));
	} catch {
		throw damaged();
	}
}

/** Removes the compression that a server added for transport, and leaves the file's own. */
export async function withoutTransportEncoding(file: OpenFile, header = ''): Promise<OpenFile> {
	let result = file;
	for (const encoding of header
		.toLowerCase()
		.split(/\s*,\s*/)
		.slice(0, 4)
		.reverse()) {
		if (encoding === 'zstd') {
			throw new FileError(
				'The server sent the file in zstd compression, which was not asked for',
				'Remove any Accept-Encoding header, or have the server send the file as it is.',
			);
		}
		const decode = DECODERS.get(encoding);
		if (!decode) continue;
		if (decode === gunzipped) {
			const { head, bytes } = await peek(result.bytes, HEAD_BYTES);
			result = { ...result, bytes };
			// Servers also put this label on a stored .gz file, which is then packed only once.
			const isPackedFile = ['gz', 'tgz', 'gzip'].includes(extensionOf(file.name));
			if (!isGzip(head) || (isPackedFile && !holdsGzip(head))) continue;
		}
		const bytes = decode(result.bytes, damaged);
		result = { ...result, bytes, size: undefined, sentSize: file.size, range: undefined };
	}
	return result;
}
