import { PerformanceObserver, constants, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MIB } from './limits';

type Collect = (options?: { type: 'minor' }) => void;

/** More than any store keeps in flight, since a buffer that outlives two sweeps becomes old. */
const BYTES_BETWEEN_SWEEPS = 4 * MIB;
let collector = globalThis.gc as Collect | undefined;
let unswept = 0;
let watcher: PerformanceObserver | undefined;
let isMarking = false;

/** V8 hands its collector only to new contexts. The flag is off again before any other is made. */
function collect(options?: { type: 'minor' }): void {
	if (!collector) {
		setFlagsFromString('--expose-gc');
		collector = runInNewContext('gc') as Collect;
		setFlagsFromString('--no-expose-gc');
	}
	if (options) collector(options);
	else collector();
}

function watchMarking(): PerformanceObserver {
	const observer = new PerformanceObserver((list) => {
		const latest = list.getEntries().at(-1) as { detail?: NodeGCPerformanceDetail } | undefined;
		isMarking = latest?.detail?.kind === constants.NODE_PERFORMANCE_GC_INCREMENTAL;
	});
	observer.observe({ type: 'gc' });
	return observer;
}

export function collectAllGarbage(): void {
	collect();
}

/**
 * Streaming makes many buffers and few objects, so V8 sees no reason for its cheap young
 * collection, and marks n8n's whole heap every 64 MB instead. That made copies several times slower.
 */
export function sweepSpentBuffers(streamedBytes: number): void {
	if ((unswept += streamedBytes) < BYTES_BETWEEN_SWEEPS) return;
	unswept = 0;
	watcher ??= watchMarking();
	// While V8 marks the heap bit by bit, a sweep would make it finish in one long pause.
	if (!isMarking) collect({ type: 'minor' });
}
