// One story, told in order: workflows are published, n8n is killed, and n8n starts again.
// n8n polls once a minute, so all workflows wait through the same polls.
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SAMPLE_API, example, nodeOf, serveSampleApi } from '../support/n8n/examples';
import { startN8n, type N8n } from '../support/n8n/instance';
import { batchTrigger, builtIn, chain, ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { serve } from '../support/servers/http';
import { until } from '../support/servers/process';
import { onDisk, sftpStore } from '../support/stores';

const READ = 'Read File From Link';
const THREE_POLLS_MS = 200_000;
const BAD_FILE = '<!DOCTYPE html><html><body>The export failed</body></html>';
const ordersOf = (name: string) => `id,customer,total\n1,${name},10\n2,${name},20\n`;

/** An SFTP drop folder, and the system that its batches are loaded into. */
async function dropFolder() {
	const server = await sftpStore();
	const state = { loaded: [] as string[], hangsAt: '', isHanging: false };
	const system = await serve(async (request, response) => {
		const { customer } = (await json(request)) as { customer: string };
		if (customer === state.hangsAt) return (state.isHanging = true);
		state.loaded.push(customer);
		return response.end();
	});
	return Object.assign(state, {
		server,
		system,
		/** The file is dated an hour back, so that it counts as complete. */
		async drop(name: string, content = ordersOf(name)) {
			const [path, time] = [`incoming/${name}.csv`, Date.now() / 1000 - 3600];
			await server.put(path, content);
			utimesSync(join(server.root, path), time, time);
		},
		listing: () => server.list('incoming'),
		stop: () => Promise.all([server.stop(), system.close()]),
	});
}

describe.skipIf(lacks('sshd'))('across a kill of n8n', () => {
	const env = { N8N_RESTRICT_FILE_ACCESS_TO: scratchFolder('watched') };
	const disk = onDisk(env.N8N_RESTRICT_FILE_ACCESS_TO);
	let n8n: N8n;
	let api: Awaited<ReturnType<typeof serveSampleApi>>;
	let watched: Awaited<ReturnType<typeof dropFolder>>;
	let listed: typeof watched;
	const ids: Record<string, string> = {};

	async function dropExample(name: string, { server, system }: typeof watched) {
		const sftp = await n8n.credential('fileLinksSftpApi', server.credential);
		const credentials = { fileTrigger: sftp, manageFiles: sftp, readFileFromLink: sftp };
		const workflow = example(name, {}, credentials);
		const post = { method: 'POST', url: system.origin, sendBody: true, specifyBody: 'json' };
		nodeOf(workflow, READ).parameters.workflowId.value = await n8n.publish(
			chain([
				batchTrigger,
				builtIn('httpRequest', 4.2, { ...post, jsonBody: '={{ $json }}' }, { executeOnce: true }),
			]),
		);
		return workflow;
	}
	const diskTrigger = (folder: string) =>
		chain([
			ours('fileTrigger', { store: 'local', folder }, { name: 'File Trigger' }),
			ours('readFileFromLink', { source: 'local' }, { name: READ }),
		]);

	/** The workflow's runs from the first on, once it has that many. */
	async function runsOf(id: string, count: number) {
		const hasEnough = async () => (await n8n.executionIds(id)).length >= count;
		await until(hasEnough, `run ${count}`, THREE_POLLS_MS);
		return await Promise.all((await n8n.executionIds(id)).reverse().map(n8n.execution));
	}
	const namesIn = (run) => run.of('File Trigger').rows.map(({ name }) => name);

	beforeAll(async () => {
		[n8n, api, watched, listed] = await Promise.all([
			startN8n({ env }),
			serveSampleApi(),
			dropFolder(),
			dropFolder(),
		]);
		await Promise.all([watched.drop('a'), watched.drop('b', BAD_FILE)]);
		await disk.put('in/old.csv', 'n\n0\n');
		ids.disk = await n8n.publish(diskTrigger(join(n8n.files, 'in')));
		ids.watched = await n8n.publish(await dropExample('sftp-drop-folder', watched));
		ids.feed = await n8n.publish(example('changing-feed', { [SAMPLE_API]: api.origin }));
		ids.steadyFeed = await n8n.publish(
			example('changing-feed', {
				[`${SAMPLE_API}/files/orders.csv`]: `${api.origin}/files/all-orders.csv.gz`,
			}),
		);
		const scheduled = await dropExample('sftp-drop-folder-scheduled', listed);
		ids.listed = (await n8n.rest('POST', 'workflows', scheduled)).id;
	});
	afterAll(() => Promise.all([n8n.stop(), api.close(), watched.stop(), listed.stop()]));

	test("on disk, the trigger obeys n8n's file rule", async () => {
		const outside = scratchFolder('outside');
		await onDisk(outside).put('secret.csv', 'n\n1\n');
		const { id } = await n8n.rest('POST', 'workflows', diskTrigger(outside));
		const { error } = await n8n.runInEditor(id, { step: 'File Trigger' });
		expect(error.description).toContain('N8N_RESTRICT_FILE_ACCESS_TO');
	});

	test('changing-feed reads the feed when it is published', async () => {
		const [run] = await runsOf(ids.feed, 1);
		expect(run.of(READ).rows).toHaveLength(14);
		await runsOf(ids.steadyFeed, 1);
	});

	test('sftp-drop-folder loads and moves a file, and stops at a bad one', async () => {
		const [run] = await runsOf(ids.watched, 1);
		expect([namesIn(run), run.status]).toEqual([['a.csv', 'b.csv'], 'error']);
		expect(run.error.message).toContain('b.csv');
		expect([watched.loaded, await watched.listing()]).toEqual([['a'], ['b.csv', 'done/a.csv']]);
	});

	test('sftp-drop-folder-scheduled is killed in the middle, with only finished files moved', async () => {
		await Promise.all([listed.drop('a'), listed.drop('b', BAD_FILE), listed.drop('c')]);
		await listed.drop('d');
		listed.hangsAt = 'c';
		const triggerToStartFrom = { name: 'Every hour' };
		await n8n.rest('POST', `workflows/${ids.listed}/run`, { triggerToStartFrom });
		await until(() => listed.isHanging, 'the third file', 60_000);
		await n8n.stop('SIGKILL');
		expect([listed.loaded, await listed.listing()]).toEqual([
			['a'],
			['b.csv', 'c.csv', 'd.csv', 'done/a.csv'],
		]);
	});

	describe('and after the restart, with files that came meanwhile', () => {
		beforeAll(async () => {
			listed.hangsAt = '';
			api.files['/files/orders.csv'] = ordersOf('changed');
			await Promise.all([watched.drop('c'), disk.put('in/new.csv', 'n\n1\n')]);
			n8n = await startN8n({ env, home: n8n.home });
		});

		test('sftp-drop-folder-scheduled loads the rest once, and fails until the bad file is gone', async () => {
			const run = () => n8n.runInEditor(ids.listed, { trigger: 'Every hour' });
			expect((await run()).error.message).toContain('b.csv');
			expect(listed.loaded).toEqual(['a', 'c', 'd']);
			expect(await listed.listing()).toEqual(['b.csv', 'done/a.csv', 'done/c.csv', 'done/d.csv']);

			rmSync(join(listed.server.root, 'incoming/b.csv'));
			expect([(await run()).status, listed.loaded]).toEqual(['success', ['a', 'c', 'd']]);
		});

		test('sftp-drop-folder fires for the new file alone', async () => {
			const runs = await runsOf(ids.watched, 2);
			expect(runs.map(namesIn)).toEqual([['a.csv', 'b.csv'], ['c.csv']]);
			expect(watched.loaded).toEqual(['a', 'c']);
			expect(await watched.listing()).toEqual(['b.csv', 'done/a.csv', 'done/c.csv']);
		});

		test('on disk, the trigger passes over the old file, and fires for the new one', async () => {
			const runs = await runsOf(ids.disk, 1);
			expect([runs.map(namesIn), runs[0].of(READ).rows]).toEqual([[['new.csv']], [{ n: '1' }]]);
		});

		test('changing-feed reads the feed that changed, and not the other', async () => {
			const runs = await runsOf(ids.feed, 2);
			expect(runs.map(({ of }) => of(READ).rows.length)).toEqual([14, 2]);
			expect(await runsOf(ids.steadyFeed, 1)).toHaveLength(1);
		});
	});
});
