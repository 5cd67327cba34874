// The examples that poll are in trigger.test.ts, and the one for workers is in queueMode.test.ts.
import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
	LARGE_FILE_ROWS,
	SAMPLE_API,
	SAMPLE_TOKEN,
	example,
	nodeOf,
	serveSampleApi,
} from '../support/n8n/examples';
import { startN8n, type N8n } from '../support/n8n/instance';
import { lacks } from '../support/programs';
import { startPostgres } from '../support/servers/databases';
import { startMinio } from '../support/servers/minio';
import { until } from '../support/servers/process';
import { site } from '../support/sites';
import { sftpStore } from '../support/stores';

const READ = 'Read File From Link';
const TRANSFER = 'Transfer File';

describe.skipIf(lacks('minio', 'initdb', 'sshd'))('in a whole n8n', () => {
	let n8n: N8n;
	let api: Awaited<ReturnType<typeof serveSampleApi>>;
	let database: Awaited<ReturnType<typeof startPostgres>>;
	beforeAll(async () => {
		[n8n, api, database] = await Promise.all([startN8n(), serveSampleApi(), startPostgres()]);
	});
	afterAll(() => Promise.all([n8n.stop(), api.close(), database.stop()]));

	const loadFrom = (folder?: string) => (name: string, credentials?) =>
		example(name, { [SAMPLE_API]: api.origin, '~/.n8n-files': n8n.files }, credentials, folder);
	const load = loadFrom();

	async function attempt(workflow) {
		const { id } = await n8n.rest('POST', 'workflows', workflow);
		return await n8n.runInEditor(id, { trigger: workflow.nodes[0].name });
	}
	async function run(workflow, node = READ) {
		const { error, of } = await attempt(workflow);
		expect(error).toBeUndefined();
		return of(node);
	}
	async function bucket(env?: Record<string, string>) {
		const minio = await startMinio('my-bucket', env);
		onTestFinished(minio.stop);
		const fields = { ...minio.credential, forcePathStyle: false };
		const contentOf = async (key: string) => await (await minio.call('GET', key)).text();
		return { ...minio, contentOf, s3: await n8n.credential('fileLinksS3Api', fields) };
	}

	describe.each([
		['the example', load, READ],
		["version 0.1.0's example", loadFrom('test/fixtures/0.1.0/examples'), 'Only paid orders'],
	])('%s', (_name, load, filteringNode) => {
		test('link-to-filtered-rows', async () => {
			const { rows } = await run(load('link-to-filtered-rows'), filteringNode);
			expect(rows.map(({ status }) => status)).toEqual(Array(9).fill('paid'));
		});

		test('request-wait-read', async () => {
			const { rows } = await run(load('request-wait-read'));
			expect([rows.length, rows[0].report]).toEqual([
				14,
				{ id: 17, url: `${api.origin}/files/orders.csv?redacted` },
			]);
		});

		test('daily-vendor-file', async () => {
			rmSync(join(n8n.files, 'vendor'), { recursive: true, force: true });
			await run(load('daily-vendor-file'));
			expect(readdirSync(n8n.files, { recursive: true }).join()).toMatch(
				/vendor\/latest.csv.*vendor\/(\d{4})\/(\d\d)\/orders-\1-\2-\d\d.csv/,
			);
		});

		test('attachments-to-s3', async () => {
			const { s3, keys } = await bucket();
			const workflow = load('attachments-to-s3', { transferFile: s3 });
			expect((await run(workflow, TRANSFER)).hints).toEqual([
				'3 files copied, 0 skipped, 0 failed',
			]);
			expect((await run(workflow, TRANSFER)).hints).toEqual([
				'0 files copied, 3 skipped, 0 failed',
			]);
			expect(await keys('')).toEqual([1, 2, 3].map((id) => `attachments/${id}/orders.csv`));
		});

		test('large-file-to-postgres, with large-file-batch', async () => {
			database.query('DROP TABLE IF EXISTS orders');
			const credentials = { postgres: await n8n.credential('postgres', database.credential) };
			const workflow = load('large-file-to-postgres', credentials);
			nodeOf(workflow, READ).parameters.workflowId.value = await n8n.publish(
				load('large-file-batch', credentials),
			);
			expect((await run(workflow)).rows).toMatchObject([{ rows: LARGE_FILE_ROWS, batches: 4 }]);
			expect(database.query('SELECT count(*), max(total) FROM orders')).toBe(
				`${LARGE_FILE_ROWS}|499.50`,
			);
		});

		test('uploaded-sample', async () => {
			const workflow = load('uploaded-sample');
			const form = (workflow.nodes[0].webhookId = crypto.randomUUID());
			const id = await n8n.publish(workflow);
			const body = new FormData();
			body.set('field-0', new File(['a,b\n1,2\n'], 'sample.csv'));
			await until(
				async () => (await fetch(`${n8n.origin}/form/${form}`, { method: 'POST', body })).ok,
				'the form',
			);
			const saved = await n8n.execution(await until(async () => (await n8n.executionIds(id))[0]));
			expect(saved.of(READ).rows).toEqual([{ a: '1', b: '2' }]);
		});
	});

	test('attachments-to-s3 puts a file in place only with the right checksum', async () => {
		const { s3, keys } = await bucket();
		const workflow = load('attachments-to-s3', { transferFile: s3 });
		const orders = api.files['/files/orders.csv'];
		const restore = () => void (api.files['/files/orders.csv'] = orders);
		onTestFinished(restore);
		api.files['/files/orders.csv'] = orders.replace('129.50', '921.50');
		expect(JSON.stringify((await attempt(workflow)).error)).toContain('Expected Checksum');
		expect(await keys('')).toEqual([]);

		restore();
		const [{ sha256, transfer }] = (await run(workflow, TRANSFER)).rows;
		expect(transfer).toMatchObject({ status: 'saved', sha256 });
	});

	test('protected-report', async () => {
		const withToken = async (token: string) =>
			load('protected-report', {
				readFileFromLink: await n8n.credential('fileLinksSignInApi', {
					baseUrl: api.origin,
					token,
				}),
			});
		expect((await run(await withToken(SAMPLE_TOKEN))).rows).toHaveLength(14);
		expect((await attempt(await withToken('wrong'))).error.message).toContain('401');
	});

	test('bad-rows-to-review', async () => {
		const tables = `projects/${(await n8n.rest('GET', 'projects/personal')).id}/data-tables`;
		const columns = ['file', 'kind', 'reason', 'text'].map((name) => ({ name, type: 'string' }));
		const { id } = await n8n.rest('POST', tables, {
			name: 'Rows to review',
			columns: [...columns, { name: 'line', type: 'number' }],
		});
		const { rows } = await run(load('bad-rows-to-review'));
		expect([rows.length, rows[0].total]).toEqual([12, 129.5]);
		const { data } = await n8n.rest('GET', `${tables}/${id}/rows`);
		expect(data.sort((a, b) => a.line - b.line)).toMatchObject([
			{
				line: 4,
				text: expect.stringContaining('unknown'),
				reason: expect.stringContaining('total'),
			},
			{ line: 8, text: expect.stringContaining('Quito,EC'), file: 'orders-with-mistakes.csv' },
		]);
	});

	test('sftp-to-s3-mirror', async () => {
		const [{ s3, keys, contentOf }, server] = await Promise.all([bucket(), sftpStore()]);
		onTestFinished(server.stop);
		const sftp = await n8n.credential('fileLinksSftpApi', server.credential);
		const workflow = load('sftp-to-s3-mirror', {
			manageFiles: sftp,
			transferFile: { ...sftp, ...s3 },
		});
		const anHourAgo = Date.now() / 1000 - 3600;
		async function put(path: string, content: string) {
			await server.put(path, content);
			utimesSync(join(server.root, path), anHourAgo, anHourAgo);
		}
		await put('outgoing/a.csv', 'first');
		await put('outgoing/2027/a.csv', 'second');
		await server.put('outgoing/arriving.csv', 'half');
		expect((await run(workflow, TRANSFER)).hints).toEqual(['2 files copied, 0 skipped, 0 failed']);
		expect(await keys('')).toEqual(['mirror/outgoing/2027/a.csv', 'mirror/outgoing/a.csv']);

		await put('outgoing/a.csv', 'first, changed');
		expect((await run(workflow, TRANSFER)).hints).toEqual(['1 file copied, 1 skipped, 0 failed']);
		expect(await contentOf('mirror/outgoing/a.csv')).toBe('first, changed');
	});

	test('upload-to-gcs-or-r2, on a MinIO in their region', async () => {
		const { s3, contentOf } = await bucket({ MINIO_SITE_REGION: 'auto' });
		await run(load('upload-to-gcs-or-r2', { transferFile: s3 }));
		expect(await contentOf('reports/orders.csv')).toBe(api.files['/files/orders.csv']);
	});

	test('upload-to-azure-blob, on a stand-in that demands what Put Blob does', async () => {
		const blobs = {};
		const azure = await site(async (request, response) => {
			const { method, url, headers } = request;
			const isRight =
				method === 'PUT' && headers['x-ms-blob-type'] === 'BlockBlob' && headers['content-length'];
			if (isRight) blobs[url!] = await text(request);
			response.writeHead(isRight ? 201 : 400).end();
		});
		const workflow = example('upload-to-azure-blob', {
			[SAMPLE_API]: api.origin,
			'https://myaccount.blob.core.windows.net': azure.origin,
		});
		const { rows } = await run(workflow, TRANSFER);
		expect(blobs).toEqual({
			'/my-container/orders.csv?sv=2022-11-02&sr=c&sp=cw&sig=YOUR-SIGNATURE':
				api.files['/files/orders.csv'],
		});
		expect(rows[0].transfer.path).toBe(`${azure.origin}/my-container/orders.csv?redacted`);
	});
});
