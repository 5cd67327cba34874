import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellText, expectSameInAllLanes, textOf } from '../support/lanes';
import { rowsOf } from '../support/reading';
import { chunkSizes, runs } from '../support/seeded';

const records = fc.array(
	fc.record({
		id: fc.jsonValue({ maxDepth: 2 }),
		more: fc.array(fc.record({ id: cellText }), { maxLength: 3 }),
	}),
	{ minLength: 2, maxLength: 15 },
);
const exactly = (text: string) =>
	JSON.parse(
		text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/g, (token) =>
			/^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${token}"` : token,
		),
	);

test('JSON gives the records that JSON.parse gives, in any chunks', () =>
	fc.assert(
		fc.asyncProperty(
			records,
			fc.constantFrom(0, 1),
			fc.boolean(),
			chunkSizes,
			async (items, indent, fastLane, chunks) => {
				const expected = exactly(JSON.stringify(items));
				const nested = JSON.stringify(
					{ before: items, data: { items }, after: items },
					null,
					indent,
				);
				expect(await rowsOf(nested, { recordsPath: 'data.items', fastLane, chunks })).toEqual(
					expected,
				);
				expect(
					await rowsOf(items.map((item) => JSON.stringify(item)).join('\n'), { fastLane, chunks }),
				).toEqual(expected);
			},
		),
		runs(200),
	));

test('damaged JSON gives the same outcome with and without the fast lane, in any chunks', () =>
	fc.assert(
		fc.asyncProperty(
			records,
			fc.nat(),
			textOf('"', ',', '}', ']', '[', '{', '\\', '1', ' '),
			chunkSizes,
			async (items, place, damage, chunks) => {
				const text = JSON.stringify(items, null, 1);
				const at = place % text.length;
				const content = text.slice(0, at) + damage + text.slice(at + 1);
				await expectSameInAllLanes(content, { fileType: 'json' }, chunks);
				await expectSameInAllLanes(
					content.replace(/\n {2,}/g, ''),
					{ fileType: 'jsonl', onBadRow: 'keep' },
					chunks,
				);
			},
		),
		runs(300),
	));

test('a long list whose records hold their own like gives the same rows in all lanes', () =>
	fc.assert(
		fc.asyncProperty(
			records,
			fc.constantFrom(0, 1),
			fc.integer({ min: 3000, max: 20_000 }),
			async (some, indent, chunk) => {
				const items = Array.from({ length: 300 }, (_, i) => some[i % some.length]);
				const text = JSON.stringify({ items, after: items }, null, indent);
				expect(await rowsOf(text, { recordsPath: 'items', chunks: [chunk] })).toEqual(
					exactly(JSON.stringify(items)),
				);
				await expectSameInAllLanes(
					text.slice(0, chunk) + text.slice(chunk + 1),
					{ recordsPath: 'items' },
					[chunk],
				);
			},
		),
		runs(15),
	));
