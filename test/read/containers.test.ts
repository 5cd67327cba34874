import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { STYLE, tarOf, xlsxOf, zipOf } from '../support/files';
import { latin1, read, refusalOf, rowsOf } from '../support/reading';

describe.each([
	['ZIP', zipOf],
	['ZIP64', (contents) => zipOf(contents, { zip64: true })],
	['tar', tarOf],
	['tar.gz', async (contents) => gzipSync(await tarOf(contents))],
])('%s', (_name, archiveOf) => {
	test('reads the data files in order, and names the rest', async () => {
		const archive = await archiveOf({
			'b/März.csv': 'id,n\n1,2\n\n',
			'__MACOSX/b/._März.csv': '\0\x05',
			'README.txt': 'Hello',
			'a.json.gz': gzipSync('[{"id":3}]'),
		});
		expect(await read(archive, { fileField: 'at' })).toEqual({
			rows: [
				{ id: '1', n: '2', at: { name: 'b/März.csv', row: 1 } },
				{ id: 3, at: { name: 'a.json.gz', row: 1 } },
			],
			notes: 'read 2 members; skipped "README.txt"',
		});
	});

	test('takes a pattern, and lists the members if none matches', async () => {
		const archive = await archiveOf({ 'x/a.csv': 'id\n1\n', 'x/B.CSV': 'id\n2\n' });
		expect(await rowsOf(archive, { entries: 'b*.csv' })).toEqual([{ id: '2' }]);
		expect(await refusalOf(archive, { entries: '*.json' })).toContain('"x/a.csv", "x/B.CSV"');
	});

	test('counts real bytes across members', async () => {
		const member = `id\n${'1\n'.repeat(30_000)}`;
		expect(await rowsOf(await archiveOf({ 'a.csv': member }), { maxBytes: 100_000 })).toHaveLength(
			30_000,
		);
		expect(
			await refusalOf(await archiveOf({ 'a.csv': member, 'b.csv': member }), { maxBytes: 100_000 }),
		).toContain("'Max File Size'");
	});

	test('names the member of a bad row, and refuses a cut archive', async () => {
		const archive = await archiveOf({ 'a.csv': `a,b\n1,2,3\n${'4,5\n'.repeat(999)}` });
		expect(await refusalOf(archive)).toMatch(/^In "a.csv": Line 2/);
		expect(
			await refusalOf(archive.subarray(0, archive.length >> 1), { onBadRow: 'skip' }),
		).toContain('damaged or cut short');
	});
});

test('a ZIP member must match its checksum', async () => {
	const zip = await zipOf({ 'a.csv': 'id\n11111\n' }, { compress: false });
	zip.write('2', zip.indexOf('11111'));
	expect(await refusalOf(zip)).toContain('damaged');
});

test('what cannot be read is refused by what it is', async () => {
	const encrypted = await zipOf({ 'a.csv': 'id\n1\n' });
	encrypted[encrypted.indexOf('PK\x01\x02') + 8] |= 1;
	const padded = (start: string) => Buffer.concat([latin1(start), Buffer.alloc(600)]);
	const files: [string | Buffer, string][] = [
		['%PDF-1.7\n1 0 obj', 'a PDF file'],
		[padded('\xff\xd8\xff\xe0'), 'an image (JPG)'],
		[padded('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'), '(.xls)'],
		['<?xml version="1.0"?><a/>', 'XML'],
		[encrypted, 'an encrypted ZIP'],
		[await zipOf({ 'word/document.xml': '<a/>' }), 'a Word document'],
	];
	for (const [content, what] of files)
		expect(await refusalOf(content, { name: 'r.csv' })).toContain(what);
});

describe('Excel', () => {
	const styled = (style: number, value: number) => ({
		attributes: `s="${style}"`,
		xml: `<v>${value}</v>`,
	});

	test('gives dates as ISO text and formulas as their values', async () => {
		const row = {
			date: [styled(STYLE.date, 46_389), '2027-01-02'],
			moment: [styled(STYLE.dateTime, 46_389.75), '2027-01-02T18:00:00'],
			time: [styled(STYLE.time, 0.5), '12:00:00'],
			span: [styled(STYLE.duration, 1.5), '36:00:00'],
			money: [styled(STYLE.money, 2.5), 2.5],
			sum: [{ xml: '<f>1+2</f><v>3</v>' }, 3],
			joined: [{ attributes: 't="str"', xml: '<f>"a"&amp;"b"</f><v>ab</v>' }, 'ab'],
			rich: [
				{
					attributes: 't="inlineStr"',
					xml: '<is><r><t>a </t></r><r><t>&#128512;_x000A_b</t></r><rPh><t>no</t></rPh></is>',
				},
				'a 😀\nb',
			],
			empty: [null, ''],
			flag: [true, true],
			code: ['007', '007'],
		};
		const workbook = await xlsxOf({
			Data: [Object.keys(row), Object.values(row).map(([cell]) => cell)],
		});
		expect(await rowsOf(workbook)).toEqual([
			Object.fromEntries(Object.entries(row).map(([name, [, value]]) => [name, value])),
		]);
	});

	test('counts days from 1904 where the workbook says so', async () => {
		expect(
			await rowsOf(await xlsxOf({ A: [['d'], [styled(STYLE.date, 0)]] }, { from1904: true })),
		).toEqual([{ d: '1904-01-01' }]);
	});

	test('finds the table as in CSV', async () => {
		const { rows, notes } = await read(
			await xlsxOf({ A: [[null, 'Sales'], [], [null, 'id', 'n'], [null, 1, 2], [null, 3]] }),
		);
		expect(rows).toEqual([
			{ id: 1, n: 2 },
			{ id: 3, n: '' },
		]);
		expect(notes).toBe('skipped 1 row above the table ("Sales")');
		expect(
			await refusalOf(
				await xlsxOf({
					A: [
						[1.5, 2],
						[3, 4],
					],
				}),
			),
		).toContain("'Header Row'");
		expect(
			await refusalOf(
				await xlsxOf({
					A: [
						['a', 'b'],
						[1, { xml: '<f>A2</f>' }],
					],
				}),
			),
		).toContain('Row 2 has a formula');
	});

	test('reads the only sheet with data, or the one that is named', async () => {
		const sheets = {
			Cover: [['Made for the board in May']],
			Empty: [],
			'P&L': [['a'], [1]],
			Lists: [['b'], [2]],
		};
		expect(await rowsOf(await xlsxOf(sheets, { hidden: ['Lists'] }))).toEqual([{ a: 1 }]);
		expect(await refusalOf(await xlsxOf(sheets))).toContain('"P&L", "Lists"');
		expect(await rowsOf(await xlsxOf(sheets), { sheet: 'lists' })).toEqual([{ b: 2 }]);
		expect(await refusalOf(await xlsxOf(sheets), { sheet: 'X' })).toContain(
			'"Empty", "P&L", "Lists"',
		);
	});
});

describe('Parquet', () => {
	const schema: any = [
		{ name: 'root', num_children: 5 },
		{ name: 'id', type: 'INT64', repetition_type: 'REQUIRED' },
		{
			name: 'price',
			type: 'FIXED_LEN_BYTE_ARRAY',
			type_length: 16,
			converted_type: 'DECIMAL',
			scale: 2,
			precision: 30,
			repetition_type: 'OPTIONAL',
		},
		{ name: 'at', type: 'INT64', converted_type: 'TIMESTAMP_MICROS', repetition_type: 'REQUIRED' },
		{ name: 'day', type: 'INT32', converted_type: 'DATE', repetition_type: 'REQUIRED' },
		{ name: 'name', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
	];
	const columns = {
		id: [1n, 9007199254740993n, 3n],
		price: [-5n, 12345678901234567890123n, null],
		at: [1n, -1n, 0n],
		day: [0, 1, 2],
		name: ['Zoë', null, ''],
	};
	const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
	const fileWith = (codec) =>
		Buffer.from(
			parquetWriteBuffer({
				schema,
				columnData,
				codec,
				rowGroupSize: 2,
				statistics: false,
				compressors: { GZIP: gzipSync },
			}),
		);

	test.each(['UNCOMPRESSED', 'SNAPPY', 'GZIP'])(
		'keeps values exact across row groups (%s)',
		async (codec) => {
			expect(await rowsOf(fileWith(codec))).toEqual([
				{
					id: 1,
					price: '-0.05',
					at: '1970-01-01T00:00:00.000001Z',
					day: '1970-01-01',
					name: 'Zoë',
				},
				{
					id: '9007199254740993',
					price: '123456789012345678901.23',
					at: '1969-12-31T23:59:59.999999Z',
					day: '1970-01-02',
					name: null,
				},
				{ id: 3, price: null, at: '1970-01-01T00:00:00.000Z', day: '1970-01-03', name: '' },
			]);
		},
	);

	test('reads a large row group whole, and a time of day as text', async () => {
		const data = [...Array(120_000).keys()];
		const time: any = {
			name: 't',
			type: 'INT32',
			converted_type: 'TIME_MILLIS',
			repetition_type: 'REQUIRED',
		};
		const file = parquetWriteBuffer({
			schema: [{ name: 'root', num_children: 1 }, time],
			columnData: [{ name: 't', data }],
			rowGroupSize: data.length,
			pageSize: 30_000,
		});
		expect((await rowsOf(Buffer.from(file))).map(({ t }) => t)).toEqual(
			data.map((ms) => new Date(ms).toISOString().slice(11, -1)),
		);
	});

	test('takes columns and limits, and refuses a cut file', async () => {
		const file = fileWith('SNAPPY');
		expect(await rowsOf(file, { columns: ['id'], skipRows: 2 })).toEqual([{ id: 3 }]);
		expect(await refusalOf(file, { columns: ['x'] })).toContain('"id", "price"');
		expect(await refusalOf(file.subarray(0, -20))).toContain('Parquet file is damaged');
	});
});
