import { readFileSync, readdirSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { unpackRows } from '../../lib/read/packedRows';
import { readInFull, refusalOf, rowsOf, startReading } from '../support/reading';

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

	test('passes over rejected rows whose lists cross pages', async () => {
		const rows = Array.from({ length: 600 }, (_, id) => ({
			id,
			lists:
				id % 7 ? Array.from({ length: id % 5 }, (_, i) => [...Array((id + i) % 9).keys()]) : null,
		}));
		const list = (name: string) => [
			{ name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
			{ name: 'list', repetition_type: 'REPEATED', num_children: 1 },
		];
		const file = parquetWriteBuffer({
			schema: [
				{ name: 'root', num_children: 2 },
				{ name: 'id', type: 'INT32', repetition_type: 'REQUIRED' },
				...list('lists'),
				...list('element'),
				{ name: 'element', type: 'INT32', repetition_type: 'OPTIONAL' },
			] as never,
			columnData: ['id', 'lists'].map((name) => ({ name, data: rows.map((row) => row[name]) })),
			pageSize: 100,
		});
		const values = rows.map(({ id }) => id).filter((id) => id % 13 === 4 || id % 31 === 5);
		expect(
			await rowsOf(Buffer.from(file), {
				conditions: [{ column: 'id', operator: 'oneOf', values }],
			}),
		).toEqual(values.map((id) => rows[id]));
	});

	test('takes columns and limits, and refuses a cut file', async () => {
		const file = fileWith('SNAPPY');
		expect(await rowsOf(file, { columns: ['id'], skipRows: 2 })).toEqual([{ id: 3 }]);
		expect(await refusalOf(file, { columns: ['x'] })).toContain('"id", "price"');
		expect(await refusalOf(file.subarray(0, -20))).toContain('Parquet file is damaged');
	});
});

const FOLDER = 'test/fixtures/parquet';
const fixture = (name: string) => readFileSync(`${FOLDER}/${name}.parquet`);

describe('Parquet from real writers', () => {
	const same = Array.from({ length: 150 }, (_, i) => ({
		id: i,
		big: i % 7 === 0 ? null : (i - 75) * 1e10,
		ratio: i / 4,
		flag: i % 5 === 0 ? null : i % 3 === 0,
		word: i % 4 === 0 ? null : `Zoë ${i % 11}`,
		list: i % 9 === 0 ? null : [...Array(i % 4).keys()],
		none: null,
	}));

	test.each(readdirSync(FOLDER).filter((name) => name.startsWith('same-')))('%s', async (name) => {
		const file = readFileSync(`${FOLDER}/${name}`);
		expect(await rowsOf(file)).toEqual(same);
		// Each encoding must find its next value after rows that were passed over.
		const ids = [2, 3, 17, 18, 101, 147];
		const filtered = await readInFull(file, {
			conditions: [{ column: 'id', operator: 'oneOf', values: ids }],
		});
		expect(filtered).toMatchObject({ rows: ids.map((id) => same[id]), rowsRead: 150 });
	});

	test('fastparquet, in the older LZ4', async () => {
		expect(await rowsOf(fixture('fastparquet'))).toEqual(
			same.map(({ id, ratio, word }) => ({ id, ratio, word })),
		);
	});

	test('every type stays exact', async () => {
		expect(await rowsOf(fixture('types'))).toEqual([
			{
				decimal32: '-0.05',
				decimal64: '1234567890123456.78',
				decimal256: `-1${'0'.repeat(45)}.001`,
				int64: '-9223372036854775808',
				uint32: 4294967295,
				uint64: '18446744073709551615',
				half: 1.5,
				nan: 'NaN',
				nanos: '1969-12-31T23:59:59.999999999Z',
				local: '2027-01-02T18:00:00.000',
				day: '0001-01-01',
				time: '01:00:00.000000001',
				bytes: '/wA=',
				marked: '\ufeff\ufffd',
				null: null,
			},
		]);
		expect(await rowsOf(fixture('int96'))).toEqual([
			{ at: '2027-01-02T18:00:00.000000001Z' },
			{ at: '1969-12-31T23:59:59.999999999Z' },
			{ at: null },
		]);
		expect(await rowsOf(fixture('duckdb-types'))).toEqual([
			{
				span: 'P14M3DT4.5S',
				midnight: '24:00:00.000',
				id: '00112233-4455-6677-8899-aabbccddeeff',
				choice: 'b',
				json: { n: '12345678901234567890' },
				variant: { a: [1, 2], b: 'x' },
				shape: { type: 'Point', coordinates: [1, 2] },
			},
		]);
	});

	test('null and empty stay apart at every depth', async () => {
		expect(await rowsOf(fixture('nested'))).toEqual([
			{
				lists: [[1, null], [], null],
				points: [{ x: 1, tags: ['a'] }, null],
				one: [{ only: 1 }],
				point: null,
			},
			{ lists: null, points: [{ x: null, tags: null }], one: [], point: { x: null, tags: [] } },
			{ lists: [], points: null, one: [{ only: null }], point: { x: 3, tags: [null] } },
		]);
	});

	test('no value is lost to a repeated name or an odd key', async () => {
		expect(JSON.stringify(await rowsOf(fixture('names')))).toBe(
			JSON.stringify([
				{
					a: 1,
					a_3: 'x',
					a_2: 2,
					s: { b: 3, b_2: 4 },
					's.b': 5,
					words: { k: 1, k_2: 2, ['__proto__']: 3, '': null },
					prices: { '1.50': 1 },
					bytes: { ab: 1 },
					structs: { '{"x":1}': 1, '{"x":2}': 2 },
				},
			]),
		);
	});

	test('names what it cannot read', async () => {
		expect(await refusalOf(fixture('encrypted'))).toContain('uses encryption');
		expect(await refusalOf(fixture('encrypted-column'))).toContain('uses encryption');
		expect(await rowsOf(fixture('encrypted-column'), { columns: ['open'] })).toEqual([{ open: 2 }]);
		const lzo = parquetWriteBuffer({
			columnData: [{ name: 'a', data: [1] }],
			codec: 'LZO',
			compressors: { LZO: (bytes) => bytes },
		});
		expect(await refusalOf(Buffer.from(lzo))).toContain('uses LZO compression');
	});

	// Where Node has no writer, the few bytes are stored as they are, in the codec's frame.
	const lz4 = (bytes: Buffer) =>
		bytes.length < 15 ? [bytes.length << 4, ...bytes] : [0xf0, bytes.length - 15, ...bytes];
	test.each<[string, (bytes: Buffer) => Iterable<number>]>([
		['ZSTD', (bytes) => [0x28, 0xb5, 0x2f, 0xfd, 0, 0, (bytes.length << 3) | 1, 0, 0, ...bytes]],
		['SNAPPY', (bytes) => [bytes.length, (bytes.length - 1) << 2, ...bytes]],
		['LZ4_RAW', lz4],
		['LZ4', lz4],
		['LZ4', (bytes) => [0, 0, 0, bytes.length, 0, 0, 0, lz4(bytes).length, ...lz4(bytes)]],
		['GZIP', gzipSync],
		['BROTLI', brotliCompressSync],
	])('a page in %s must have the size that it states', async (codec, pack) => {
		const fileWith = (change: number) =>
			Buffer.from(
				parquetWriteBuffer({
					columnData: [{ name: 'a', data: [1.5, 2.5], type: 'DOUBLE', encoding: 'PLAIN' }],
					codec,
					compressors: {
						[codec]: (bytes) =>
							Buffer.from([...pack(Buffer.concat([bytes], bytes.length + change))]),
					},
				}),
			);
		expect(await rowsOf(fileWith(0))).toEqual([{ a: 1.5 }, { a: 2.5 }]);
		for (const change of [-8, 8]) expect(await refusalOf(fileWith(change))).toContain('damaged');
	});

	test('the row groups must hold the rows that the footer states', async () => {
		const file = Buffer.from(
			parquetWriteBuffer({ columnData: [{ name: 'a', data: Array(37).fill(1) }] }),
		);
		// The last such field is the row group's number of rows, which becomes negative.
		file[file.lastIndexOf(Buffer.from([0x16, 2 * 37])) + 1] = 1;
		expect(await refusalOf(file)).toContain('damaged');
	});

	test('the schema must have every column that is stored', async () => {
		const file = fixture('int96');
		// This is the number of fields at the root.
		file[file.indexOf('schema') + 7] = 0;
		expect(await refusalOf(file)).toContain('damaged');
	});

	test('a page must match its checksum', async () => {
		const file = fixture('same-pyarrow-v2');
		file[file.indexOf('Zoë')] = 0x41;
		expect(await refusalOf(file)).toContain('damaged');
	});
});

describe('Parquet that unpacks to a lot', () => {
	async function firstBatch(name: string) {
		for await (const pack of startReading([fixture(name)]).packs) {
			const rows = unpackRows(pack);
			if (rows.length > 0) return rows;
		}
		return [];
	}

	test('long rows come a few at a time, although 800 MB of them are one page', async () => {
		const rows = await firstBatch('long-rows');
		expect(rows[1]).toEqual({ text: `${'x'.repeat(40_000)}1` });
		expect(rows.length).toBeLessThan(100);
	});

	test('a row group may be larger than the limit on pages', async () => {
		expect((await firstBatch('large-group'))[0]).toEqual({ n: 0 });
	});

	test('a page or a row past its limit is refused, unless it is not needed', async () => {
		expect(await refusalOf(fixture('huge-page'))).toContain('more than 256 MB of its pages');
		expect(await rowsOf(fixture('huge-page'), { columns: ['id'] })).toEqual([{ id: 1 }]);
		expect(await refusalOf(fixture('huge-row'))).toContain('larger than 16 MB');
		expect(await refusalOf(fixture('large-group'), { maxBytes: 1e6 })).toContain(
			"'Max File Size (MB)'",
		);
	});
});
