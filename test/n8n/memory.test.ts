import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { xlsxOf } from '../support/files';
import { startN8n, type N8n } from '../support/n8n/instance';
import {
	UNSAVED,
	batchTrigger,
	batchesTo,
	builtIn,
	chain,
	ours,
	type NodeSpec,
} from '../support/n8n/workflows';
import { until } from '../support/servers/process';
import { siteOf } from '../support/sites';
import { tables } from '../support/tables';

const ENDLESS = 100_000_000;
const REFUSAL =
	/too many rows for n8n's memory.* \(stopped at ([\d,]+) rows?\). Set 'Output' to batches/;

const assignment = { id: 'a', name: 'checked', value: 'yes', type: 'string' };
/** What the budget leaves room for. The last node keeps the webhook's answer small. */
const LATER_NODES = [
	builtIn('set', 3.4, {
		assignments: { assignments: [assignment] },
		includeOtherFields: true,
		options: {},
	}),
	...[1, 2, 3, 4, 5].map((n) => builtIn('noOp', 1, {}, { name: `Later ${n}` })),
	builtIn('limit', 1),
];

const read = (link: string, rest = {}) => ours('readFileFromLink', { link, ...rest });

/** Runs the nodes several times at once, waits until n8n has saved every run, and tells of each. */
async function outcomesOf(
	n8n: N8n,
	nodes: NodeSpec[],
	{ runs = 1, input = [{}] } = {},
): Promise<string[]> {
	try {
		const workflow = await n8n.deploy([...nodes, ...LATER_NODES]);
		await Promise.all(Array.from({ length: runs }, () => workflow.call(input)));
		const filter = encodeURIComponent(JSON.stringify({ workflowId: workflow.id }));
		const saved = await until(
			async () => {
				const { results } = await n8n.rest('GET', `executions?filter=${filter}`);
				return results.every(({ status }) => status !== 'running') && results;
			},
			'the runs to be saved',
			300_000,
		);
		return await Promise.all(
			saved.map(async ({ id, status }) =>
				status === 'success' ? 'read' : (await n8n.execution(id)).error.message,
			),
		);
	} catch {
		await until(() => !n8n.isAlive(), 'n8n to end');
		return [n8n.log().includes('heap out of memory') ? 'out of memory' : n8n.log()];
	}
}

/** Finds the largest accepted size, and runs it through the later nodes. */
async function largestOf(
	n8n: N8n,
	nodeFor: (rows: number) => NodeSpec,
	input?: object[],
): Promise<number> {
	const [refusal] = await outcomesOf(n8n, [nodeFor(ENDLESS)], { input });
	expect(refusal).toMatch(REFUSAL);
	const most = Number(REFUSAL.exec(refusal)![1].replaceAll(',', ''));
	expect(await outcomesOf(n8n, [nodeFor(Math.floor(most * 0.99))], { input })).toEqual(['read']);
	return most;
}

describe('on a 512 MB heap', () => {
	let n8n: N8n;
	let subWorkflow: string;
	beforeAll(async () => {
		n8n = await startN8n({ heapMb: 512 });
		subWorkflow = await n8n.publish(chain([batchTrigger, builtIn('noOp', 1)], UNSAVED));
	});
	afterAll(() => n8n.stop());

	test.each([
		['1 column', 1, ''],
		['10 columns', 10, ''],
		['200 columns', 200, ''],
		['long text', 10, 'a remark '.repeat(100)],
		['Japanese text', 10, '東京都の倉庫'.repeat(20)],
		['90 KB cells', 2, 'x'.repeat(90_000)],
	])('n8n survives the largest accepted read of %s', async (shape, columns, text) => {
		const { origin } = await tables(text);
		const most = await largestOf(n8n, (rows) => read(`${origin}/${columns}/${rows}/f.csv`));
		console.log(`512 MB, ${shape}: stopped at ${most} rows`);
	});

	test('kept fields count for every row', async () => {
		const { origin } = await tables();
		const input = [
			{ lines: Array.from({ length: 2500 }, (_, n) => ({ n, text: `Line ${n} of the report` })) },
		];
		const link = (rows: number) => `${origin}/2/${rows}/f.csv`;
		expect(await outcomesOf(n8n, [read(link(5000), { keepFields: true })], { input })).toEqual([
			expect.stringMatching(REFUSAL),
		]);
		expect(await outcomesOf(n8n, [read(link(80), { keepFields: true })], { input })).toEqual([
			'read',
		]);
	});

	test('runs share the budget, and none of them gets a small file refused', async () => {
		const { origin } = await tables();
		const [large, small] = await Promise.all([
			outcomesOf(n8n, [read(`${origin}/10/30000/f.csv`), builtIn('wait', 1.1, { amount: 5 })], {
				runs: 4,
			}),
			outcomesOf(n8n, [builtIn('wait', 1.1, { amount: 2 }), read(`${origin}/10/3/f.csv`)], {
				input: Array(50).fill({}),
			}),
		]);
		expect([large.sort(), small]).toEqual([
			[...Array(3).fill(expect.stringMatching(REFUSAL)), 'read'],
			['read'],
		]);
	});

	const wide = (rows: number) =>
		`a,b\n0,x\n${Array.from({ length: rows }, (_, n) => `${n},${'x'.repeat(40_000)}${n}\n`).join('')}`;
	const integers = (name: string) => ({
		name,
		type: 'INT32' as const,
		data: Int32Array.from({ length: 1e6 }, (_, n) => n % 100),
	});

	test.each<[string, () => unknown, number]>([
		[
			'a Parquet file that unpacks to 800 MB',
			() => readFileSync(join(__dirname, '../fixtures/parquet/unpacks-to-800-mb.parquet')),
			20_000,
		],
		[
			'a million rows of 20 integers in one row group',
			() =>
				Buffer.from(
					parquetWriteBuffer({
						columnData: [...Array(20).keys()].map((n) => integers(`c${n}`)),
						rowGroupSize: 1e6,
					}),
				),
			1e6,
		],
		[
			'a workbook with 300 MB of shared strings',
			() =>
				xlsxOf({
					A: [
						['id', 'text'],
						...Array.from({ length: 10_000 }, (_, n) => [n, `${n} ${'y'.repeat(30_000)}`]),
					],
				}),
			10_000,
		],
		['40 KB rows after a small one', () => wide(6000), 6001],
	])('batches take %s', async (_, make, rows) => {
		const { link } = await siteOf({ f: (await make()) as Buffer });
		const run = await n8n.run([read(link('f'), batchesTo(subWorkflow))]);
		expect([run.error, run.rows]).toMatchObject([undefined, [{ rows }]]);
	});

	test('one row of five million values is refused, also in batches', async () => {
		const { link } = await siteOf({ 'f.json': `[{"a":1},{"a":[${'[],'.repeat(5e6)}1]}]` });
		for (const rest of [{}, batchesTo(subWorkflow)])
			expect((await n8n.run([read(link('f.json'), rest)])).error.message).toContain('memory');
	});

	test('a huge cell in a date column is a bad row', async () => {
		const { link } = await siteOf({ 'f.csv': `id,day\n1,${'1 '.repeat(120_000)}x\n` });
		const columnTypes = { column: [{ name: 'day', type: 'date' }] };
		const { error } = await n8n.run([read(link('f.csv'), { options: { columnTypes } })]);
		expect(error.message).toContain('which is not');
	});
});

test('100,000 rows of 10 columns pass on a 1 GB heap, as does the largest accepted read', async () => {
	const [n8n, { origin }] = [await startN8n({ heapMb: 1024 }), await tables('some text ')];
	onTestFinished(() => n8n.stop());
	const most = await largestOf(n8n, (rows) => read(`${origin}/10/${rows}/f.csv`));
	console.log(`1,024 MB, 10 columns: stopped at ${most} rows`);
	expect(most).toBeGreaterThan(100_000);
});
