import type { IBinaryData, IExecuteFunctions } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import { observed, toStream } from '../../lib/files/bytes';
import type { Bytes } from '../../lib/files/file';
import { LIMITS, MIB } from '../../lib/limits';
import { formatBytes } from '../../lib/wording';
import { BUDGET } from '../run/budget';
import { binaryDataMode } from './internals';

const CHUNK_BYTES = 256 * 1024;
/** Base64 text, and the copies of it that saving the execution makes. */
const HEAP_PER_BYTE = 6;

/** n8n gathers the whole file before it checks any limit of its own. */
function mostBytesIn(mode: string): number {
	if (mode === 'filesystem') return Infinity;
	return mode === 'default' ? BUDGET / HEAP_PER_BYTE : LIMITS.bufferedBinaryMb * MIB;
}

function tooLarge(mode: string): FileError {
	return new FileError(
		`The file is larger than the ${formatBytes(mostBytesIn(mode))} that n8n can take as binary data in its mode "${mode}"`,
		'In that mode n8n holds the whole file in memory. Copy the file straight to a store instead.',
	);
}

export async function* readBinary(
	{ helpers }: IExecuteFunctions,
	itemIndex: number,
	field: string,
): Bytes {
	const { id, data } = helpers.assertBinaryData(itemIndex, field);
	// In database mode the stream gives the whole file as one chunk.
	const chunks = id
		? await helpers.getBinaryStream(id, CHUNK_BYTES)
		: [Buffer.from(data, 'base64')];
	for await (const chunk of chunks as AsyncIterable<Buffer>) {
		for (let at = 0; at < chunk.length; at += CHUNK_BYTES)
			yield chunk.subarray(at, at + CHUNK_BYTES);
	}
}

export async function saveBinary(
	{ helpers }: IExecuteFunctions,
	bytes: Bytes,
	path: string,
	contentType?: string,
): Promise<IBinaryData> {
	const mode = binaryDataMode();
	let room = mostBytesIn(mode);
	const limited = observed(bytes, ({ length }) => {
		if ((room -= length) < 0) throw tooLarge(mode);
	});
	let fault: unknown;
	// n8n wraps the stream's fault, which would lose whether to retry.
	const stream = toStream(limited).on('error', (error) => (fault = error));
	try {
		return await helpers.prepareBinaryData(stream, path, contentType?.split(';')[0]);
	} catch (error) {
		stream.destroy();
		if (fault instanceof FileError) throw fault;
		throw new FileError(
			`n8n could not store the binary data: ${(error as Error).message}`,
			"Check n8n's binary data mode and the space it has.",
		);
	}
}
