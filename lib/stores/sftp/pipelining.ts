import { unlessAborted } from '../../abort';
import { asBuffer } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { MIB } from '../../limits';
import type { SftpSession } from './session';

const BLOCK_BYTES = 128 * 1024;
/** The window of both OpenSSH and ssh2. More would only wait in memory. */
const WINDOW_BYTES = 2 * MIB;

/** The files on a connection share its window. */
function windowOf(session: SftpSession): number {
	return Math.max(2 * BLOCK_BYTES, WINDOW_BYTES / session.openFiles);
}

/** Keeps many writes in flight. Resolves to those that are still unanswered. */
export async function sendAll(
	session: SftpSession,
	handle: Buffer,
	bytes: Bytes,
	signal: AbortSignal,
): Promise<Promise<void>[]> {
	const inFlight: { start: number; written: Promise<void> }[] = [];
	let position = 0;
	for await (const chunk of bytes) {
		for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
			const [block, start] = [asBuffer(chunk.subarray(at, at + BLOCK_BYTES)), position];
			const written = session.call((sftp, done) =>
				sftp.write(handle, block, 0, block.length, start, done),
			);
			written.catch(() => {});
			inFlight.push({ start, written });
			position += block.length;
			while (inFlight.length > 256 || position - inFlight[0].start > windowOf(session)) {
				await unlessAborted(inFlight[0].written, signal);
				inFlight.shift();
			}
		}
	}
	return inFlight.map(({ written }) => written);
}

async function readBlock(
	session: SftpSession,
	handle: Buffer,
	start: number,
	length: number,
): Promise<Buffer> {
	const block = Buffer.allocUnsafe(length);
	let filled = 0;
	// A server may give less than was asked for.
	for (let got = 1; got > 0 && filled < length; filled += got) {
		got = await session.call<number>((sftp, done) =>
			sftp.read(handle, block, filled, length - filled, start + filled, done),
		);
	}
	return block.subarray(0, filled);
}

/** Reads ahead of the consumer, and gives the blocks in order. */
export async function* receiveAll(
	session: SftpSession,
	handle: Buffer,
	size: number,
	signal: AbortSignal,
): Bytes {
	const inFlight: Promise<Buffer>[] = [];
	for (let requested = 0; ;) {
		while (requested < size && inFlight.length < windowOf(session) / BLOCK_BYTES) {
			const block = readBlock(session, handle, requested, Math.min(BLOCK_BYTES, size - requested));
			block.catch(() => {});
			inFlight.push(block);
			requested += BLOCK_BYTES;
		}
		const next = inFlight.shift();
		if (!next) return;
		yield await unlessAborted(next, signal);
	}
}
