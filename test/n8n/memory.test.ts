import { describe, expect, onTestFinished, test } from 'vitest';
import { startN8n, type N8n } from '../support/n8n/instance';
import {
	UNSAVED,
	batchTrigger,
	batchesTo,
	builtIn,
	chain,
	download,
	extract,
	ours,
	type NodeSpec,
} from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { until } from '../support/servers/process';
import { tables } from '../support/tables';

const ENDLESS = 100_000_000;
const WIDTHS = { narrow: 2, wide: 200 };

async function started(heapMb: number): Promise<N8n> {
	const n8n = await startN8n({ heapMb });
	onTestFinished(() => n8n.stop());
	return n8n;
}

/** Runs the nodes several times at once, waits until n8n has saved all it will, and tells of each run. */
async function outcomesOf(
	n8n: N8n,
	nodes: NodeSpec[],
	settings: object,
	runs = 1,
): Promise<string[]> {
	try {
		const workflow = await n8n.deploy([...nodes, builtIn('limit', 1)], settings);
		const answers = await Promise.all(Array.from({ length: runs }, () => workflow.call()));
		const listed = async () =>
			(
				await n8n.rest(
					'GET',
					`executions?filter=${encodeURIComponent(JSON.stringify({ workflowId: workflow.id }))}`,
				)
			).results;
		await until(
			async () => (await listed()).every(({ status }) => status !== 'running'),
			'the runs to be saved',
			120_000,
		);
		const failed = await Promise.all(
			(await listed())
				.filter(({ status }) => status === 'error')
				.map(({ id }) => n8n.execution(id)),
		);
		return [
			...answers.filter(({ status }) => status === 200).map(() => 'read'),
			...failed.map(({ error }) => error.message),
		];
	} catch {
		await until(() => !n8n.isAlive(), 'n8n to end');
		return [n8n.log().includes('heap out of memory') ? 'out of memory' : n8n.log()];
	}
}

const read = (link: string, rest = {}) => [ours('readFileFromLink', { link, ...rest })];
const REFUSAL =
	/too many rows for n8n's memory \(stopped at ([\d,]+) rows\). Set 'Output' to batches/;

async function rowsAtRefusal(n8n: N8n, link: string, settings: object): Promise<number> {
	const [refusal] = await outcomesOf(n8n, read(link), settings);
	expect(refusal).toMatch(REFUSAL);
	return Number(REFUSAL.exec(refusal)![1].replaceAll(',', ''));
}

describe.skipIf(lacks('node'))('the memory guard', () => {
	test.each([
		[400, 'narrow', 'saved'],
		[512, 'wide', 'saved'],
		[768, 'narrow', 'saved'],
		[400, 'wide', 'not saved'],
	])(
		'on a %i MB heap with %s rows, %s, stops in time, and no sooner than it must',
		async (heapMb, shape, saving) => {
			const [n8n, { origin }] = [await started(heapMb), await tables()];
			const settings = saving === 'saved' ? {} : UNSAVED;
			const link = (rows: number) => `${origin}/${WIDTHS[shape]}/${Math.round(rows)}/f.csv`;
			const most = await rowsAtRefusal(n8n, link(ENDLESS), settings);
			console.log(`${heapMb} MB, ${shape}, ${saving}: stopped at ${most} rows`);
			expect(await outcomesOf(n8n, read(link(most * 0.93)), settings)).toEqual(['read']);
			// Where each side ends varies by a few percent from run to run.
			expect(
				await outcomesOf(n8n, [download(link(most * 1.08)), extract('csv')], settings),
			).toEqual(['out of memory']);
		},
	);

	test.each([
		['long', 1024, 'a remark '.repeat(100)],
		['Japanese', 320, '東京都の倉庫'.repeat(10)],
	])('n8n can save %s text just below the stop, on a %i MB heap', async (_, heapMb, text) => {
		const [n8n, { origin }] = [await started(heapMb), await tables(text)];
		const most = await rowsAtRefusal(n8n, `${origin}/10/${ENDLESS}/f.csv`, {});
		const link = `${origin}/10/${Math.round(most * 0.93)}/f.csv`;
		expect(await outcomesOf(n8n, read(link), {})).toEqual(['read']);
	});

	test('an unsaved sub-workflow leaves room for its caller to save the rows', async () => {
		const [n8n, { origin }] = [await started(400), await tables()];
		const id = await n8n.publish(
			chain([batchTrigger, ...read(`${origin}/10/300000/f.csv`)], UNSAVED),
		);
		const call = builtIn('executeWorkflow', 1.2, { workflowId: batchesTo(id).workflowId });
		expect(await outcomesOf(n8n, [call], {})).toEqual([expect.stringMatching(REFUSAL)]);
	});

	test('several runs at once share the heap, and batches read what items cannot', async () => {
		const [n8n, { origin }] = [await started(512), await tables()];
		expect(await outcomesOf(n8n, read(`${origin}/10/${ENDLESS}/f.csv`), {}, 4)).toEqual(
			Array(4).fill(expect.stringMatching(REFUSAL)),
		);
		// Each of these fits alone, and all together do not.
		const outcomes = await outcomesOf(n8n, read(`${origin}/10/150000/f.csv`), {}, 4);
		expect(outcomes).toContain('read');
		expect(outcomes.filter((outcome) => outcome !== 'read' && !REFUSAL.test(outcome))).toEqual([]);

		const id = await n8n.publish(chain([batchTrigger, builtIn('noOp', 1)], UNSAVED));
		expect((await n8n.run(read(`${origin}/10/1000000/f.csv`, batchesTo(id)))).rows).toMatchObject([
			{ rows: 1_000_000 },
		]);
		const tooMany = await n8n.run(read(`${origin}/10/400000/f.csv`, batchesTo(id, 400_000)));
		expect(tooMany.error.description).toContain("Lower 'Batch Size'");
	});
});
