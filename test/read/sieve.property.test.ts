import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sieve } from '../../lib/read/json/sieve';
import { Shaper } from '../../lib/read/shape/shaper';
import { textOf } from '../support/lanes';
import { DEFAULTS, readInFull, type Given } from '../support/reading';
import { chunkSizes, runs } from '../support/seeded';

const isOpen = { column: 'state', operator: 'equals', values: ['open'] };
function sieveFor(record: Record<string, unknown>, given: object = {}) {
	const context = { options: { ...DEFAULTS, conditions: [isOpen], ...given } } as never;
	const { fields } = new Shaper(context);
	fields.locate({ rows: [record] });
	return Sieve.after(record, { ...(context as object), foundPaths: () => fields.paths } as never);
}

test.each([
	['{"state":"shut"}', true],
	[' { "a" : [ 1 , {"b":[]} ] , "state" : null , "c" : "\\u00e9\\n" } ', true],
	['{"state":"op\\u0065n"}', false],
	['{"state":"shut","state":"open"}', undefined],
	['{"state":"shut","st\\u0061te":"open"}', undefined],
	['{"a":{"state":"open"}}', true],
	['{}', true],
	['{"a":1,}', undefined],
	['{"a":1 "state":"shut"}', undefined],
	['{"state":["open"]}', undefined],
	['{"state":"shut","a":[1, ]}', undefined],
	['{"state":"shut","a":01}', undefined],
	['{"state":"shut","a":"\t"}', undefined],
	['{"state":"shut",}', undefined],
])('the sieve judges %s as %s', (text, verdict) => {
	expect(sieveFor({ state: 'open' })!.rejects(text, 0)).toBe(verdict);
});

test.each([
	['{"id":1,"order":{"n":[1],"state":"shut"}}', true],
	['{"order":{"state":"open"},"state":"shut"}', false],
	['{"order":{"state":"shut"},"Order.state":"open"}', undefined],
	['{"order":{"state":"shut"},"order":{"state":"open"}}', undefined],
	['{"order":{"state":"shut","state":"open"}}', undefined],
	['{"order":[{"state":"shut"}]}', undefined],
	['{"order":{}}', true],
	['{"id":1}', true],
	['{"Order.state":"open"}', undefined],
])('by a nested path, it judges %s as %s', (text, verdict) => {
	const conditions = [{ ...isOpen, column: 'Order.state' }];
	expect(sieveFor({ order: { state: 'open' } }, { conditions })!.rejects(text, 0)).toBe(verdict);
});

test('an object without the key 0 is not taken for an empty first entry', async () => {
	const content = `${'{"a":{"0":""}}\n'.repeat(20_000)}{"a":{"b":1}}\n`;
	const conditions = [{ column: 'a.0', operator: 'notEmpty' as const, values: [] }];
	expect((await readInFull(content, { conditions })).rows).toEqual([{ a: { b: 1 } }]);
});

test('a key is text, and never part of the pattern', () => {
	const column = '.*|(a)[b]{1}\\d$^+?"';
	const sieve = sieveFor({ [column]: 1 }, { conditions: [{ ...isOpen, column }] })!;
	expect(sieve.rejects(JSON.stringify({ [column]: 'shut' }), 0)).toBe(true);
	expect(sieve.rejects('{"other":"open"}', 0)).toBe(true);
});

test('no record is passed over while a name in the settings may be in it alone', () => {
	expect(sieveFor({ state: 'open' }, { columns: ['later'] })).toBeUndefined();
	expect(sieveFor({ state: 'open', a: {} }, { columns: ['a.b'] })).toBeUndefined();
});

test('filtered JSON gives the same rows, counts and refusals with and without the sieve', () => {
	const value = fc.oneof(
		fc.constantFrom('"open"', '"shut"', '"op\\u0065n"', '""', '1', '7.5e0', 'null', 'true', '"3"'),
		fc.constant('12345678901234567890'),
		fc.jsonValue({ maxDepth: 4 }).map((some) => JSON.stringify(some)),
	);
	const key = fc.constantFrom(
		...['state', 'n', 'State', 'st\\u0061te', 'x', 'y', '__proto__'],
		...['in', 'in.n', 'N'],
	);
	const extra = fc.array(fc.tuple(key, value), { maxLength: 1 });
	const objectOf = (values: Record<string, fc.Arbitrary<string>>) =>
		fc
			.tuple(
				extra,
				fc.oneof(fc.record(values), fc.record(values, { requiredKeys: [] })),
				extra,
				fc.constantFrom('', ' '),
			)
			.map(([before, own, after, space]) => {
				const fields = [...before, ...Object.entries(own), ...after];
				return `{${fields.map(([name, json]) => `${space}"${name}":${space}${json}`).join()}${space}}`;
			});
	const inner = fc.oneof(
		{ arbitrary: objectOf({ n: value, x: value }), weight: 5 },
		{ arbitrary: value, weight: 1 },
	);
	const record = objectOf({ state: value, n: value, in: inner });
	const conditions = fc.subarray(
		[
			isOpen,
			{ column: 'n', operator: 'lt', values: [5] },
			{ column: 'n', operator: 'notEmpty', values: [] },
			{ column: 'in.x', operator: 'empty', values: [] },
			{ column: 'in.n', operator: 'gte', values: [3] },
			{ column: 'in.x', operator: 'equals', values: ['open'] },
			{ column: 'State', operator: 'notEquals', values: ['shut'] },
		],
		{ minLength: 1, maxLength: 3 },
	);
	const settings = fc.record({
		conditions,
		columnTypes: fc.subarray(
			['N', 'in.n'].map((column) => ({ column, type: 'number', decimalMark: ',' })),
		),
		match: fc.constantFrom('all', 'any'),
		onBadRow: fc.constantFrom('stop', 'skip', 'keep'),
		rowLimit: fc.constantFrom(Infinity, Infinity, 2),
		fileField: fc.constantFrom('', 'at'),
		chunks: chunkSizes.map((sizes) => sizes.map((size) => 10 * size)),
	});
	const damage = fc.option(fc.tuple(fc.nat(), textOf('"', ',', '}', ']', '\\', '1', ' ')), {
		freq: 2,
	});
	return fc.assert(
		fc.asyncProperty(
			fc.array(record, { minLength: 1, maxLength: 20 }),
			settings,
			damage,
			fc.constantFrom('json', 'jsonl'),
			fc.constantFrom([], ['{"n":9}']),
			async (some, given, damaged, fileType, sparse) => {
				// The first chunks are joined for a sample, and the sieve starts only after them.
				const records = [
					...sparse,
					...Array(150).fill('{"state":"shut","n":9,"in":{"n":1,"x":0}}'),
					...some,
					...some,
				];
				let content = fileType === 'json' ? `[${records.join(',\n')}]` : records.join('\n');
				if (damaged) {
					const at = content.length - 1 - (damaged[0] % some.join().length);
					content = content.slice(0, at) + damaged[1] + content.slice(at + 1);
				}
				const outcome = (fastLane: boolean) =>
					readInFull(content, { ...given, fileType, fastLane } as Given).catch((error) =>
						error.advice === undefined ? Promise.reject(error) : error.message,
					);
				expect(await outcome(true)).toEqual(await outcome(false));
			},
		),
		runs(300),
	);
});
