import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { tarOf, xlsxOf, zipOf } from '../test/support/files';
import { builtIn, download, extract, ours, type NodeSpec } from '../test/support/n8n/workflows';
import {
	csvOf,
	longTexts,
	messyCsv,
	nestedRecords,
	nonLatin,
	orders,
	recordsOf,
	wide,
	type Table,
} from './data';
import { openLab, race } from './lab';
import { isWanted, memory, printHead, printRow, speedUp, time } from './table';

const ROWS = 100_000;

type Route = (link: string) => NodeSpec[];
const viaCsv =
	(options = {}): Route =>
	(link) => [download(link), extract('csv', options)];
const viaUnpacking: Route = (link) => [
	download(link),
	builtIn('compression', 1.1, { operation: 'decompress', outputPrefix: 'file_' }),
	extract('csv', {}, 'file_0'),
];
const viaSplitOut: Route = (link) => [
	download(link, 'json'),
	builtIn('splitOut', 1, { fieldToSplitOut: 'data.items', options: {} }),
];
const viaBareParse: Route = (link) => [
	{ name: 'Bare', type: 'CUSTOM.bareLines', typeVersion: 1, parameters: { link } },
];

const atPath = (items: object[]) => Buffer.from(JSON.stringify({ data: { items } }));
const parquetOf = ([names, ...rows]: Table) =>
	Buffer.from(
		parquetWriteBuffer({
			columnData: names.map((name, c) => ({ name: String(name), data: rows.map((row) => row[c]) })),
		}),
	);

const CASES: [
	name: string,
	file: string,
	rows: number,
	make: (rows: number) => Buffer | Promise<Buffer>,
	peer?: Route,
][] = [
	['CSV, 10 rows', 'r.csv', 10, (n) => csvOf(orders(n)), viaCsv()],
	['CSV, plain', 'r.csv', ROWS, (n) => csvOf(orders(n)), viaCsv()],
	[
		'CSV, all quoted',
		'r.csv',
		ROWS,
		(n) => csvOf(orders(n), { quoteAll: true, lineEnd: '\r\n' }),
		viaCsv(),
	],
	['CSV, gzip', 'r.csv.gz', ROWS, (n) => gzipSync(csvOf(orders(n))), viaUnpacking],
	['CSV, 200 columns', 'r.csv', 10_000, (n) => csvOf(wide(n)), viaCsv()],
	[
		'CSV, messy',
		'r.csv',
		ROWS,
		(n) => messyCsv(orders(n)),
		viaCsv({
			delimiter: ';',
			fromLine: 3,
			relaxQuotes: true,
			skipRecordsWithErrors: { value: { enabled: true, maxSkippedRecords: -1 } },
		}),
	],
	['CSV, long text cells', 'r.csv', 5000, (n) => csvOf(longTexts(n)), viaCsv()],
	['CSV, non-Latin text', 'r.csv', ROWS, (n) => csvOf(nonLatin(n)), viaCsv()],
	['CSV, one column', 'r.csv', ROWS, (n) => csvOf(orders(n).map((row) => [row[3]])), viaCsv()],
	[
		'Tab-separated',
		'r.csv',
		ROWS,
		(n) => csvOf(orders(n), { delimiter: '\t' }),
		viaCsv({ delimiter: '\t' }),
	],
	['CSV in ZIP', 'r.zip', ROWS, (n) => zipOf({ 'r.csv': csvOf(orders(n)) }), viaUnpacking],
	[
		'CSV in tar.gz',
		'r.tar.gz',
		ROWS,
		async (n) => gzipSync(await tarOf({ 'r.csv': csvOf(orders(n)) })),
		viaUnpacking,
	],
	['JSON at a path', 'r.json', ROWS, (n) => atPath(recordsOf(orders(n))), viaSplitOut],
	['JSON, nested', 'r.json', 50_000, (n) => atPath(nestedRecords(n)), viaSplitOut],
	[
		'JSON, 19-digit IDs',
		'r.json',
		ROWS,
		(n) =>
			Buffer.from(
				String(atPath(recordsOf(orders(n)))).replace(
					/"id":(\d+)/g,
					(_, id) => `"id":1${id.padStart(18, '7')}`,
				),
			),
		viaSplitOut,
	],
	[
		'JSON lines',
		'r.jsonl',
		ROWS,
		(n) =>
			Buffer.from(
				recordsOf(orders(n))
					.map((record) => `${JSON.stringify(record)}\n`)
					.join(''),
			),
		viaBareParse,
	],
	[
		'Excel, 10 rows',
		'r.xlsx',
		10,
		(n) => xlsxOf({ Orders: orders(n) }),
		(link) => [download(link), extract('xlsx')],
	],
	[
		'Excel',
		'r.xlsx',
		ROWS,
		(n) => xlsxOf({ Orders: orders(n) }),
		(link) => [download(link), extract('xlsx')],
	],
	['Parquet', 'r.parquet', ROWS, (n) => parquetOf(orders(n))],
];

export async function benchReading(): Promise<void> {
	const lab = await openLab();
	printHead(
		'Reading into items',
		'File',
		'Rows',
		'This package',
		'Peer',
		'Speed-up',
		'Longest hold',
	);
	for (const [name, file, rows, make, peer] of CASES.filter(([name]) => isWanted(name))) {
		const link = lab.host(file, await make(rows));
		const node = ours('readFileFromLink', {
			link,
			recordsPath: file === 'r.json' ? 'data.items' : '',
		});
		const contenders = [await lab.workflow([node]), peer && (await lab.workflow(peer(link)))];
		const [mine, theirs] = await race(contenders, rows === 10 ? 31 : file === 'r.xlsx' ? 3 : 7);
		if (mine.items !== rows) throw new Error(`${name} gave ${mine.items} rows`);
		printRow(
			name,
			rows.toLocaleString('en-US'),
			time(mine),
			time(theirs),
			speedUp(mine, theirs),
			time({ ms: mine.longestHoldMs! }),
		);
	}
	await lab.close();
	if (isWanted('Excel')) await benchExcelMemory();
}

/** A process keeps the memory that it once needed, so each side gets a new n8n. */
async function benchExcelMemory(): Promise<void> {
	const workbook = await xlsxOf({ Orders: orders(ROWS) });
	const added: string[] = [];
	for (const route of [
		(link) => [ours('readFileFromLink', { link })],
		(link) => [download(link), extract('xlsx')],
	] as Route[]) {
		const lab = await openLab();
		const run = async (link: string) =>
			await (
				await lab.workflow(route(link), undefined, { measuresMemory: true })
			)();
		await run(lab.host('small.xlsx', await xlsxOf({ Orders: orders(10) })));
		added.push(memory(await run(lab.host('r.xlsx', workbook))));
		await lab.close();
	}
	printHead('Added memory', 'File', 'This package', 'Built-in nodes');
	printRow('Excel, 100,000 rows', ...added);
}
