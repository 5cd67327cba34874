import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;
let sliceStart: number | undefined;

/**
 * Lets the event loop turn when parsing has held it for a while. Bytes that are already in memory
 * would otherwise be parsed in one go. All files share the slice.
 */
export async function breathe(): Promise<void> {
	while (sliceStart !== undefined && performance.now() - sliceStart > SLICE_MS) await nextTurn();
	if (sliceStart !== undefined) return;
	sliceStart = performance.now();
	setImmediate(() => (sliceStart = undefined));
}
