import { deserialize, serialize } from 'node:v8';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { REPEAT, unpackRows, type PackedTable } from '../../lib/read/packedRows';
import { joinSmallPacks } from '../../lib/read/shape/joinPacks';
import { packRows } from '../../lib/read/shape/pack';
import { readInFull } from '../support/reading';
import { runs } from '../support/seeded';

test('any table crosses unchanged', async () => {
	const columns = ['a', '__proto__', '7'];
	const cell = fc.oneof(
		fc.string({ unit: 'binary' }),
		// The last two differ only where the search for repeats does not look first.
		fc.constantFrom('\ud83d', 'paid', 'a1345678', 'a2345678'),
		fc.jsonValue({ maxDepth: 1 }),
	);
	const property = fc.property(fc.array(fc.tuple(cell, cell, cell)), (cells) => {
		const packs = [...packRows({ rows: [], cells, columns })];
		const rows = packs.flatMap((pack) => unpackRows(deserialize(serialize(pack))));
		const expected = cells.map((row) =>
			Object.fromEntries(columns.map((name, i) => [name, row[i]])),
		);
		expect(JSON.stringify(rows)).toBe(JSON.stringify(expected));
	});
	await fc.assert(property, runs(100));
});

test('equal cells travel once, also in packs that are joined', async () => {
	const columns = ['a', 'b'];
	const packsOf = (...cells: string[][]) => [...packRows({ rows: [], columns, cells })];
	async function* small() {
		yield* packsOf(['one', 'two']);
		yield* packsOf(['paid', 'open'], ['paid', 'open']);
	}
	for await (const pack of joinSmallPacks(small())) {
		expect([...(pack as PackedTable).slots].filter((slot) => slot === REPEAT)).toHaveLength(2);
		expect(unpackRows(pack).flatMap(Object.values).join()).toBe('one,two,paid,open,paid,open');
	}
	expect.assertions(2);
});

test('packs are bounded, and tell their size', () => {
	const large = 'x'.repeat(300_000);
	const sizes = (rows: object) =>
		[...packRows({ rows: [], ...rows })].map(({ count, chars, values }) => [count, chars, values]);
	expect(sizes({ columns: ['ab'], cells: [[large], [large], [large]] })).toEqual([
		[2, 600_004, 4],
		[1, 300_002, 2],
	]);
	const dense = { ab: Array.from({ length: 40_000 }, () => []) };
	expect(sizes({ rows: [dense, dense] })).toEqual([
		[1, 2, 40_002],
		[1, 2, 40_002],
	]);
});

test('pages are one file, each with its own header', async () => {
	const pages = ['id,n\n1,a\n2,b\n', 'N,id\nc,3\nd,4\n', 'never read\0\0\0\0\0'];
	const { rows, rowsRead } = await readInFull(pages, {
		columns: ['n'],
		fileField: 'at',
		skipRows: 1,
		previewRows: 2,
	});
	expect(rows.map(({ n, at }) => [n, at.row])).toEqual([
		['b', 2],
		['c', 3],
	]);
	expect(rowsRead).toBe(3);
});

test('small packs are joined while their columns stay the same, and go out before a fault', async () => {
	async function* small() {
		yield* packRows({ rows: [], columns: ['a', 'b'], cells: [['x', 1]] });
		yield* packRows({ rows: [], columns: ['a', 'b'], cells: [[null, 'yz']] });
		yield* packRows({ rows: [], columns: ['a', 'b'], cells: [[2, true]] });
		yield* packRows({ rows: [], columns: ['c'], cells: [['3']] });
		yield* packRows({ rows: [{ d: 4 }] });
		yield* packRows({ rows: [{ d: 5 }] });
		throw new Error('Cut short');
	}
	const arrived: object[][] = [];
	const collect = async () => {
		for await (const pack of joinSmallPacks(small())) arrived.push(unpackRows(pack));
	};
	await expect(collect()).rejects.toThrow('Cut short');
	expect(arrived).toEqual([
		[
			{ a: 'x', b: 1 },
			{ a: null, b: 'yz' },
			{ a: 2, b: true },
		],
		[{ c: '3' }],
		[{ d: 4 }, { d: 5 }],
	]);
});
