import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loneField } from '../../nodes/run/parameters';
import { load } from '../support/engine';
import { runs } from '../support/seeded';

test("the shortcut for a lone field gives what n8n's evaluator gives", async () => {
	const { Expression } = load('n8n-workflow');
	const key = fc.constantFrom('a', 'b', 'length');
	const plain = fc.oneof(
		fc.string(),
		fc.double(),
		fc.constantFrom('={{ 1 }}', '', 0, null, true, ['x']),
	);
	const objectOf = (value) =>
		fc.record(
			{ a: value, b: value, length: value },
			{ requiredKeys: ['a'], noNullPrototype: true },
		);
	const edge = fc.oneof(
		{ arbitrary: fc.constant(''), weight: 12 },
		fc.constantFrom(' ', '\n', 'x', '{{ 1 }}', ' + 1', '()'),
	);
	let shortcuts = 0;
	await fc.assert(
		fc.property(
			objectOf(fc.oneof(plain, objectOf(plain))),
			fc.array(key, { maxLength: 2 }),
			fc.tuple(edge, edge, edge),
			(json, keys, [before, inside, after]) => {
				const expression = `${before}{{ ${['$json', ...keys].join('.')}${inside} }}${after}`;
				const value = loneField(expression, json);
				if (value === undefined) return;
				shortcuts++;
				expect(value).toBe(
					new Expression('UTC').resolveSimpleParameterValue(`=${expression}`, { $json: json }),
				);
			},
		),
		runs(1000),
	);
	expect(shortcuts).toBeGreaterThan(50);
});
