import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellText, expectSameInAllLanes, outcomeOf, textOf } from '../support/lanes';
import { rowsOf } from '../support/reading';
import { chunkSizes, runs } from '../support/seeded';

const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
const delimiters = fc.constantFrom(',', ';', '\t', '|');
const lineEnds = fc.constantFrom('\n', '\r\n', '\r');

test('any delimited text gives the same outcome with and without the fast lane, in any chunks', () => {
	const cell = fc.oneof(
		textOf('a', '1', ' ', 'é'),
		cellText.map(quoted),
		cellText,
		cellText.map((text) => ` ${quoted(text)} `),
	);
	const lines = fc.array(
		fc.tuple(
			fc.array(cell, { minLength: 1, maxLength: 3 }),
			fc.oneof({ arbitrary: fc.constant('\n'), weight: 5 }, { arbitrary: lineEnds, weight: 1 }),
		),
		{ maxLength: 25 },
	);
	const options = fc.record({
		trim: fc.boolean(),
		onBadRow: fc.constantFrom('stop', 'keep'),
		quote: fc.constantFrom('"', undefined, ''),
	});
	return fc.assert(
		fc.asyncProperty(
			lines,
			delimiters,
			fc.boolean(),
			options,
			chunkSizes,
			(rows, delimiter, isGiven, given, chunks) => {
				const content = `x${delimiter}y${delimiter}z\n${rows.map(([cells, end]) => cells.join(delimiter) + end).join('')}`;
				return expectSameInAllLanes(
					content,
					{ ...given, delimiter: isGiven ? delimiter : undefined },
					chunks,
				);
			},
		),
		runs(500),
	);
});

test('a well-formed table is detected, and gives the cells that csv-parse gives', () => {
	const table = fc.integer({ min: 1, max: 4 }).chain((width) =>
		fc.array(fc.array(cellText, { minLength: width, maxLength: width }), {
			minLength: 1,
			maxLength: 20,
		}),
	);
	return fc.assert(
		fc.asyncProperty(
			table,
			delimiters,
			lineEnds,
			fc.boolean(),
			chunkSizes,
			async (rows, delimiter, end, hasTitle, chunks) => {
				const lines = [
					['id', ...rows[0].map((_, i) => `c${i}`)],
					...rows.map((cells, i) => [String(i), ...cells.map(quoted)]),
				];
				const content = lines.map((cells) => cells.join(delimiter) + end).join('');
				const expected = parse(content, { columns: true, delimiter, record_delimiter: end });
				expect(
					await rowsOf((hasTitle ? `Report${end}${end}` : '') + content, { chunks, quote: '"' }),
				).toEqual(expected);
			},
		),
		runs(250),
	);
});

test('any bytes end in rows or in a clear refusal', () => {
	const start = fc.constantFrom(
		'',
		'\x1f\x8b',
		'PK\x03\x04',
		'PAR1',
		'\xff\xfe',
		'[',
		'{"',
		'sep=',
		'<',
	);
	return fc.assert(
		fc.asyncProperty(start, fc.oneof(fc.uint8Array(), cellText), async (opening, rest) => {
			expect(
				await outcomeOf(Buffer.concat([Buffer.from(opening, 'latin1'), Buffer.from(rest)]), {}),
			).toBeDefined();
		}),
		runs(500),
	);
});
