import { totalmem } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { FileError } from '../../../lib/errors';
import { collectAllGarbage } from '../../../lib/garbage';
import { MIB } from '../../../lib/limits';
import { formatBytes } from '../../../lib/wording';

/** V8's limit includes its space for young objects, which holds nothing for long. */
function oldSpaceLimit(): number {
	const flags = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
	const chosen = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
	const whole = getHeapStatistics().heap_size_limit;
	return Math.min(whole, chosen ? Number(chosen) * MIB : whole - Math.min(192 * MIB, whole / 5));
}

const LIMIT = oldSpaceLimit();
/** V8 gives up after four costly collections in a row that leave the heap over 80% full. */
const CROWDED = LIMIT * 0.79;
/** For n8n's other work, and for the gaps in V8's pages. Any more, and the built-in nodes could read further. */
const RESERVE = 12 * MIB + LIMIT / 60;
const MOST_HELD = LIMIT - RESERVE;
const MACHINE_MEMORY = totalmem();
const CONTAINER_LIMIT = process.constrainedMemory() || Infinity;
const GROWTH_BETWEEN_COLLECTIONS = RESERVE / 3;

let lastCollection = 0;
let hadRoom = false;
let patience: NodeJS.Timeout | undefined;

function used(): number {
	return getHeapStatistics().used_heap_size;
}

function fits(bytes: number, most: number): boolean {
	const fitsContainer =
		CONTAINER_LIMIT >= MACHINE_MEMORY || process.memoryUsage.rss() + bytes < CONTAINER_LIMIT * 0.95;
	return used() + bytes < most && fitsContainer;
}

/** While the heap is crowded, V8 is told to give up only if it is really full. */
function keepCollectorTrying(): void {
	if (patience) return;
	setFlagsFromString('--no-detect-ineffective-gcs-near-heap-limit');
	patience = setInterval(() => {
		if (used() > CROWDED) return;
		setFlagsFromString('--detect-ineffective-gcs-near-heap-limit');
		clearInterval(patience);
		patience = undefined;
	}, 5000).unref();
}

/** A quick answer that counts garbage as used, so only its yes is certain. */
export function isRoomy(bytes: number): boolean {
	return fits(bytes, CROWDED);
}

/** Collects garbage before it says no. `needed` is asked again after that, as it may have shrunk. */
export async function hasRoom(needed: () => number): Promise<boolean> {
	if (isRoomy(needed())) return true;
	keepCollectorTrying();
	if (fits(needed(), MOST_HELD)) return true;
	// Near the limit this would collect for every batch, so a little growth since the last time passes.
	const isFresh = hadRoom && Date.now() - lastCollection < 1000;
	if (isFresh && fits(needed(), MOST_HELD + GROWTH_BETWEEN_COLLECTIONS)) return true;
	// A weak reference that was just looked at holds on until the next turn.
	await nextTurn();
	collectAllGarbage();
	lastCollection = Date.now();
	return (hadRoom = fits(needed(), MOST_HELD));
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
