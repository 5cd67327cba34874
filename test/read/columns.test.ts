import * as fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import type { ColumnType } from '../../lib/read/reading';
import { conversionOf } from '../../lib/read/shape/columnTypes';
import { instantOf } from '../../lib/read/shape/dates';
import { refusalOf, rowsOf, startReading, type Given } from '../support/reading';
import { runs } from '../support/seeded';

const typeOf = (type: ColumnType['type'], more = {}): ColumnType => ({
	column: 'v',
	type,
	decimalMark: '.',
	dateFormat: '',
	...more,
});
const renames = (pairs: Record<string, string>) =>
	Object.entries(pairs).map(([from, to]) => ({ from, to }));

describe.each([
	['CSV', 'Order ID,Name,n\n1,a,2\n'],
	['JSON', '[{"Order ID":"1","Name":"a","n":"2"}]'],
])('in %s', (_format, content) => {
	test.each<[Given, string]>([
		[{ columns: ['NAME', 'orderid'] }, '{"NAME":"a","orderid":"1"}'],
		[{ renames: renames({ name: 'n', n: 'Name' }) }, '{"Order ID":"1","n":"a","Name":"2"}'],
		[{ renames: renames({ n: '__proto__' }) }, '{"Order ID":"1","Name":"a","__proto__":"2"}'],
		[
			{
				columns: ['order id'],
				renames: renames({ 'Order ID': 'id' }),
				columnTypes: [typeOf('number', { column: 'ORDERID' })],
				fileField: 'at',
			},
			'{"id":1,"at":{"name":"file","row":1}}',
		],
	])('%j gives %s', async (given, row) => {
		expect(JSON.stringify(await rowsOf(content, given))).toBe(`[${row}]`);
	});

	test.each<[Given, RegExp]>([
		[{ renames: renames({ n: 'Name' }) }, /already has a column "Name".*'Rename Columns'/],
		[{ renames: renames({ m: 'x' }) }, /no column "m".*'Rename Columns'/],
		[{ columns: ['Name'], renames: renames({ n: 'x' }) }, /'Columns' keeps only "Name"/],
		[{ columnTypes: [typeOf('number', { column: 'n.x' })] }, /no column "n.x"/],
		[{ fileField: 'n' }, /already has a column "n".*'File Field'/],
	])('%j is refused', async (given, message) => {
		expect(await refusalOf(content, given)).toMatch(message);
	});
});

describe('names in JSON', () => {
	const orders = JSON.stringify([
		{ id: 1, total: null },
		{ id: 2, total: { Amount: '$5' }, lines: [{ sku: 'a' }] },
		{ id: 3, total: { Amount: '1' } },
	]);

	test('may be paths', async () => {
		expect(
			await rowsOf(orders, {
				columns: ['total.amount', 'lines[0].sku'],
				columnTypes: [typeOf('number', { column: 'total.Amount' })],
				conditions: [{ column: 'total.amount', operator: 'notEquals', values: [1] }],
				chunks: [5],
			}),
		).toEqual([
			{ 'total.amount': null, 'lines[0].sku': null },
			{ 'total.amount': 5, 'lines[0].sku': 'a' },
		]);
		const renamed = await rowsOf(orders, { renames: renames({ 'total.amount': 'sum' }) });
		expect(renamed.map(({ sum }) => sum)).toEqual([null, '$5', '1']);
		expect(await refusalOf(orders, { columns: ['total.amont'] })).toMatch(
			/no column "total.amont".*"total.Amount"/,
		);
	});

	test('mean a real column before a path, and the exact name before a like one', async () => {
		const content = '[{"a":{"b":1},"a.b":2,"ID":3,"id":4}]';
		expect(await rowsOf(content, { columns: ['a.b', 'id'] })).toEqual([{ 'a.b': 2, id: 4 }]);
		expect(await refusalOf(content, { columns: ['Id'] })).toMatch(
			/fits several columns: "ID", "id"/,
		);
	});

	test('never reach what a record inherits', async () => {
		for (const name of ['constructor', 'total.constructor', '__proto__'])
			expect(await refusalOf(orders, { columns: [name] })).toMatch(/no column/);
	});

	const sparse = JSON.stringify([
		...Array.from({ length: 20_000 }, (_, id) => ({ id })),
		{ id: -1, late: 1 },
	]);

	test('are checked before any row goes out', async () => {
		const { packs } = startReading([sparse], { columns: ['id', 'lat'] });
		await expect(packs[Symbol.asyncIterator]().next()).rejects.toThrow('no column "lat"');
	});

	test('may first occur in the last record, also past a limit', async () => {
		const rows = await rowsOf(sparse, { columns: ['id', 'late'] });
		expect(rows).toEqual(JSON.parse(sparse).map((row) => ({ late: null, ...row })));
		expect(await rowsOf(sparse, { columns: ['late'], rowLimit: 1 })).toEqual([{ late: null }]);
	});
});

describe('numbers', () => {
	test.each([
		[
			'.',
			{
				'$5.00': 5,
				'(3.00)': -3,
				'($1,200.50)': -1200.5,
				'$(3)': -3,
				'-$4': -4,
				'$-4': -4,
				'4.50-': -4.5,
				'−2': -2,
				'+.5': 0.5,
			},
		],
		[
			'.',
			{
				'USD 1,000': 1000,
				'5.50EUR': 5.5,
				'kr 5': 5,
				'Rs. 500': 500,
				'–5': -5,
				"CHF 1'234.50": 1234.5,
				'₹12,34,567': 1234567,
				'1E3': 1000,
				'-12.5': -12.5,
				' +.5 ': 0.5,
				'5.e-1': 0.5,
				'9,007,199,254,740,993': '9007199254740993',
			},
		],
		[
			',',
			{
				'1.234,5 €': 1234.5,
				'-1\u00a0000,00\u00a0zł': -1000,
				'R$ 2,5': 2.5,
				'7 EUR': 7,
				'1.000': 1000,
			},
		],
	])('with the mark "%s" are read as exports write them', (decimalMark, cells) => {
		const { convert } = conversionOf(typeOf('number', { decimalMark }));
		expect(Object.keys(cells).map(convert)).toEqual(Object.values(cells));
	});

	test.each([
		'1,5',
		'(3',
		'-(3)',
		'--3',
		'-',
		'-.',
		'5.-',
		'$',
		'5%',
		'SKU 123',
		'EUR5x',
		'0x10',
		'1e999',
		'1-2',
		[1],
	])('%j is none', (cell) => {
		expect(conversionOf(typeOf('number')).convert(cell)).toBeUndefined();
	});
});

describe('dates', () => {
	const OPTIONS = { zone: 'utc', setZone: true };
	const upTo = (max: number) =>
		fc.tuple(fc.nat(max), fc.nat(9)).map(([n, pad]) => String(n).padStart(pad ? 2 : 1, '0'));
	const parts = fc.tuple(
		fc.constantFrom('2024', '2026', '1900', '0099'),
		upTo(13),
		upTo(32),
		upTo(24),
		upTo(60),
		upTo(60),
	);

	test.each(['dd.MM.yyyy', 'M/d/yyyy H:mm', 'yyyyMMddHHmmss', 'dMyyyy', 'dd-MM-yyyy HH'])(
		'in %s are those that Luxon reads',
		async (dateFormat) => {
			const { convert } = conversionOf(typeOf('date', { dateFormat }));
			const property = fc.property(parts, (values) => {
				const text = dateFormat.replace(
					/([a-z])\1*/gi,
					(_, letter) => values['yMdHms'.indexOf(letter)],
				);
				const date = DateTime.fromFormat(text, dateFormat, OPTIONS);
				const iso = date.toISO({ suppressMilliseconds: true, includeOffset: false });
				expect(convert(text)).toBe(iso?.slice(0, dateFormat.includes('H') ? undefined : 10));
			});
			await fc.assert(property, runs(300));
		},
	);

	test('in ISO form are those that Luxon reads', async () => {
		const { convert } = conversionOf(typeOf('date'));
		const fraction = fc.constantFrom('', '.000', '.5', '.120999', '.0004');
		const zone = fc.constantFrom('', 'Z', '+00:00', '-00:00', '-05:30', '+0200', '+10:00');
		const property = fc.property(parts, fraction, zone, ([y, M, d, H, m, s], fraction, zone) => {
			const text = `${y}-${M}-${d}T${H}:${m}:${s}${fraction}${zone}`;
			const date = DateTime.fromISO(text, OPTIONS);
			const iso = date.toISO({ suppressMilliseconds: true, includeOffset: zone !== '' });
			for (const cell of [text, text.replace('T', ' ')])
				expect(instantOf(cell)).toBe(date.isValid ? date.toMillis() : undefined);
			expect(convert(text.replace('T', ' '))).toBe(iso ?? undefined);
		});
		await fc.assert(property, runs(500));
	});

	test('a huge cell is a bad row', async () => {
		const content = JSON.stringify([{ v: `2026-01-01${':00'.repeat(1_000_000)}x` }]);
		expect(await refusalOf(content, { columnTypes: [typeOf('date')] })).toMatch(/not a date/);
	});

	test('a format that contradicts itself is named', async () => {
		const columnTypes = [typeOf('date', { dateFormat: 'yyyy HH a' })];
		expect(await refusalOf('[{"v":"2026 01 PM"}]', { columnTypes })).toMatch(
			/"yyyy HH a" do not go together/,
		);
	});
});
