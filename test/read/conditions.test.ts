import * as fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import type { ColumnType, Condition, Operator } from '../../lib/read/reading';
import { neededColumns, prefilterOf } from '../../lib/read/shape/prefilter';
import { xlsxOf, zipOf } from '../support/files';
import { DEFAULTS, readInFull, refusalOf, rowsOf, type Given } from '../support/reading';
import { runs } from '../support/seeded';

const where = (column: string, operator: Operator, ...values: (string | number)[]): Condition => ({
	column,
	operator,
	values,
});
const typed = (type: ColumnType['type'], more = {}): Given => ({
	columnTypes: [{ column: 'v', type, decimalMark: '.', dateFormat: '', ...more }],
});
const csvOf = (cells: unknown[]) => `id,v\n${cells.map((cell, i) => `${i},"${cell}"\n`).join('')}`;
const jsonOf = (cells: unknown[]) => JSON.stringify(cells.map((v, id) => ({ id, v })));

type Case = [
	cells: unknown[],
	operator: Operator,
	values: (string | number)[],
	kept: number[],
	given?: Given,
];

async function keptOf(content: string, [, operator, values, , given]: Case) {
	const conditions = [where('v', operator, ...values)];
	const rows = await rowsOf(content, { detectLayout: false, conditions, ...given });
	return rows.map(({ id }) => Number(id));
}

const TEXT_CASES: Case[] = [
	[['007', '7', '7.0', ''], 'equals', [7], [1]],
	[['paid', 'Paid', ''], 'equals', ['paid'], [0]],
	[['paid', 'Paid', ''], 'notEquals', ['paid'], [1, 2]],
	[['a.c', 'abc', ''], 'contains', ['.'], [0]],
	[['a.c', 'abc', ''], 'notContains', ['.'], [1, 2]],
	[['abc', 'cab', ''], 'startsWith', ['ab'], [0]],
	[['a', 'b', 'c', ''], 'oneOf', ['c', 'a'], [0, 2]],
	[['a', ''], 'oneOf', [], []],
	[['0', '', ' '], 'empty', [], [1, 2]],
	[['0', '', ' '], 'notEmpty', [], [0]],
	[['9', '10', '11', '1e3', ''], 'gt', ['10'], [2, 3]],
	[['9', '10', '11', ''], 'gte', [10], [1, 2]],
	[['-9.5', '10', '11', ''], 'lt', ['10'], [0]],
	[['9', '010', '11', ''], 'lte', ['10'], [0, 1]],
	[['9007199254740992', '9007199254740993'], 'gt', ['9007199254740992'], [1]],
	[['2026-01-30', '2026-01-31', '2026-01-31 08:00', ''], 'gt', ['2026-01-31'], [2]],
	[['2026-01-31T01:00:00+02:00', '2026-01-31T01:00:00Z'], 'lt', ['2026-01-31'], [0]],
	[
		['2026-01-30', '2026-01-31', '2026-01-31 00:30', '2026-01-31T00:30Z'],
		'gte',
		['2026-01-31T00:00:00.000-05:00'],
		[1, 2],
	],
	[['2026-01-30', '2026-01-31'], 'equals', ['2026-01-31T00:00:00.000+01:00'], [1], typed('date')],
	[['Adams', 'Young', ''], 'lt', ['M'], [0]],
	[['007', '7.0', '8'], 'equals', ['7'], [0, 1], typed('number')],
	[['$1,200.00', '(3.00)', '$5'], 'gt', ['4'], [0, 2], typed('number')],
	[['1.200,5', '1,25'], 'lt', ['1.5'], [1], typed('number', { decimalMark: ',' })],
	[['1.200,5', '1,25'], 'lt', ['1,5'], [1], typed('number', { decimalMark: ',' })],
	[['$1,200.00', '1200'], 'startsWith', ['$'], [0], typed('number')],
	[
		['01.02.2026', '31.01.2026'],
		'gt',
		['2026-01-31'],
		[0],
		typed('date', { dateFormat: 'dd.MM.yyyy' }),
	],
	[
		['01.02.2026', '31.01.2026'],
		'gt',
		['31.01.2026'],
		[0],
		typed('date', { dateFormat: 'dd.MM.yyyy' }),
	],
	[['yes', '0', 'T'], 'equals', ['true'], [0, 2], typed('boolean')],
];

test.each(TEXT_CASES)('of the texts %j, %s %j keeps %j', async (...row) => {
	expect(await keptOf(csvOf(row[0]), row)).toEqual(row[3]);
	expect(await keptOf(jsonOf(row[0]), row)).toEqual(row[3]);
});

test.each<Case>([
	[[7.5, '7.50', 7, null], 'equals', ['7.50'], [0, 1]],
	[[7, '007'], 'equals', ['007'], [1]],
	[[true, false, 'true'], 'equals', ['true'], [0, 2]],
	[[0, null, undefined, -1], 'lte', ['0'], [0, 3]],
	[['\u00a0', '\u3000', 'a'], 'empty', [], [0, 1]],
	[[0, false, null, undefined, [], {}], 'empty', [], [2, 3, 4, 5]],
	[[['red', 'b'], ['bored'], 'bored'], 'contains', ['red'], [0, 2]],
])('of the values %j, %s %j keeps %j', async (...row) => {
	expect(await keptOf(jsonOf(row[0]), row)).toEqual(row[3]);
});

describe('a path through children that only some records repeat', () => {
	const one = '<o><l><sku>A</sku><n>1</n></l></o>';
	const two = '<o><l><sku>B</sku><n unit="kg">2</n></l><l><sku>A</sku></l></o>';

	test('gives a list where they do, which is never a silent miss', async () => {
		const xml = `<r>${one}${two}</r>`;
		expect(await rowsOf(xml, { columns: ['l.sku'] })).toEqual([
			{ 'l.sku': 'A' },
			{ 'l.sku': ['B', 'A'] },
		]);
		expect(await rowsOf(xml, { conditions: [where('l.sku', 'contains', 'A')] })).toHaveLength(2);
		expect(await refusalOf(xml, { conditions: [where('l.sku', 'equals', 'A')] })).toMatch(
			/^Record 2 .* not a single value/,
		);
		expect(await rowsOf(`<r>${two}${two}</r>`, { columns: ['l.sku'] })).toHaveLength(2);
	});

	test('finds the first child and its text in every record', async () => {
		const column = 'l.0.n._';
		const given = { ...typed('number', { column }), columns: [column] };
		expect(await rowsOf(`<r>${one}${two}</r>`, given)).toEqual([{ [column]: 1 }, { [column]: 2 }]);
		expect((await rowsOf(`<r>${one}${one}</r>`, { columns: ['l[0].sku'] }))[1]).toEqual({
			'l[0].sku': 'A',
		});
	});
});

describe('a cell that cannot be compared', () => {
	const content = 'state,v\nopen,5\nvoid,n/a\nopen,"1,500"\nopen,1\n';
	const large = where('v', 'gt', '2');

	test('is a bad row', async () => {
		expect(await refusalOf(content, { conditions: [large] })).toMatch(
			/^Line 3 has "n\/a" in the column "v", which is not a plain number.*'Column Types'.*'On Bad Row'/,
		);
		const skipping = await readInFull(content, { conditions: [large], onBadRow: 'skip' });
		expect(skipping).toMatchObject({ rows: [{ v: '5' }], rowsRead: 4, counts: { badRow: 2 } });
		expect(await rowsOf(content, { conditions: [large], onBadRow: 'keep' })).toHaveLength(3);
		expect(
			await refusalOf('[{"v":{"a":1}}]', { conditions: [where('v', 'notEquals', 1)] }),
		).toMatch(/^Record 1 has .* not a single value/);
	});

	test.each([
		['all', 'void', ['5', '1,500']],
		['any', 'void', ['5', 'n/a', '1,500']],
	] as const)('is none where another of %s conditions decides', async (match, state, kept) => {
		const conditions = [large, where('state', match === 'all' ? 'notEquals' : 'equals', state)];
		const { rows, counts } = await readInFull(content, { conditions, match, onBadRow: 'keep' });
		expect([rows.map(({ v }) => v), counts.badRow]).toEqual([kept, 1]);
	});
});

test.each<[Condition, RegExp, Given?]>([
	[where('w', 'empty'), /no column "w".*"id", "v".*'Keep Rows Where'/],
	[where('v', 'gt', '1,500'), /"1,500", which is not a plain number or an ISO date/],
	[where('v', 'gt', '31/01/2026'), /not a plain number or an ISO date/],
	...['Jan 31, 2026', '31-Jan-2026', '5%'].map((value): [Condition, RegExp] => [
		where('v', 'gt', value),
		/not a plain number or an ISO date/,
	]),
	[where('v', 'gt', '2026-02-30'), /not a plain number or an ISO date/],
	[where('v', 'equals', 'many'), /"many", which is not a number/, typed('number')],
	[where('v', 'gt', '1.500'), /two different numbers/, typed('number', { decimalMark: ',' })],
])('refuses %j', async (condition, message, given) => {
	for (const content of [csvOf([1, 2]), jsonOf([1, 2])])
		expect(await refusalOf(content, { conditions: [condition], ...given })).toMatch(message);
});

test('a type is checked only in the rows that match', async () => {
	const given = { conditions: [where('id', 'equals', '1')], ...typed('number') };
	expect(await rowsOf(csvOf(['n/a', '$2']), given)).toEqual([{ id: '1', v: 2 }]);
});

test('limits count kept rows, and row numbers count all', async () => {
	const content = csvOf(Array.from({ length: 3000 }, (_, i) => i % 500));
	const given = {
		conditions: [where('V', 'equals', '7')],
		skipRows: 1,
		rowLimit: 2,
		fileField: 'at',
		chunks: [999],
	};
	const { rows, rowsRead, remarks } = await readInFull(content, given);
	expect(rows.map(({ id, at }) => [id, at.row])).toEqual([
		['507', 508],
		['1007', 1008],
	]);
	expect(rowsRead).toBe(1008);
	expect(remarks).toEqual([
		"'Skip Rows From Start' left out 1 row",
		"stopped at the 'Row Limit' of 2",
	]);
	const counted = await readInFull(content, { ...given, countsAllMatches: true });
	expect(counted).toMatchObject({ rows, rowsRead: 3000, rowsMatched: 6 });
});

describe('for readers', () => {
	test('only the named columns are needed', () => {
		const options = { ...DEFAULTS, columns: ['D', 'b.x'], conditions: [where('a', 'empty')] };
		expect(neededColumns(options, ['a', 'b', 'c', 'd'])).toEqual([0, 1, 3]);
		expect(prefilterOf(options, ['c', 'b', 'a', 'd'])?.needed).toEqual([2]);
	});

	test('a group is rejected only if none of its rows is kept', async () => {
		const number = fc.integer({ min: 0, max: 9 });
		const operator = fc.constantFrom<Operator>(
			'equals',
			'notEquals',
			'contains',
			'gt',
			'gte',
			'lt',
			'lte',
			'empty',
			'notEmpty',
		);
		const conditions = fc.array(
			fc.tuple(operator, number).map(([op, value]) => where('v', op, value)),
			{ minLength: 1, maxLength: 2 },
		);
		const cells = fc.array(fc.option(number), { minLength: 1, maxLength: 3 });
		let rejected = 0;
		const property = fc.asyncProperty(
			cells,
			conditions,
			fc.constantFrom('all', 'any'),
			async (group, conditions, match) => {
				const filled = group.filter((cell) => cell !== null);
				const prefilter = prefilterOf({ ...DEFAULTS, conditions, match }, ['v'])!;
				const isRejected = prefilter.rejectsGroup(() => ({
					rows: group.length,
					nulls: group.length - filled.length,
					range: { min: Math.min(...filled), max: Math.max(...filled), scale: 'number' },
				}));
				const rows = await rowsOf(jsonOf(group), { conditions, match });
				expect(group.filter((cell) => !prefilter.rejects([cell]))).toEqual(rows.map(({ v }) => v));
				if (!isRejected) return;
				rejected++;
				expect(rows).toEqual([]);
			},
		);
		await fc.assert(property, runs(300));
		expect(rejected).toBeGreaterThan(20);
	});
});

describe('every format', () => {
	const ids = Array.from({ length: 600 }, (_, id) => id);
	const table = [['id', 'Unit Price'], ...ids.map((id) => [id, id % 200])];
	const csv = table.map((row) => `${row.join()}\n`).join('');
	const columnData = [
		{ name: 'id', data: ids },
		{ name: 'Unit Price', data: ids.map((id) => id % 200) },
	];

	test.each<[string, () => any]>([
		['CSV', () => csv],
		['a ZIP member', () => zipOf({ 'a.csv': csv })],
		['JSON lines', () => ids.map((id) => `{"id":${id},"unit price":${id % 200}}\n`).join('')],
		[
			'XML',
			() =>
				`<?xml version="1.0"?><all>${ids.map((id) => `<r id="${id}"><UnitPrice>${id % 200}</UnitPrice></r>`).join('')}</all>`,
		],
		['Excel', () => xlsxOf({ Prices: table })],
		['Parquet', () => new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 100 }))],
	])('gives the same kept rows and counts: %s', async (_format, contentOf) => {
		const { rows, rowsRead } = await readInFull(await contentOf(), {
			conditions: [where('unit price', 'gte', '199')],
			columns: ['ID'],
			columnTypes: [{ column: 'id', type: 'number', decimalMark: '.', dateFormat: '' }],
			renames: [{ from: 'id', to: 'key' }],
			fileField: 'at',
			chunks: [1000],
		});
		expect(rows.map(({ key, at }) => [key, at.row])).toEqual([
			[199, 200],
			[399, 400],
			[599, 600],
		]);
		expect(rowsRead).toBe(600);
	});
});
