// Whole file or clear error, no secret in either, and nothing left behind.
import { execFileSync } from 'node:child_process';

import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { contentOf, runNode } from '../support/engine';
import { versionOf } from '../support/faultySite';
import { openTemporaryFiles } from '../support/openFiles';
import { lacks } from '../support/programs';
import {
	SECRET_HEADERS,
	SECRET_POST,
	schedule,
	siteFor,
	type Schedule,
} from '../support/schedules';
import { isLong, runs, seed } from '../support/seeded';
import { relayTo } from '../support/servers/relay';
import { siteOf } from '../support/sites';
import { STORES, sourceIn, type TestStore } from '../support/stores';
import { watchTimers } from '../support/timers';

const SCHEDULES = isLong ? 5000 : 1000;
const AT_ONCE = 40;
const isLinux = process.platform === 'linux';

describe.skipIf(lacks(...STORES.flatMap(({ needs }) => needs)))('under faults', () => {
	let stores: TestStore[];
	beforeAll(async () => void (stores = await Promise.all(STORES.map(({ start }) => start()))));
	afterAll(() => Promise.all(stores.map((store) => store.stop())));

	/** Says whether the run worked. */
	async function play(plan: Schedule, folder: string): Promise<boolean> {
		const store = stores[plan.store % (stores.length + 1)] as TestStore | undefined;
		const site = await siteFor(plan);
		const relay = await relayTo(store?.port ?? site.port);
		const isReading = plan.node === 'items' || plan.node === 'batches';
		const isFromStore =
			plan.isFromStore && store && store.kind !== 'http' && plan.node !== 'importFiles';
		const target = isReading || isFromStore ? undefined : store;
		await store?.put(`${folder}/f`, isFromStore ? site.versions[0] : 'old');
		// FTP's data does not pass the relay, so there the drop comes by the clock.
		const timers =
			store?.kind === 'ftp' ? plan.drops.map((share) => setTimeout(relay.cutAll, 800 * share)) : [];
		if (store?.kind !== 'ftp')
			relay.faults.cuts = plan.drops.map((share) =>
				Math.floor(share * (site.versions[0].length + 5000)),
			);

		const source = isFromStore
			? sourceIn(store, folder, 'f')
			: { link: site.link, authentication: site.authentication };
		const options = { timeout: plan.faults.some(({ kind }) => kind.startsWith('stall')) ? 2 : 30 };
		const path = target?.folder(folder).replace(`:${target.port}/`, `:${relay.port}/`);
		const kind = target?.kind ?? 'binary';
		const [type, parameters] = {
			items: ['readFileFromLink', { ...source, options }],
			batches: [
				'readFileFromLink',
				{
					...source,
					options,
					output: 'subWorkflow',
					workflowId: { __rl: true, mode: 'id', value: 'w' },
				},
			],
			importFiles: [
				'importFiles',
				{
					...source,
					options,
					files: {
						file: [
							{
								link: site.link,
								fileName: 'f',
								headers: SECRET_HEADERS,
								bodyType: 'string',
								...SECRET_POST,
							},
						],
					},
					destinations: [kind],
					[`${kind}Paths`]: [path?.replace(/\/?$/, '/')],
				},
			],
			transferFile: [
				'transferFile',
				{
					...source,
					options: { ...options, headers: SECRET_HEADERS },
					destination: kind,
					folder: path,
					key: 'f',
				},
			],
		}[plan.node] as [string, object];
		let delivered: any[] = [];
		const result = await runNode(type, parameters, {
			input: [type === 'transferFile' ? {} : { url: site.link }],
			credentials: { [site.credentialType]: site.credential, ...store?.credentials(relay.port) },
			onError: plan.onError,
			signal:
				plan.cancelAfterMs === undefined ? undefined : AbortSignal.timeout(plan.cancelAfterMs),
			subWorkflow: (items) => void (delivered = delivered.concat(items.map(({ json }) => json))),
		});
		timers.forEach(clearTimeout);

		const isWhole = (content?: Buffer) => site.versions.some((version) => content?.equals(version));
		const asFile = (rows: any[]) =>
			Buffer.from(`n,version\n${rows.map(({ n, version }) => `${n},${version}\n`).join('')}`);
		const failure =
			result.error ?? [...result.output, ...result.errorOutput].find(({ error }) => error)?.error;
		const hasWorked = !failure && result.output.length > 0;
		const saved = await target?.get(`${folder}/f`);
		if (hasWorked) {
			const got = isReading
				? asFile(plan.node === 'items' ? result.rows : delivered)
				: (saved ?? (await contentOf(result.output[0].binary.data)));
			expect(isWhole(got), 'the whole file').toBe(true);
		} else {
			expect(result.rows.filter(({ error }) => !error)).toEqual([]);
			if (plan.cancelAfterMs === undefined)
				expect(failure.description, failure.message).toBeTruthy();
			if (plan.cancelAfterMs === undefined) expect(delivered).toEqual([]);
			// The store may have finished just as its answer was lost or the run was cancelled.
			const mayHaveFinished = plan.drops.length > 0 || plan.cancelAfterMs !== undefined;
			if (target)
				expect(
					String(saved) === 'old' || (mayHaveFinished && isWhole(saved)),
					'the old content',
				).toBe(true);
		}
		if (plan.faults.length + plan.drops.length === 0 && plan.cancelAfterMs === undefined)
			expect(failure).toBeUndefined();
		expect(result.stored.includes('CANARY'), 'a secret').toBe(false);
		const patiently = { timeout: 20_000 };
		if (store) await expect.poll(() => store.list(folder), patiently).toEqual(['f']);
		// n8n's own client keeps its connection to the token endpoint.
		const isRefreshed = site.requests.some(({ url }) => url === '/token');
		await expect
			.poll(
				async () => (isRefreshed ? 0 : await site.connections()) + relay.openSockets(),
				patiently,
			)
			.toBe(0);
		await Promise.all([site.close(), relay.close()]);
		return hasWorked;
	}

	test(
		`${SCHEDULES} seeded schedules end in the whole file, or in an error and the old one`,
		{ timeout: 1_800_000 },
		async () => {
			const timersLeft = watchTimers();
			const queue = fc.sample(schedule, { seed, numRuns: SCHEDULES }).entries();
			const broken: string[] = [];
			let worked = 0;
			const player = async () => {
				for (const [n, plan] of queue) {
					await play(plan, `s${n}`).then(
						(hasWorked) => (worked += Number(hasWorked)),
						(error) => broken.push(`${n} ${JSON.stringify(plan)}: ${error.message}`),
					);
				}
			};
			await Promise.all(Array.from({ length: AT_ONCE }, player));
			expect(broken).toEqual([]);
			console.log(`${worked} of ${SCHEDULES} runs got their file through`);
			// Both endings must be common, or the schedules prove little.
			expect(worked / SCHEDULES).toBeGreaterThan(0.4);
			expect(worked / SCHEDULES).toBeLessThan(0.9);
			expect(openTemporaryFiles()).toEqual([]);
			await expect.poll(timersLeft, { timeout: 3000 }).toEqual([]);
		},
	);

	// A limit on file size makes writes fail at a chosen offset, as a full disk does.
	test.skipIf(!isLinux)(
		'a full disk is an error that keeps the old file',
		{ timeout: 1_800_000 },
		async () => {
			const { link } = await siteOf({ f: versionOf(50_000, 1) });
			const limit = (pid: number, bytes: number | string) =>
				execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
			const onDisks = stores.filter(({ pid }) => pid);
			const property = fc.asyncProperty(
				fc.constantFrom(...onDisks),
				fc.integer({ min: 1000, max: 400_000 }),
				fc.boolean(),
				async (store, room, isSpooled) => {
					await store.put('full/f', 'old');
					const pid = isSpooled ? process.pid : store.pid!;
					const paths = Array(isSpooled ? 2 : 1).fill(`${store.folder('full')}/`);
					const parameters = {
						files: { file: [{ link: link('f') }] },
						destinations: [store.kind],
						[`${store.kind}Paths`]: paths,
						// The FTP server may fall silent instead of answering.
						options: { retries: 0, timeout: 3 },
					};
					limit(pid, room);
					const { error } = await runNode('importFiles', parameters, {
						credentials: store.credentials(),
					}).finally(() => limit(pid, 'unlimited'));
					expect(error?.message).toMatch(
						pid === process.pid
							? /disk is full/
							: /disk is full|could not read or write|was cut|stalled/,
					);
					expect([
						String(await store.get('full/f')),
						await store.list('full'),
						openTemporaryFiles(),
					]).toEqual(['old', ['f'], []]);
				},
			);
			await fc.assert(property, { ...runs(12), endOnFailure: true });
		},
	);
});
