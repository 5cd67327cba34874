import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readInFull, rowsOf, type Given } from '../support/reading';
import { runs } from '../support/seeded';

const word = fc.constantFrom(
	'amber',
	'birch',
	'New York',
	'déjà vu',
	'東京',
	'private',
	'n/a',
	'x',
);
const number = fc.oneof(
	fc.integer({ min: -50, max: 5000 }).map(String),
	fc.nat(99_999).map((n) => (n / 100).toFixed(2)),
);
const date = fc
	.integer({ min: 10, max: 28 })
	.chain((day) => fc.constantFrom(`2027-01-${day}`, `${day}.02.2027`));
const anyCell = fc.oneof(word, number, date, fc.constant(''));
const mostly = (cell: fc.Arbitrary<string>) =>
	fc.oneof({ arbitrary: cell, weight: 6 }, { arbitrary: anyCell, weight: 1 });
const column = fc.constantFrom(
	word,
	number,
	date,
	anyCell,
	mostly(word),
	mostly(number),
	mostly(date),
);
const NAMES = ['name', 'Größe', 'due date', 'city', 'note', '番号'];

const tables = fc
	.array(column, { minLength: 2, maxLength: 5 })
	.chain((columns) => fc.array(fc.tuple(...columns), { minLength: 1, maxLength: 25, size: 'max' }))
	.map((rows) => rows.filter((cells) => cells.some(Boolean)))
	.filter((rows) => rows.length > 0);
const titles = fc.constantFrom<string[][]>(
	[],
	[['Monthly report']],
	[['Rapport mensuel'], ['Exported: 2027-01-31'], []],
	[['# made by hand']],
	[['Account', '4711'], ['Printed on', '2027-01-31'], []],
);
const delimiters = fc.constantFrom(',', ';', '\t', '|');

const textOf = (records: string[][], delimiter: string) =>
	records.map((cells) => `${cells.join(delimiter)}\n`).join('');
const objectsOf = (names: string[], rows: string[][]) =>
	rows.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));

/** A first column of numbers or dates that ends in nothing but words or blanks is evidence of a footer. */
function endsWithoutValues(rows: string[][]) {
	const isValue = rows.map(([cell]) => /\d/.test(cell));
	const values = isValue.lastIndexOf(true) + 1;
	const above = rows.slice(0, values).map(([cell]) => cell);
	const hasWords = above.some((cell) => cell !== 'n/a' && /\p{L}/u.test(cell));
	return values < rows.length && !hasWords && isValue.filter(Boolean).length >= 3;
}

test('a rectangular table gives all its rows, also with titles above it', () =>
	fc.assert(
		fc.asyncProperty(tables, titles, delimiters, async (rows, above, delimiter) => {
			fc.pre(!endsWithoutValues(rows));
			const names = NAMES.slice(0, rows[0].length);
			expect(await rowsOf(textOf([...above, names, ...rows], delimiter))).toEqual(
				objectsOf(names, rows),
			);
		}),
		runs(300),
	));

test('a true total below it is left out, in any language', () =>
	fc.assert(
		fc.asyncProperty(
			tables.filter(({ length }) => length >= 3),
			fc.iterator(
				fc.noBias(fc.integer({ min: 1, max: 99_999 })).filter((cents) => cents % 10 > 0),
				{ minLength: Infinity },
			),
			titles,
			fc.constantFrom('Total', 'Ukupno', 'Samtals', 'รวม'),
			delimiters,
			async (cells, amounts, above, label, delimiter) => {
				const cents = cells.map(() => amounts.next().value as number);
				const total = cents.reduce((a, b) => a + b);
				fc.pre(total % 100 > 0 && total > 1000);
				const rows = cells.map((row, i) => [...row, (cents[i] / 100).toFixed(2)]);
				const names = [...NAMES.slice(0, cells[0].length), 'amount'];
				const footer = [label, ...names.slice(2).map(() => ''), (total / 100).toFixed(2)];
				expect(await rowsOf(textOf([...above, names, ...rows, footer], delimiter))).toEqual(
					objectsOf(names, rows),
				);
			},
		),
		runs(200),
	));

test('passing over rows unbuilt changes no row, count, line number or footer', () => {
	const oddLine = fc.constantFrom(
		'a,open,1,2',
		'b,paid',
		'',
		',,',
		'# note',
		'name,state,n',
		'c,"op\nen",x',
		'd,"open,4',
		'e, open ,0',
	);
	const conditions = fc.subarray<any>(
		[
			{ column: 'state', operator: 'equals', values: ['open'] },
			{ column: 'n', operator: 'gt', values: ['90'] },
			{ column: 'name', operator: 'contains', values: ['7'] },
		],
		{ minLength: 1 },
	);
	const settings = fc.record({
		conditions,
		match: fc.constantFrom('all', 'any'),
		onBadRow: fc.constantFrom('output', 'keep', 'stop'),
		rowLimit: fc.constantFrom(Infinity, 20),
		skipRows: fc.nat(2),
	});
	return fc.assert(
		fc.asyncProperty(
			fc.integer({ min: 3, max: 1500 }),
			fc.array(fc.tuple(fc.nat(), oddLine), { maxLength: 4 }),
			fc.constantFrom('sum', 'Source: us\n', 'cut', ''),
			settings,
			async (length, oddLines, ending, options) => {
				const lines = Array.from(
					{ length },
					(_, n) => `p${n},${n % 9 ? 'paid' : 'open'},${n % 97}`,
				);
				const sum = lines.reduce((total, _, n) => total + (n % 97), 0);
				for (const [place, line] of oddLines) lines.splice(place % length, 0, line);
				const content = `name,state,n\n${lines.join('\n')}\n${ending === 'sum' ? `Ukupno,,${sum}\n` : ending}`;
				const given: Given = { ...options, fileField: 'at', chunks: [3000] };
				const outcome = (fastLane: boolean) =>
					readInFull(content, { ...given, fastLane }).catch((error) =>
						error.advice === undefined ? Promise.reject(error) : error.message,
					);
				expect(await outcome(true)).toEqual(await outcome(false));
			},
		),
		runs(20),
	);
});
