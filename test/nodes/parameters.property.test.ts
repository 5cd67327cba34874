import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withFields } from '../../nodes/shared/parameters';
import { load } from '../support/engine';
import { runs } from '../support/seeded';

test("the shortcut for plain fields gives what n8n's evaluator gives", () => {
	const { Expression } = load('n8n-workflow');
	const piece = fc.constantFrom(
		'{{ $json.a }}',
		'{{$json.b}}',
		'{{ $json.c }}',
		'{{ $json.length }}',
		'x/',
		' ',
		'\n',
		'{',
		'}}',
		'\\',
		'%Y',
		'$json.a',
	);
	const field = fc.oneof(
		fc.string(),
		fc.integer(),
		fc.constantFrom('={{ 1 }}', '', 0, 1.5, null, true, ['x']),
	);
	let shortcuts = 0;
	fc.assert(
		fc.property(
			fc.array(piece, { minLength: 1, maxLength: 4 }),
			fc.record({ a: field, b: field }),
			(pieces, json) => {
				const expression = `=${pieces.join('')}`;
				const value = withFields(expression, json);
				if (value === undefined) return;
				shortcuts++;
				expect(value).toBe(
					new Expression('UTC').resolveSimpleParameterValue(expression, { $json: json }),
				);
			},
		),
		runs(1000),
	);
	expect(shortcuts).toBeGreaterThan(100);
});
