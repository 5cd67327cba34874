import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { builtIn, download, extract, ours } from '../test/support/n8n/workflows';
import { scratchFolder } from '../test/support/scratch';
import { csvOf, multiLineOrders, recordsOf, type Table } from './data';
import { sharedLab } from './lab';
import { onlyOnce, timed, type Contender } from './race';
import { number, raceTable } from './report';
import { isWanted, sized } from './settings';
import { host } from './site';
import { jsonLinesOf, jsonListOf, parquetOf } from './writers';

const ROWS = sized(1_000_000);
/** The Filter node takes minutes for all rows, so it gets this part, and its time is multiplied. */
const PART = 50;

const REFUNDED = {
	condition: { column: 'status', operator: 'equals', value: 'refunded' },
	sql: "status = 'refunded'",
	keeps: ({ status }) => status === 'refunded',
};
const CHEAP = {
	condition: { column: 'price', operator: 'lt', value: '10' },
	sql: 'price < 10',
	keeps: ({ price }) => price < 10,
};
const REFUNDED_INSIDE = {
	...REFUNDED,
	condition: { ...REFUNDED.condition, column: 'payment.status' },
	sql: "payment.status = 'refunded'",
};
const nestedJsonOf = (table: Table) =>
	Buffer.from(
		JSON.stringify(
			recordsOf(table).map(({ name, email, city, price, status, ...rest }) => ({
				...rest,
				customer: { name, email, city },
				payment: { price, status },
			})),
		),
	);
const CASES = [
	{ name: 'CSV, text equals', ending: 'csv', write: csvOf, ...REFUNDED },
	{ name: 'CSV, number less than', ending: 'csv', write: csvOf, ...CHEAP },
	{ name: 'JSON, text equals', ending: 'json', write: jsonListOf, ...REFUNDED },
	{ name: 'JSON, nested path equals', ending: 'json', write: nestedJsonOf, ...REFUNDED_INSIDE },
	{ name: 'JSON lines, text equals', ending: 'jsonl', write: jsonLinesOf, ...REFUNDED },
	{ name: 'Parquet, text equals', ending: 'parquet', write: parquetOf, ...REFUNDED },
];

const filterNode = builtIn('filter', 2.2, {
	conditions: {
		options: { caseSensitive: true, typeValidation: 'strict', version: 2 },
		combinator: 'and',
		conditions: [
			{
				leftValue: '={{ $json.status }}',
				operator: { type: 'string', operation: 'equals' },
				rightValue: 'refunded',
			},
		],
	},
});

export async function benchFiltering(): Promise<void> {
	const lab = await sharedLab();
	const database = await DuckDBInstance.create(':memory:', {
		autoinstall_known_extensions: 'false',
	});
	const duckDb = await database.connect();
	const table = multiLineOrders(ROWS);
	const records = recordsOf(table);

	async function withFilterNode(): Promise<Contender> {
		const link = await host('part.csv', csvOf(table.slice(0, 1 + ROWS / PART)));
		const run = await lab.workflow([download(link), extract('csv'), filterNode]);
		return onlyOnce(async () => ({ ms: PART * (await run())!.ms }));
	}

	const row = raceTable(
		`Keeping 1% of ${number(ROWS)} rows`,
		'DuckDB',
		`Built-in nodes, ${PART} times their time for ${number(ROWS / PART)} rows`,
	);
	for (const each of CASES.filter(({ name }) => isWanted(name))) {
		const { name, ending, write, condition, sql, keeps } = each;
		const [content, path] = [write(table), join(scratchFolder('duckdb'), `r.${ending}`)];
		writeFileSync(path, content);
		const link = await host(`r.${ending}`, content);
		const expected = records.filter(keeps as never).length;
		const node = ours('readFileFromLink', { link, conditions: { condition: [condition] } });
		await row(
			name,
			await lab.workflow([node], { expected }),
			timed(async () => {
				const result = await duckDb.runAndReadAll(`FROM '${path}' WHERE ${sql}`);
				if (result.getRowObjectsJS().length !== expected) throw new Error('DuckDB kept other rows');
			}),
			each === CASES[0] ? await withFilterNode() : undefined,
		);
	}
	database.closeSync();
}
