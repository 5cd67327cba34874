// Whole file or clear error, no secret in either, and nothing left behind.
import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runNode } from '../support/engine';
import { allStores, temporaryFilesLeft, testSchedules } from '../support/faultSuite';
import { versionOf } from '../support/faultySite';
import { helperIds } from '../support/helper';
import { lacks } from '../support/programs';
import { runs } from '../support/seeded';
import { siteOf } from '../support/sites';
import { STORES } from '../support/stores';

const isLinux = process.platform === 'linux';

describe.skipIf(lacks(...STORES.flatMap(({ needs }) => needs)))('under faults', () => {
	const stores = allStores();

	testSchedules(stores, { faults: 100, kills: 6 });

	// A limit on file size makes writes fail at a chosen offset, as a full disk does.
	test.skipIf(!isLinux)(
		'a full disk is an error that keeps the old file',
		{ timeout: 1_800_000 },
		async () => {
			const { link } = await siteOf({ f: versionOf(50_000, 1), 'small.csv': versionOf(1, 1) });
			const limit = (pid: number, bytes: number | string) =>
				execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
			const onDisks = stores.filter(({ pid }) => pid);
			const property = fc.asyncProperty(
				fc.constantFrom(...onDisks),
				fc.integer({ min: 1000, max: 400_000 }),
				fc.boolean(),
				async (store, room, isSpooled) => {
					await store.put('full/f', 'old');
					// Any run makes sure that a helper process is there.
					await runNode('readFileFromLink', { link: link('small.csv') });
					const isOwnDisk = isSpooled || store.kind === 'local';
					const pid = isOwnDisk ? helperIds()[0] : store.pid!;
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
						isOwnDisk ? /disk is full/ : /disk is full|could not read or write|was cut|stalled/,
					);
					expect([
						String(await store.get('full/f')),
						await store.list('full'),
						temporaryFilesLeft(),
					]).toEqual(['old', ['f'], []]);
				},
			);
			await fc.assert(property, { ...runs(12), endOnFailure: true });
		},
	);
});
