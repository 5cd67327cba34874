import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectRedis } from '../../lib/locks/redis';
import { helperIds, signalHelpers } from '../support/helper';
import { LARGE_FILE_ROWS, SAMPLE_API, example, serveSampleApi } from '../support/n8n/examples';
import { homeWithPackage, startN8n, startN8nProcess, type N8n } from '../support/n8n/instance';
import { batchTrigger, batchesTo, builtIn, chain, ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { startPostgres, startRedis } from '../support/servers/databases';
import { until } from '../support/servers/process';
import { site, siteOf } from '../support/sites';

describe.skipIf(lacks('redis-server', 'initdb'))('on a main and two workers', () => {
	const files = scratchFolder('shared-disk');
	let redis: Awaited<ReturnType<typeof startRedis>>;
	let database: Awaited<ReturnType<typeof startPostgres>>;
	let main: N8n;
	let workers: Awaited<ReturnType<typeof startN8nProcess>>[];
	let lease: object;
	let watching: string;

	beforeAll(async () => {
		[redis, database] = await Promise.all([startRedis(), startPostgres()]);
		const env = {
			EXECUTIONS_MODE: 'queue',
			N8N_ENCRYPTION_KEY: 'only-for-this-test',
			N8N_RESTRICT_FILE_ACCESS_TO: files,
			QUEUE_BULL_REDIS_HOST: '127.0.0.1',
			QUEUE_BULL_REDIS_PORT: String(redis.port),
			QUEUE_BULL_REDIS_PASSWORD: redis.credential.password,
			DB_TYPE: 'postgresdb',
			DB_POSTGRESDB_HOST: '127.0.0.1',
			DB_POSTGRESDB_PORT: String(database.port),
			DB_POSTGRESDB_DATABASE: 'postgres',
		};
		main = await startN8n({ env });
		workers = await Promise.all(
			[0, 1].map(() => startN8nProcess('worker', homeWithPackage(), { env, heapMb: 512 })),
		);
		lease = await main.credential('fileLinksRedisApi', { ...redis.credential, database: 1 });

		// n8n polls once a minute, so the trigger's wait overlaps the other tests.
		const folder = join(files, 'watched');
		mkdirSync(folder);
		writeFileSync(join(folder, 'r.csv'), 'n\n1\n');
		watching = await main.publish(
			chain([
				ours('fileTrigger', { store: 'local', folder, includeExisting: true }, { name: 'Trigger' }),
				ours('readFileFromLink', { source: 'local' }),
			]),
		);
	});
	afterAll(async () => {
		await Promise.all([main, ...workers].map((server) => server.stop()));
		await Promise.all([redis.stop(), database.stop()]);
	});

	const workersThatRan = (runs: string[]) =>
		workers.filter((worker) =>
			runs.some((id) => worker.log().includes(`Worker started execution ${id} `)),
		);
	const workersOf = async (workflowId: string) =>
		workersThatRan(await main.executionIds(workflowId));
	const serialized = (link: string, folder: string, credentials?: object) =>
		ours(
			'importFiles',
			{
				files: { file: [{ link, fileName: 'f' }] },
				destinations: ['local'],
				localPaths: [join(files, folder, '/')],
				serializeJobs: true,
			},
			{ credentials },
		);
	const listing = (folder: string) =>
		readdirSync(files).includes(folder) ? readdirSync(join(files, folder)) : [];

	test('files pass through binary data in the database and through batches', async () => {
		const { link } = await siteOf({ 'r.csv': 'n\n1\n2\n3\n' });
		const id = await main.publish(chain([batchTrigger, builtIn('noOp', 1)]));
		const workflow = await main.deploy([
			ours('importFiles', { files: { file: [{ link: link('r.csv') }] } }, { name: 'Import' }),
			ours(
				'transferFile',
				{ source: 'binary', destination: 'local', folder: files, key: 'r.csv' },
				{ name: 'Transfer' },
			),
			ours('readFileFromLink', {
				source: 'local',
				sourcePath: join(files, 'r.csv'),
				...batchesTo(id, 2),
			}),
		]);
		await workflow.call();
		const { rows, error } = await workflow.lastRun();
		expect([error, rows]).toEqual([
			undefined,
			[{ fileName: 'r.csv', rows: 3, batches: 2, bytes: 8 }],
		]);
		expect(await workersOf(workflow.id)).toHaveLength(1);
	});

	test('the example batches-over-workers uses both workers, and each row arrives once', async () => {
		const api = await serveSampleApi();
		onTestFinished(api.close);
		// Without a primary key, a row that came twice would be there twice.
		database.query('CREATE TABLE orders (id bigint, customer text, total numeric)');
		const header = await main.credential('httpHeaderAuth', { name: 'X-Key', value: 'shared' });
		const postgres = await main.credential('postgres', database.credential);
		const workflow = example(
			'batches-over-workers',
			{ [SAMPLE_API]: api.origin, 'https://n8n.example.com': main.origin },
			{ httpRequest: header, webhook: header, postgres },
		);
		// Only a saved run tells which worker had it.
		workflow.settings.saveDataSuccessExecution = 'all';
		const id = await main.publish(workflow);
		expect((await main.post('order-batches', [])).status).toBe(403);

		const { error, of } = await main.runInEditor(id, { trigger: 'Start' });
		expect(error).toBeUndefined();
		expect(of('Read File From Link').rows).toMatchObject([{ rows: LARGE_FILE_ROWS, batches: 20 }]);
		expect(database.query('SELECT count(*), count(DISTINCT id) FROM orders')).toBe(
			`${LARGE_FILE_ROWS}|${LARGE_FILE_ROWS}`,
		);
		expect(await workersOf(id)).toHaveLength(2);

		// A batch that fails on a worker must fail the read.
		database.query('ALTER TABLE orders ADD CHECK (id <> 1) NOT VALID');
		const failed = await main.runInEditor(id, { trigger: 'Start' });
		expect(failed.error.message).toContain('The sub-workflow stopped');
	});

	test('serializing without Redis is refused', async () => {
		expect((await main.run([serialized('http://127.0.0.1:1/', 'none')])).error.message).toContain(
			'needs a Redis credential',
		);
	});

	test('twenty overlapping runs never overlap in the node', async () => {
		let [open, mostOpen] = [0, 0];
		const { origin, requests } = await site(async (_, response) => {
			mostOpen = Math.max(mostOpen, ++open);
			await sleep(200);
			open--;
			response.end('x');
		});
		const workflow = await main.deploy([serialized(origin, 'twenty', lease)]);
		const answers = await Promise.all(Array.from({ length: 20 }, () => workflow.call()));
		expect(answers.map(({ status }) => status)).toEqual(Array(20).fill(200));
		expect([requests.length, mostOpen]).toEqual([20, 1]);
		expect(await workersOf(workflow.id)).toHaveLength(2);
	});

	test('a run that loses its lease stops writing', async () => {
		const { origin, connections } = await site((_, response) => response.write('x'.repeat(5000)));
		const workflow = await main.deploy([serialized(origin, 'lost', lease)], {}, 'onReceived');
		await workflow.call();
		await until(() => listing('lost').length > 0, 'the partial file');
		const client = await connectRedis(
			{ ...redis.credential, database: 1 },
			AbortSignal.timeout(5000),
		);
		await client.send('FLUSHDB').finally(client.close);
		expect((await workflow.lastRun()).error.message).toContain('lost its turn');
		expect([listing('lost'), await connections()]).toEqual([[], 0]);
	});

	test('the File Trigger polls on the main, and its run goes to a worker', async () => {
		const run = await until(async () => (await main.executionIds(watching))[0], 'a poll', 180_000);
		expect((await main.execution(run)).rows).toEqual([{ n: '1' }]);
		expect(workersThatRan([run])).toHaveLength(1);
	});

	/** Starts a run whose first download hangs half-way. */
	async function hangingRun(folder: string) {
		const { origin, connections } = await site((_, response, n) =>
			n === 1 ? response.write('x'.repeat(5000)) : response.end('whole'),
		);
		const workflow = await main.deploy([serialized(origin, folder, lease)], {}, 'onReceived');
		await workflow.call();
		await until(() => listing(folder).length > 0, 'the partial file');
		const [worker] = await workersOf(workflow.id);
		return { workflow, worker, connections };
	}

	test('a run whose helper is killed takes its turn again, and finishes', async () => {
		const { workflow, worker } = await hangingRun('helper');
		expect(signalHelpers('SIGKILL', worker.child.pid)).toHaveLength(1);
		expect((await workflow.lastRun()).error).toBeUndefined();
		expect(listing('helper')).toEqual(['f']);
	});

	test("a killed worker's helper ends, its lease frees itself, and no partial file stays", async () => {
		const { workflow, worker, connections } = await hangingRun('killed');
		expect(helperIds(worker.child.pid)).toHaveLength(1);
		await worker.stop('SIGKILL');
		await until(async () => (await connections()) === 0, 'the end of the download');
		expect(listing('killed')).not.toContain('f');
		await workflow.call();
		await expect.poll(() => listing('killed'), { timeout: 90_000 }).toEqual(['f']);
	});
});
