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
/** V8 gives up after four collections in a row that leave the heap over 80% full. */
const MOST_HELD = LIMIT * 0.79;
/** A short peak, such as that of saving a run, may go higher. */
const MOST_AT_PEAK = LIMIT * 0.93;
const MACHINE_MEMORY = totalmem();
const CONTAINER_LIMIT = process.constrainedMemory() || Infinity;
const GROWTH_BETWEEN_COLLECTIONS = LIMIT / 60;

let lastCollection = 0;
let hadRoom = false;

function used(): number {
	return getHeapStatistics().used_heap_size;
}

/** `credit` is heap that counts as free. */
function fits(bytes: number, credit: number): boolean {
	const held = used() - credit;
	const fitsContainer =
		CONTAINER_LIMIT >= MACHINE_MEMORY || process.memoryUsage.rss() + bytes < CONTAINER_LIMIT * 0.95;
	return held < MOST_HELD && held + bytes < MOST_AT_PEAK && fitsContainer;
}

/** A quick answer that counts garbage as used, so only its yes is certain. */
export function surelyHasRoom(bytes: number): boolean {
	return fits(bytes, 0);
}

/** Collects garbage before it says no. `needed` is asked again after that, as it may have shrunk. */
export async function hasRoom(needed: () => number): Promise<boolean> {
	if (surelyHasRoom(needed())) return true;
	// Near the limit this would collect for every batch, so a little growth since the last time passes.
	if (Date.now() - lastCollection < 1000 && hadRoom && fits(needed(), GROWTH_BETWEEN_COLLECTIONS))
		return true;
	// A weak reference that was just looked at holds on until the next turn.
	await nextTurn();
	collectAllGarbage();
	lastCollection = Date.now();
	return (hadRoom = surelyHasRoom(needed()));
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
