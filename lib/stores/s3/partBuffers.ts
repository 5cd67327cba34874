import { unlessAborted } from '../../abort';
import { FileError } from '../../errors';
import type { Bytes } from '../../files/file';
import { MIB } from '../../limits';
import { formatBytes } from '../../wording';
import { MOST_PARTS, type Part } from './multipart';

const BUFFERS = 5;

/** All parts of a file have one size, as some stores demand. Unknown files may reach 117 GiB. */
export function partSizeFor(size: number | undefined): number {
	return size === undefined ? 12 * MIB : Math.max(8 * MIB, Math.ceil(size / MOST_PARTS));
}

/** A few buffers that all uploads of a run take turns with, so memory is flat at any concurrency. */
export class PartBuffers {
	private readonly free: Buffer[] = Array.from({ length: BUFFERS }, () => Buffer.alloc(0));
	private readonly waiting: ((buffer: Buffer) => void)[] = [];

	/** Cuts bytes into parts. Each is given only once it is known whether it is the last. */
	async *split(
		bytes: Bytes,
		partSize: number,
		signal: AbortSignal,
	): AsyncIterable<Part & { isLast: boolean }> {
		let buffer: Buffer | undefined = await this.take(partSize, signal);
		let [start, filled] = [0, 0];
		const handOver = (isLast: boolean): Part & { isLast: boolean } => {
			let full = buffer;
			buffer = undefined;
			const release = (): void => {
				if (full) this.giveBack(full);
				full = undefined;
			};
			return { start, body: full?.subarray(0, filled), isLast, release };
		};
		try {
			for await (const chunk of bytes) {
				for (let at = 0; at < chunk.length;) {
					if (filled === partSize) {
						yield handOver(false);
						[start, filled] = [start + partSize, 0];
						if (start === partSize * MOST_PARTS) throw tooManyParts(start);
						buffer = await this.take(partSize, signal);
					}
					const piece = chunk.subarray(at, at + partSize - filled);
					(buffer as Buffer).set(piece, filled);
					filled += piece.length;
					at += piece.length;
				}
			}
			yield handOver(true);
		} finally {
			if (buffer) this.giveBack(buffer);
		}
	}

	private async take(size: number, signal: AbortSignal): Promise<Buffer> {
		const buffer =
			this.free.pop() ??
			(await unlessAborted(new Promise<Buffer>((give) => this.waiting.push(give)), signal));
		return buffer.length >= size ? buffer : Buffer.allocUnsafeSlow(size);
	}

	private giveBack(buffer: Buffer): void {
		const give = this.waiting.shift();
		if (give) give(buffer);
		else this.free.push(buffer);
	}
}

function tooManyParts(size: number): FileError {
	return new FileError(
		`The file is over ${formatBytes(size)} and its source did not announce its size`,
		'Copy it to a disk first, and from there to S3.',
	);
}
