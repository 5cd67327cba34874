import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { diskError } from '../errors';
import { sweepSpentBuffers } from '../garbage';
import type { Bytes, OpenFile } from './file';

const CHUNK_BYTES = 256 * 1024;

function onTemporaryDisk<T>(work: Promise<T>): Promise<T> {
	return work.catch((error: unknown) => {
		throw diskError(error, "n8n's temporary folder");
	});
}

/**
 * A whole file on disk, for random access or for reading again. It has no name in the folder, so
 * the system frees it even when the process is killed.
 */
export class Spool {
	size = 0;

	private constructor(
		private readonly handle: FileHandle,
		readonly name: string,
		readonly contentType?: string,
	) {}

	static async of(file: Pick<OpenFile, 'name' | 'contentType' | 'bytes'>): Promise<Spool> {
		const path = join(tmpdir(), `n8n-file-links-${randomUUID()}`);
		const handle = await onTemporaryDisk(open(path, 'wx+', 0o600));
		const spool = new Spool(handle, file.name, file.contentType);
		try {
			await onTemporaryDisk(unlink(path));
			for await (const chunk of file.bytes) {
				await onTemporaryDisk(handle.writeFile(chunk));
				spool.size += chunk.length;
				sweepSpentBuffers(chunk.length);
			}
			return spool;
		} catch (error) {
			await spool.close();
			throw error;
		}
	}

	async read(start: number, end: number): Promise<Buffer<ArrayBuffer>> {
		const buffer = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, this.size) - start));
		const { bytesRead } = await onTemporaryDisk(this.handle.read(buffer, 0, buffer.length, start));
		return buffer.subarray(0, bytesRead);
	}

	async *range(start = 0, end = this.size): Bytes {
		for (let at = start; at < Math.min(end, this.size); at += CHUNK_BYTES) {
			yield await this.read(at, Math.min(end, at + CHUNK_BYTES));
		}
	}

	/** A fresh pass over the file. Closing it leaves the spool open. */
	open(signal: AbortSignal): OpenFile & { spool: Spool } {
		const { name, contentType, size } = this;
		const chunks = this.range();
		async function* bytes(): Bytes {
			for await (const chunk of chunks) {
				signal.throwIfAborted();
				yield chunk;
			}
		}
		return { name, contentType, size, bytes: bytes(), spool: this, close: async () => {} };
	}

	async close(): Promise<void> {
		await this.handle.close().catch(() => {});
	}
}
