import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { LARGE_FILE_ROWS, example, serveSampleApi } from '../support/n8n/examples';
import { startN8n, type N8n } from '../support/n8n/instance';
import { lacks } from '../support/programs';
import { startPostgres } from '../support/servers/databases';
import { startMinio } from '../support/servers/minio';
import { until } from '../support/servers/process';

describe.skipIf(lacks('node', 'minio', 'initdb'))('the example', () => {
	let n8n: N8n;
	let api: Awaited<ReturnType<typeof serveSampleApi>>;
	beforeAll(async () => void ([n8n, api] = await Promise.all([startN8n(), serveSampleApi()])));
	afterAll(() => Promise.all([n8n.stop(), api.close()]));

	const load = (name: string, credentials?) =>
		example(
			name,
			{ 'https://api.example.com': api.origin, '~/.n8n-files': n8n.files },
			credentials,
		);
	async function run(workflow) {
		const { id } = await n8n.rest('POST', 'workflows', workflow);
		const result = await n8n.runInEditor(id, { trigger: workflow.nodes[0].name });
		expect(result.error).toBeUndefined();
		return result.of(workflow.nodes.at(-1).name);
	}

	test('link-to-filtered-rows', async () => {
		expect((await run(load('link-to-filtered-rows'))).rows.map(({ status }) => status)).toEqual(
			Array(9).fill('paid'),
		);
	});

	test('request-wait-read', async () => {
		const { rows } = await run(load('request-wait-read'));
		expect([rows.length, rows[0].report]).toEqual([
			14,
			{ id: 17, url: `${api.origin}/files/orders.csv?redacted` },
		]);
	});

	test('daily-vendor-file', async () => {
		await run(load('daily-vendor-file'));
		expect(readdirSync(n8n.files, { recursive: true }).join()).toMatch(
			/vendor\/latest.csv.*vendor\/(\d{4})\/(\d\d)\/orders-\1-\2-\d\d.csv/,
		);
	});

	test('attachments-to-s3', async () => {
		const minio = await startMinio('my-bucket');
		onTestFinished(minio.stop);
		const workflow = load('attachments-to-s3', {
			transferFile: await n8n.credential('fileLinksS3Api', minio.credential),
		});
		expect((await run(workflow)).hints).toEqual(['3 files copied, 0 skipped, 0 failed']);
		expect((await run(workflow)).hints).toEqual(['0 files copied, 3 skipped, 0 failed']);
		expect(await minio.keys('')).toEqual([1, 2, 3].map((id) => `attachments/${id}/orders.csv`));
	});

	test('large-file-to-postgres, with large-file-batch', async () => {
		const database = await startPostgres();
		onTestFinished(database.stop);
		const credentials = { postgres: await n8n.credential('postgres', database.credential) };
		const workflow = load('large-file-to-postgres', credentials);
		workflow.nodes.at(-1).parameters.workflowId.value = await n8n.publish(
			load('large-file-batch', credentials),
		);
		expect((await run(workflow)).rows).toMatchObject([{ rows: LARGE_FILE_ROWS, batches: 4 }]);
		expect(database.query('SELECT count(*), max(total) FROM orders')).toBe(
			`${LARGE_FILE_ROWS}|499.50`,
		);
	});

	test('uploaded-sample', async () => {
		const workflow = load('uploaded-sample');
		const id = await n8n.publish(workflow);
		const body = new FormData();
		body.set('field-0', new File(['a,b\n1,2\n'], 'sample.csv'));
		await until(
			async () =>
				(await fetch(`${n8n.origin}/form/${workflow.nodes[0].webhookId}`, { method: 'POST', body }))
					.ok,
			'the form',
		);
		const saved = await n8n.execution(await until(async () => (await n8n.executionIds(id))[0]));
		expect(saved.of('Read File From Link').rows).toEqual([{ a: '1', b: '2' }]);
	});
});
