import type { Duplex } from 'node:stream';
import { createBirpc, type BirpcReturn } from 'birpc';
import { fromFault, toFault, type Fault } from '../fault';
import { Pipe } from './pipe';

/** So many chunks of a stream may be under way, which keeps both sides busy and bounds memory. */
const CHUNKS_AHEAD = 4;

const DONE = { done: true, value: undefined } as const;

type Stream = AsyncIterable<unknown>;
type Handler = (name: string, args: unknown[]) => unknown;

/** Stands in for a stream that stays in the other process. */
interface StreamHandle {
	$stream: number;
}

interface Wire {
	call(name: string, args: unknown[]): Promise<unknown>;
	next(stream: number): Promise<IteratorResult<unknown>>;
	stop(stream: number): Promise<void>;
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Begins a stream's work at once, which saves the round trip until its first chunk is asked for. */
function started(stream: Stream): AsyncIterator<unknown> {
	const iterator = stream[Symbol.asyncIterator]();
	const steps = [iterator.next()];
	steps[0].catch(() => {});
	return { next: () => steps.pop() ?? iterator.next(), return: iterator.return?.bind(iterator) };
}

/** Calls between two processes. An argument or a result may be a stream, which crosses on demand. */
export class Channel {
	private readonly wire: BirpcReturn<Wire, Wire>;
	private readonly lent = new Map<number, AsyncIterator<unknown>>();
	private lastStream = 0;
	private closedBy?: Error;

	constructor(stream: Duplex, handle: Handler) {
		const pipe = new Pipe(stream);
		this.wire = createBirpc<Wire, Wire>(
			{
				call: async (name, args) =>
					this.outgoing(
						await handle(
							name,
							args.map((arg) => this.incoming(arg)),
						),
					),
				next: (id) => this.nextOf(id),
				stop: (id) => this.stopLending(id),
			},
			{
				post: (message) => pipe.send(message),
				on: (listener) => pipe.onMessage(listener),
				serialize: (message: { e?: unknown }) => ({
					...message,
					e: message.e && toFault(message.e),
				}),
				deserialize: (message: { e?: Fault }) => ({
					...message,
					e: message.e && fromFault(message.e),
				}),
				timeout: -1,
			},
		);
	}

	async call(name: string, ...args: unknown[]): Promise<unknown> {
		const sent = args.map((arg) => this.outgoing(arg));
		return this.incoming(await this.whileOpen(() => this.wire.call(name, sent)));
	}

	/** Fails all calls and streams with this reason, later ones too. */
	close(reason: Error): void {
		this.closedBy = reason;
		void this.wire.$rejectPendingCalls(({ reject }) => reject(reason));
		for (const id of this.lent.keys()) void this.stopLending(id);
	}

	private whileOpen<T>(send: () => Promise<T>): Promise<T> {
		return this.closedBy ? Promise.reject(this.closedBy) : send();
	}

	private outgoing(value: unknown): unknown {
		if (!isObject(value) || !(Symbol.asyncIterator in value)) return value;
		this.lent.set(++this.lastStream, started(value as Stream));
		return { $stream: this.lastStream } satisfies StreamHandle;
	}

	private incoming(value: unknown): unknown {
		return isObject(value) && '$stream' in value
			? this.borrow((value as StreamHandle).$stream)
			: value;
	}

	private async nextOf(id: number): Promise<IteratorResult<unknown>> {
		let step: IteratorResult<unknown> = DONE;
		try {
			return (step = (await this.lent.get(id)?.next()) ?? DONE);
		} finally {
			if (step.done) this.lent.delete(id);
		}
	}

	private async stopLending(id: number): Promise<void> {
		const iterator = this.lent.get(id);
		this.lent.delete(id);
		await iterator?.return?.().catch(() => {});
	}

	private borrow(id: number): AsyncIterableIterator<unknown> {
		let hasEnded = false;
		const request = (): Promise<IteratorResult<unknown>> => {
			if (hasEnded) return Promise.resolve(DONE);
			const step = this.whileOpen(() => this.wire.next(id));
			// A fault is thrown when its chunk's turn comes.
			step.then(({ done }) => (hasEnded ||= done === true)).catch(() => {});
			return step;
		};
		const ahead = Array.from({ length: CHUNKS_AHEAD - 1 }, request);
		const stream: AsyncIterableIterator<unknown> = {
			[Symbol.asyncIterator]: () => stream,
			next() {
				ahead.push(request());
				return ahead.shift() as Promise<IteratorResult<unknown>>;
			},
			return: async () => {
				if (!hasEnded) this.whileOpen(() => this.wire.stop(id)).catch(() => {});
				return DONE;
			},
		};
		return stream;
	}
}
