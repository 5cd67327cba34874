import { performance } from 'node:perf_hooks';
import { MIB } from '../limits';

/** A reader that only wants the first rows never gets this far. */
const FIRST_TRY_AT_BYTES = 2 * MIB;
/** One connection at 400 MB/s is faster than several, which cost more processor time. */
const FAST_BYTES_PER_MS = 400_000;
/** A wait this short may be the start of a fast connection. */
const PATIENCE_MS = 30;
const FIRST_PAUSE_MS = 200;

/** Decides when ranges are worth a try, by how long the reader has had to wait for bytes. */
export class Pace {
	private waitedMs = 0;
	private nextTryMs = 0;
	private pauseMs = FIRST_PAUSE_MS;

	/** With `isEager`, ranges are tried on a fast connection too. */
	constructor(private readonly isEager: boolean) {}

	/** Only idle time counts: while the process is busy, more connections would not help. */
	async waitFor(bytes: Promise<void>): Promise<void> {
		const since = performance.nodeTiming.idleTime;
		await bytes;
		this.waitedMs += performance.nodeTiming.idleTime - since;
	}

	wantsRanges(position: number): boolean {
		if (position < FIRST_TRY_AT_BYTES || this.waitedMs < this.nextTryMs) return false;
		return this.isEager || this.waitedMs > PATIENCE_MS + position / FAST_BYTES_PER_MS;
	}

	/** The pauses grow quickly, so that ranges which never help cost few requests. */
	tryLater(): void {
		this.nextTryMs = this.waitedMs + this.pauseMs;
		this.pauseMs *= 4;
	}

	giveUp(): void {
		this.nextTryMs = Infinity;
	}
}
