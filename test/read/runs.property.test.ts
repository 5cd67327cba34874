// Only a long table is read in runs, a column at a time.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainNumber } from '../../lib/read/shape/numbers';
import { readInFull, type Given } from '../support/reading';
import { runs } from '../support/seeded';

const HEADER = 'name,state,amount';
const ODD_LINES = [
	'',
	',,',
	'  , ,',
	HEADER,
	'x,state,1',
	'# a comment',
	'short,open',
	'long,open,1,more',
	',open,1',
	'," ",',
	'"two\nlines",open,1',
	'"a ""b"" c", "open" ,"1"',
	'"stray,open,1\nb,shut,2\nc,shut,3\nd",open,4',
	'27" wide,open,many',
	'\nSecond table\nwho,when,why\nAda,2026-01-01,5\nBo,2026-01-02,6',
];

test('a long table gives the same rows, counts and refusals with and without runs', () => {
	const table = fc.record({
		rows: fc.integer({ min: 1400, max: 2400 }),
		odd: fc.array(fc.tuple(fc.integer({ min: 900, max: 2400 }), fc.constantFrom(...ODD_LINES)), {
			maxLength: 3,
		}),
		hasTotal: fc.boolean(),
		ending: fc.constantFrom('\n', '\r\n', ',\n'),
	});
	const settings = fc.record({
		conditions: fc.subarray([
			{ column: 'state', operator: 'equals', values: ['open'] },
			{ column: 'amount', operator: 'gt', values: [50] },
		]),
		onBadRow: fc.constantFrom('stop', 'keep', 'skip'),
		skipLastRows: fc.constantFrom(undefined, undefined, 1, 150),
		rowLimit: fc.constantFrom(Infinity, Infinity, 400, 1200),
		detectLayout: fc.constantFrom(true, true, false),
		fileField: fc.constantFrom('', 'at'),
	});
	return fc.assert(
		fc.asyncProperty(
			table,
			settings,
			fc.integer({ min: 2000, max: 9000 }),
			async ({ rows, odd, hasTotal, ending }, given, chunk) => {
				const amounts = Array.from({ length: rows }, (_, i) => (i * 37) % 101);
				const lines = amounts.map((amount, i) => `item ${i},${i % 3 ? 'shut' : 'open'},${amount}`);
				for (const [at, line] of odd) lines.splice(at, 0, line);
				// Only its sum shows that this line is no row.
				if (hasTotal) lines.push(`all,,${amounts.reduce((sum, amount) => sum + amount)}`);
				const content = [HEADER, ...lines, ''].join(ending);
				const outcome = (fastLane: boolean) =>
					readInFull(content, { ...given, chunks: [chunk], fastLane } as Given).then(
						JSON.stringify,
						(error) => (error.advice === undefined ? Promise.reject(error) : error.message),
					);
				expect(await outcome(true)).toBe(await outcome(false));
			},
		),
		runs(60),
	);
});

test('a short decimal is the number that JavaScript reads', () =>
	fc.assert(
		fc.property(fc.stringMatching(/^\d{1,9}(\.\d{0,8})?$/), (text) => {
			expect(plainNumber(text)).toBe(Number(text));
		}),
		runs(2000),
	));
