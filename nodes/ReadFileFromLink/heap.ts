import { totalmem } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { FileError } from '../../lib/errors';
import { collectAllGarbage } from '../../lib/garbage';
import { MIB } from '../../lib/limits';
import { formatBytes } from '../../lib/wording';

/** V8's limit includes its space for young objects, which holds nothing for long. */
function oldSpaceLimit(): number {
	const flags = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
	const chosen = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
	const whole = getHeapStatistics().heap_size_limit;
	return Math.min(whole, chosen ? Number(chosen) * MIB : whole - Math.min(192 * MIB, whole / 5));
}

const LIMIT = oldSpaceLimit();
/** V8 gives up before the very limit, once collecting frees too little. */
const USABLE = LIMIT * 0.93;
const CONTAINER_LIMIT = process.constrainedMemory() || Infinity;
const GROWTH_BETWEEN_COLLECTIONS = LIMIT / 40;

let lastCollection = { used: 0, time: 0 };

function used(): number {
	return getHeapStatistics().used_heap_size;
}

function room(): number {
	const inContainer =
		CONTAINER_LIMIT < totalmem() ? CONTAINER_LIMIT * 0.95 - process.memoryUsage.rss() : Infinity;
	return Math.min(USABLE - used(), inContainer);
}

/** A quick answer that counts garbage as used, so only its yes is certain. */
export function surelyHasRoom(bytes: number): boolean {
	return bytes < room();
}

/** Collects garbage before it says no. `needed` is asked again after that, as it may have shrunk. */
export async function hasRoom(needed: () => number): Promise<boolean> {
	if (surelyHasRoom(needed())) return true;
	// Near the limit this would collect for every batch, so what is newer than the last time gets credit.
	const growth = used() - lastCollection.used;
	const isRecent = Date.now() - lastCollection.time < 1000 && growth < GROWTH_BETWEEN_COLLECTIONS;
	if (isRecent && needed() - growth < room()) return true;
	// A weak reference that was just looked at holds on until the next turn.
	await nextTurn();
	collectAllGarbage();
	lastCollection = { used: used(), time: Date.now() };
	return surelyHasRoom(needed());
}

export function outOfMemory(message: string, advice: string): FileError {
	return new FileError(
		message,
		`${advice} n8n's heap is ${formatBytes(LIMIT)}, and --max-old-space-size in NODE_OPTIONS raises it.`,
	);
}

export async function assertRoom(
	bytes: number,
	advice = 'One record, row group or sheet is too large to hold.',
): Promise<void> {
	if (!(await hasRoom(() => bytes)))
		throw outOfMemory('n8n has too little memory left to read this file', advice);
}
