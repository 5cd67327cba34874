import { randomUUID } from 'node:crypto';
import { readSync } from 'node:fs';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { diskError } from '../errors';
import { MIB } from '../limits';
import { observed } from './bytes';
import type { Bytes, OpenFile } from './file';

const CHUNK_BYTES = 256 * 1024;
const PLACE = "n8n's temporary folder";

/** What a spooled file keeps of the open one. */
export type Label = Pick<OpenFile, 'name' | 'isNameFromLink' | 'contentType'>;

export function labelOf({ name, isNameFromLink, contentType }: Label): Label {
	return { name, isNameFromLink, contentType };
}

function onTemporaryDisk<T>(work: Promise<T>): Promise<T> {
	return work.catch((error: unknown) => {
		throw diskError(error, PLACE);
	});
}

/** Saves the bytes under a name, so that they take no file descriptor while they wait. */
export async function saveAs(path: string, bytes: Bytes): Promise<void> {
	const handle = await onTemporaryDisk(open(path, 'w', 0o600));
	await onTemporaryDisk(pipeline(bytes, handle.createWriteStream({ highWaterMark: MIB })));
}

/** A whole file on disk, for random access or for reading again. */
export class Spool {
	size = 0;

	private constructor(
		private readonly handle: FileHandle,
		private readonly label: Label,
	) {}

	/** The file has no name in the folder, so the system frees it even when the process is killed. */
	static async of(file: Label & { bytes: Bytes }): Promise<Spool> {
		const path = join(tmpdir(), `n8n-file-links-${randomUUID()}`);
		const handle = await onTemporaryDisk(open(path, 'wx+', 0o600));
		const spool = new Spool(handle, labelOf(file));
		try {
			await onTemporaryDisk(unlink(path));
			for await (const chunk of file.bytes) {
				await onTemporaryDisk(handle.writeFile(chunk));
				spool.size += chunk.length;
			}
			return spool;
		} catch (error) {
			await spool.close();
			throw error;
		}
	}

	/** Opens what `saveAs` saved. */
	static async at(path: string, label: Label): Promise<Spool> {
		const spool = new Spool(await onTemporaryDisk(open(path)), label);
		spool.size = (await spool.handle.stat()).size;
		return spool;
	}

	async read(start: number, end: number): Promise<Buffer<ArrayBuffer>> {
		const buffer = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, this.size) - start));
		const { bytesRead } = await onTemporaryDisk(this.handle.read(buffer, 0, buffer.length, start));
		return buffer.subarray(0, bytesRead);
	}

	/** For small look-ups, where waiting would cost more than reading. */
	readSync(start: number, end: number): Buffer {
		const buffer = Buffer.allocUnsafe(end - start);
		try {
			return buffer.subarray(0, readSync(this.handle.fd, buffer, 0, buffer.length, start));
		} catch (error) {
			throw diskError(error, PLACE);
		}
	}

	async *range(start = 0, end = this.size): Bytes {
		for (let at = start; at < Math.min(end, this.size); at += CHUNK_BYTES) {
			yield await this.read(at, Math.min(end, at + CHUNK_BYTES));
		}
	}

	/** A fresh pass over the file. Closing it leaves the spool open. */
	open(signal: AbortSignal): OpenFile & { spool: Spool } {
		const bytes = observed(this.range(), () => signal.throwIfAborted());
		return { ...this.label, size: this.size, bytes, spool: this, close: async () => {} };
	}

	async close(): Promise<void> {
		await this.handle.close().catch(() => {});
	}
}
