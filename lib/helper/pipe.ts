// Node's own channel to a child leaves two spent buffers behind for all that it carries. Each 64 MB
// of those cost a full collection of n8n's heap, so this one reads into a buffer that it keeps.
import type { Duplex } from 'node:stream';
import { DefaultDeserializer, serialize } from 'node:v8';
import { MIB } from '../limits';

/** The helper's file descriptor for the pipe. */
export const PIPE_FD = 3;

const LENGTH_BYTES = 4;
const USUAL_BYTES = MIB;
/** Messages of one turn share a write, up to this size. */
const SMALL_BYTES = 16 * 1024;

/** Node's reader gives typed arrays as views of the message, whose bytes the next one overwrites. */
class CopyingDeserializer extends DefaultDeserializer {
	constructor(private readonly message: Buffer) {
		super(message);
	}

	_readHostObject(): Uint8Array {
		// @ts-expect-error Node documents this method, but its types lack it.
		const array = super._readHostObject() as Uint8Array;
		return array.buffer === this.message.buffer ? Uint8Array.prototype.slice.call(array) : array;
	}
}

/** Frees a chunk's memory now, where Node can, and not at the next collection. */
function free({ buffer, length }: Buffer): void {
	if (length > SMALL_BYTES && length === buffer.byteLength)
		(buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

/** Carries plain data both ways over a stream of bytes. */
export class Pipe {
	private received = Buffer.allocUnsafeSlow(USUAL_BYTES);
	private length = 0;

	constructor(private readonly stream: Duplex) {
		// A broken pipe needs no handling: the other process's end is noticed.
		stream.on('error', () => {});
	}

	send(message: unknown): void {
		const { stream } = this;
		const body = serialize(message);
		const head = Buffer.allocUnsafe(LENGTH_BYTES);
		head.writeUInt32LE(body.length);
		if (stream.writableCorked === 0) {
			stream.cork();
			setImmediate(() => stream.uncork());
		}
		stream.write(head);
		stream.write(body, () => free(body));
		if (stream.writableLength > SMALL_BYTES) stream.uncork();
	}

	onMessage(listener: (message: unknown) => void): void {
		this.stream.on('data', (chunk: Buffer) => {
			if (this.length + chunk.length > this.received.length)
				this.keep(0, Buffer.allocUnsafeSlow(2 * (this.length + chunk.length)));
			this.length += chunk.copy(this.received, this.length);
			free(chunk);
			for (const message of this.takeMessages()) listener(message);
		});
	}

	private takeMessages(): unknown[] {
		const { received, length } = this;
		const messages: unknown[] = [];
		let at = 0;
		while (at + LENGTH_BYTES <= length) {
			const end = at + LENGTH_BYTES + received.readUInt32LE(at);
			if (end > length) break;
			const reader = new CopyingDeserializer(received.subarray(at + LENGTH_BYTES, (at = end)));
			reader.readHeader();
			messages.push(reader.readValue());
		}
		const shrinks = received.length > USUAL_BYTES && length - at < USUAL_BYTES;
		if (at > 0) this.keep(at, shrinks ? Buffer.allocUnsafeSlow(USUAL_BYTES) : received);
		return messages;
	}

	/** Moves the bytes from `start` on to the start of a buffer. */
	private keep(start: number, buffer: Buffer<ArrayBuffer>): void {
		this.length = this.received.copy(buffer, 0, start, this.length);
		this.received = buffer;
	}
}
