import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { play, type Outcome } from './faultRun';
import { share } from './faultySite';
import { helperIds, signalHelpers } from './helper';
import { openTemporaryFiles } from './openFiles';
import { schedule } from './schedules';
import { runs, seed } from './seeded';
import { STORES, type TestStore } from './stores';
import { watchTimers } from './timers';

const SLOW = { timeout: 1_800_000 };
/** The number of the one schedule to play again. */
const replayed = process.env.FILE_LINKS_SCHEDULE;

/** Every store, running for the tests of a file. */
export function allStores(): TestStore[] {
	const stores: TestStore[] = [];
	beforeAll(
		async () => void stores.push(...(await Promise.all(STORES.map(({ start }) => start())))),
	);
	afterAll(() => Promise.all(stores.map((store) => store.stop())));
	return stores;
}

/**
 * Plays the plans, and fails with a line for each broken one that says how to play it again.
 * Each trait must show in some outcome, or the plans prove little.
 */
async function playAll<Plan>(
	plans: Plan[],
	atOnce: number,
	traits: (keyof Outcome)[],
	playOne: (plan: Plan, n: number) => Promise<Outcome>,
) {
	const queue = [...plans.entries()].filter(([n]) => !replayed || replayed === `${n}`).values();
	const broken: string[] = [];
	const outcomes: Outcome[] = [];
	const player = async () => {
		for (const [n, plan] of queue) {
			await playOne(plan, n).then(
				(outcome) => outcomes.push(outcome),
				(error) =>
					broken.push(
						`FILE_LINKS_SEED=${seed} FILE_LINKS_SCHEDULE=${n}: ${error.message} in ${JSON.stringify(plan)}`,
					),
			);
		}
	};
	await Promise.all(Array.from({ length: atOnce }, player));
	expect(broken).toEqual([]);
	if (!replayed)
		expect(traits.filter((trait) => !outcomes.some((each) => each[trait]))).toEqual([]);
}

export const temporaryFilesLeft = () =>
	[process.pid, ...helperIds()].flatMap((pid) => openTemporaryFiles(pid));

/** Declares the tests, with so many schedules of each sort. */
export function testSchedules(stores: TestStore[], counts: { faults: number; kills: number }) {
	test(
		'schedules end in the whole file, or past mending in an error and the old one',
		SLOW,
		async () => {
			const timersLeft = watchTimers();
			const plans = await fc.sample(schedule, runs(counts.faults));
			await playAll(plans, 40, ['isMendable', 'hasFailed', 'hasUsedRanges'], (plan, n) =>
				play(plan, stores, `s${n}`),
			);
			await expect.poll(temporaryFilesLeft, { timeout: 20_000 }).toEqual([]);
			await expect.poll(timersLeft, { timeout: 20_000 }).toEqual([]);
		},
	);

	// One at a time, since all runs share the helper process.
	test('so do those whose helper process is killed in the middle', SLOW, async () => {
		const plans = await fc.sample(fc.record({ plan: schedule, at: share }), runs(counts.kills));
		await playAll(plans, 1, ['isKilled'], ({ plan, at }, n) => {
			// Stalls are left out, since they would be waited for one after the other.
			const [faults, rangeFaults] = [plan.faults, plan.rangeFaults].map((all) =>
				all.filter(({ kind }) => !kind.startsWith('stall')),
			);
			const kill = { at, kill: () => void signalHelpers() };
			return play({ ...plan, faults, rangeFaults, cancelAt: undefined }, stores, `k${n}`, kill);
		});
	});
}
