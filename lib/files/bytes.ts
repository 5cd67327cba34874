import { PassThrough, Readable, pipeline, type Duplex } from 'node:stream';
import { FileError } from '../errors';
import { formatBytes } from '../wording';
import type { Bytes } from './file';

/** As many as one call to the system can write. */
const MOST_CHUNKS = 1024;

async function* rejoined<T>(first: T[], iterator: AsyncIterator<T>): AsyncIterable<T> {
	try {
		yield* first;
		yield* { [Symbol.asyncIterator]: () => iterator };
	} finally {
		await iterator.return?.();
	}
}

/** Takes chunks until `isEnough`, and gives them along with the whole sequence from its start. */
export async function lookAhead<T>(
	chunks: AsyncIterable<T>,
	isEnough: (chunk: T) => boolean,
): Promise<{ first: T[]; all: AsyncIterable<T> }> {
	const iterator = chunks[Symbol.asyncIterator]();
	const first: T[] = [];
	for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
		first.push(step.value);
		if (isEnough(step.value)) break;
	}
	return { first, all: rejoined(first, iterator) };
}

export async function peek(bytes: Bytes, length: number): Promise<{ head: Buffer; bytes: Bytes }> {
	let seen = 0;
	const { first, all } = await lookAhead(bytes, (chunk) => (seen += chunk.length) >= length);
	return { head: Buffer.concat(first, Math.min(seen, length)), bytes: all };
}

/** Groups the chunks, so that each group but the last has about this many bytes. */
export async function* inBlocks(bytes: Bytes, least: number): AsyncIterable<Uint8Array[]> {
	let [chunks, length] = [[] as Uint8Array[], 0];
	for await (const chunk of bytes) {
		chunks.push(chunk);
		if ((length += chunk.length) < least && chunks.length < MOST_CHUNKS) continue;
		yield chunks;
		[chunks, length] = [[], 0];
	}
	if (length > 0) yield chunks;
}

export async function* concatenated(...parts: (Bytes | Uint8Array[])[]): Bytes {
	for (const part of parts) yield* part;
}

export function asBuffer(chunk: Uint8Array): Buffer {
	return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
}

/** The listener keeps a fault from ending the process. The stream's reader still gets the fault. */
export function toStream(bytes: Bytes): Readable {
	return Readable.from(bytes, { objectMode: false }).on('error', () => {});
}

/** Passes bytes through a stream such as zlib's. Faults of the input arrive unchanged. */
export async function* through(
	bytes: Bytes,
	transform: Duplex,
	explain: (error: unknown) => FileError,
): Bytes {
	// zlib ends its output when it meets padding. The extra stream lets a later fault of the input still be seen.
	const output = pipeline(toStream(bytes), transform, new PassThrough(), () => {});
	yield* explained(output, explain);
}

export async function* explained(bytes: Bytes, explain: (error: unknown) => FileError): Bytes {
	try {
		yield* bytes;
	} catch (error) {
		throw error instanceof FileError ? error : explain(error);
	}
}

export async function* observed(bytes: Bytes, onChunk: (chunk: Uint8Array) => void): Bytes {
	for await (const chunk of bytes) {
		onChunk(chunk);
		yield chunk;
	}
}

/** The bytes end normally only if `check` does. */
export async function* checkedAtEnd(bytes: Bytes, check: () => void | Promise<void>): Bytes {
	yield* bytes;
	await check();
}

export function assertSizeWithin(size: number, maxBytes: number, subject = 'The file'): void {
	if (size <= maxBytes) return;
	throw new FileError(
		`${subject} is larger than the ${formatBytes(maxBytes)} that 'Max File Size (MB)' allows`,
		"Raise 'Max File Size (MB)' if you expect a file this large.",
	);
}

/** Throws if there are more or fewer bytes than were announced. */
export async function* ofExactSize(bytes: Bytes, size: number): Bytes {
	let seen = 0;
	for await (const chunk of bytes) {
		if ((seen += chunk.length) > size) break;
		yield chunk;
	}
	if (seen === size) return;
	throw new FileError(
		`The file did not arrive with its announced size of ${formatBytes(size)}`,
		'It may have changed while it was read. Run again once it is complete.',
		{},
	);
}
