import type { FileHandle } from 'node:fs/promises';
import { inBlocks } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { MIB } from '../../limits';

const BLOCK_BYTES = MIB / 2;

/** Reads one block ahead of the consumer. `size` only saves memory on small files. */
export async function* readAll(handle: FileHandle, size: number): Bytes {
	const read = (position: number): Promise<Buffer> => {
		const length = position > size ? BLOCK_BYTES : Math.min(BLOCK_BYTES, size - position + 1);
		const reading = handle
			.read(Buffer.allocUnsafe(length), 0, length, position)
			.then(({ buffer, bytesRead }) => buffer.subarray(0, bytesRead));
		reading.catch(() => {});
		return reading;
	};
	for (let position = 0, next = read(0); ;) {
		const block = await next;
		if (block.length === 0) return;
		next = read((position += block.length));
		yield block;
	}
}

async function writeBlock(handle: FileHandle, chunks: Uint8Array[]): Promise<void> {
	const { bytesWritten } = await handle.writev(chunks);
	// A disk that fills up takes a part without complaint. Only the next write gives the reason.
	if (bytesWritten < chunks.reduce((sum, { length }) => sum + length, 0))
		await handle.writeFile(Buffer.concat(chunks).subarray(bytesWritten));
}

/** Gathers the next block while the last one is written. */
export async function writeAll(handle: FileHandle, bytes: Bytes): Promise<void> {
	let writing = Promise.resolve();
	for await (const chunks of inBlocks(bytes, BLOCK_BYTES)) {
		await writing;
		writing = writeBlock(handle, chunks);
		writing.catch(() => {});
	}
	await writing;
}
