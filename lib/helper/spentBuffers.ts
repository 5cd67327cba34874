import { MIB } from '../limits';

const COLLECT_EVERY_BYTES = 4 * MIB;
let uncollected = 0;

/**
 * A copy makes few objects, so V8 lets 64 MB of spent buffers pile up and then collects the whole
 * heap. A young collection frees them at far less cost. Only the helper is given `gc`.
 */
export function noteSpent(bytes: number): void {
	if ((uncollected += bytes) < COLLECT_EVERY_BYTES) return;
	uncollected = 0;
	globalThis.gc?.({ type: 'minor' });
}
