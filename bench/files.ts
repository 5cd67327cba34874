// The files that are read, each with the built-in route that reads it.
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { tarOf, xlsxOf, zipOf } from '../test/support/files';
import { builtIn, download, extract, type NodeSpec } from '../test/support/n8n/workflows';
import {
	csvOf,
	longTexts,
	messyCsv,
	multiLineOrders,
	nestedRecords,
	nonLatin,
	orders,
	recordsOf,
	wide,
} from './data';
import { sized } from './settings';
import {
	htmlOf,
	jsonAtPath,
	jsonLinesOf,
	lockedZipOf,
	parquetOf,
	workbookOf,
	xmlOf,
} from './writers';

type Route = (link: string) => NodeSpec[];

export interface TestFile {
	name: string;
	make(rows: number): Buffer | Promise<Buffer>;
	rows: number;
	ending: string;
	peer?: Route;
	type?: string;
	parameters?: object;
	accounts?: object;
}

const via =
	(operation: string, options = {}): Route =>
	(link) => [download(link), extract(operation, options)];
const viaUnpacking: Route = (link) => [
	download(link),
	builtIn('compression', 1.1, { operation: 'decompress', outputPrefix: 'file_' }),
	extract('csv', {}, 'file_0'),
];
const splitOut = builtIn('splitOut', 1, { fieldToSplitOut: 'data.items', options: {} });
const viaBareParse: Route = (link) => [
	{ name: 'Bare', type: 'CUSTOM.bareLines', typeVersion: 1, parameters: { link } },
];

const kind =
	(usual: Partial<TestFile>) =>
	(name: string, make: TestFile['make'], own: Partial<TestFile> = {}) =>
		({ name, make, rows: sized(100_000), ...usual, ...own }) as TestFile;

const parameters = { recordsPath: 'data.items' };
const csv = kind({ ending: 'csv', peer: via('csv') });
const packed = kind({ peer: viaUnpacking });
const json = kind({
	ending: 'json',
	parameters,
	peer: (link) => [download(link, 'json'), splitOut],
});
const workbook = kind({ rows: sized(10_000) });

const plainCsv = (rows: number) => csvOf(orders(rows));
const xlsx = (rows: number) => xlsxOf({ Orders: orders(rows) });
const flatJson = (rows: number) => jsonAtPath(recordsOf(orders(rows)));
const withLongIds = (rows: number) =>
	Buffer.from(
		String(flatJson(rows)).replace(/"id":(\d+)/g, (_, id) => `"id":1${id.padStart(18, '7')}`),
	);
const password = 'open sesame';

export const TINY_CSV = csv('CSV', plainCsv, { rows: 10 });
export const MULTI_LINE_CSV = csv('CSV, multi-line cells', (n) => csvOf(multiLineOrders(n)));
export const FLAT_JSON = json('JSON', flatJson);

export const FILES: TestFile[] = [
	csv('CSV, plain', plainCsv),
	MULTI_LINE_CSV,
	csv('CSV, all quoted', (n) => csvOf(orders(n), { quoteAll: true, lineEnd: '\r\n' })),
	csv('CSV, 200 columns', (n) => csvOf(wide(n)), { rows: sized(10_000) }),
	csv('CSV, messy', (n) => messyCsv(orders(n)), {
		peer: via('csv', {
			delimiter: ';',
			fromLine: 3,
			relaxQuotes: true,
			skipRecordsWithErrors: { value: { enabled: true, maxSkippedRecords: -1 } },
		}),
	}),
	csv('CSV, long text cells', (n) => csvOf(longTexts(n)), { rows: sized(5000) }),
	csv('CSV, non-Latin text', (n) => csvOf(nonLatin(n))),
	csv('CSV, one column', (n) => csvOf(orders(n).map((row) => [row[3]]))),
	csv('CSV, tab-separated', (n) => csvOf(orders(n), { delimiter: '\t' }), {
		peer: via('csv', { delimiter: '\t' }),
	}),
	packed('CSV in gzip', (n) => gzipSync(plainCsv(n)), { ending: 'csv.gz' }),
	packed('CSV in ZIP', (n) => zipOf({ 'r.csv': plainCsv(n) }), { ending: 'zip' }),
	packed('CSV in tar.gz', async (n) => gzipSync(await tarOf({ 'r.csv': plainCsv(n) })), {
		ending: 'tar.gz',
	}),
	packed('CSV in Zstandard', (n) => zstdCompressSync(plainCsv(n)), {
		ending: 'csv.zst',
		peer: undefined,
	}),
	packed('CSV in ZIP with AES', (n) => lockedZipOf('r.csv', plainCsv(n), password), {
		ending: 'zip',
		peer: undefined,
		parameters: { options: { hasPassword: true } },
		accounts: { fileLinksArchiveApi: { password } },
	}),
	FLAT_JSON,
	json('JSON, nested', (n) => jsonAtPath(nestedRecords(n)), { rows: sized(50_000) }),
	json('JSON, 19-digit IDs', withLongIds),
	json('JSON lines', (n) => jsonLinesOf(orders(n)), {
		ending: 'jsonl',
		parameters: {},
		peer: viaBareParse,
	}),
	json('XML', (n) => xmlOf(orders(n)), {
		ending: 'xml',
		rows: sized(50_000),
		peer: (link) => [download(link, 'text'), builtIn('xml', 1, { options: {} }), splitOut],
	}),
	workbook('Excel .xlsx', xlsx, { ending: 'xlsx', rows: sized(50_000), peer: via('xlsx') }),
	workbook('Excel .xls', (n) => workbookOf(orders(n), 'xls'), { ending: 'xls', peer: via('xls') }),
	workbook('OpenDocument .ods', (n) => workbookOf(orders(n), 'ods'), {
		ending: 'ods',
		peer: via('ods'),
	}),
	workbook('HTML table', (n) => htmlOf(orders(n)), {
		ending: 'xls',
		type: 'application/vnd.ms-excel',
		peer: via('html'),
	}),
	kind({ ending: 'parquet' })('Parquet', (n) => parquetOf(orders(n))),
	TINY_CSV,
	json('JSON', flatJson, { rows: 10 }),
	workbook('Excel .xlsx', xlsx, { ending: 'xlsx', rows: 10, peer: via('xlsx') }),
];
