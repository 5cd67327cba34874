import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Compactor } from '../../nodes/ReadFileFromLink/memory/compact';
import { runs } from '../support/seeded';

test('rows that are made smaller to fit the heap stay the same rows', () => {
	const anyCode = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
	const text = fc.string({ unit: anyCode, maxLength: 300, size: 'max' });
	const value = fc.oneof(
		text,
		fc.constantFrom('', 'paid', 'a text that comes often'),
		fc.jsonValue(),
	);
	const row = fc.dictionary(fc.constantFrom('a', 'b', '1', '__proto__'), value);
	fc.assert(
		fc.property(fc.array(row), (rows) => {
			const [before, items] = [JSON.stringify(rows), rows.map((json: any) => ({ json }))];
			expect(new Compactor().add(items, 0)).toBe(rows.length);
			expect(JSON.stringify(items.map(({ json }) => json))).toBe(before);
		}),
		runs(200),
	);
});
