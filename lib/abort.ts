const CLEAN_UP_MS = 5000;

/** Stops waiting when the signal fires. The work itself must be ended by its owner. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
	return new Promise((resolve, reject) => {
		const onAbort = (): void => reject(signal.reason);
		if (signal.aborted) onAbort();
		signal.addEventListener('abort', onAbort);
		work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
	});
}

/** Tidying goes on after a cancel, but never for long, and its faults hide no other. */
export async function bestEffort(work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
	const deadline = new AbortController();
	const timer = setTimeout(() => deadline.abort(), CLEAN_UP_MS);
	await unlessAborted(work(deadline.signal), deadline.signal).catch(() => {});
	clearTimeout(timer);
}
