import { posix } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandJson } from '../../lib/copy/jsonBody';
import { pathInside } from '../../lib/copy/paths';
import { clockTokens, expand, expandForm, withTriggerFile } from '../../lib/copy/tokens';
import { FileError } from '../../lib/errors';
import { safeFileName } from '../../lib/files/names';
import { runs } from '../support/seeded';

const hostile = fc
	.array(
		fc.constantFrom(
			'a',
			'.',
			'..',
			'/',
			'\\',
			'\r\n',
			'\0',
			'"',
			'%Y',
			'%',
			'&x=',
			'{{1}}',
			'}',
			' ',
			'é',
		),
		{ maxLength: 8 },
	)
	.map((parts) => parts.join(''));
const clock = clockTokens(new Date(0), 'UTC');

test('a key stays inside its folder, or is refused', () =>
	fc.assert(
		fc.property(hostile, (key) => {
			try {
				const path = pathInside('/in/box', key);
				expect(posix.resolve(path.replaceAll('\\', '/'))).toMatch(/^\/in\/box(\/|$)/);
				expect(path).toMatch(/^\/in\/box\/[^\r\n\0]+$/);
			} catch (error) {
				expect(error).toBeInstanceOf(FileError);
			}
		}),
		runs(1000),
	));

test("a server's name becomes one harmless segment", () =>
	fc.assert(
		fc.property(hostile, fc.nat(300), (name, length) => {
			const safe = safeFileName(name + 'é'.repeat(length));
			expect(safe).toMatch(/^(?!\.+$)[^/\\\r\n\0]*$/);
			expect(Buffer.byteLength(safe)).toBeLessThanOrEqual(200);
		}),
		runs(500),
	));

test('data and the text of tokens arrive unchanged in text, JSON and forms', () =>
	fc.assert(
		fc.property(hostile, hostile, (data, name) => {
			const tokens = withTriggerFile(clock, () => `/${name}`);
			expect(expand([{ typed: '%Y%tp' }, { data }], tokens)).toBe(`1970/${name}${data}`);
			expect(
				JSON.parse(
					expandJson(
						[{ typed: '{"a":"%tp","b":"' }, { data }, { typed: '","c":["%tp"]}' }],
						tokens,
					),
				),
			).toEqual({ a: `/${name}`, b: data, c: ['%tp'] });
			expect([
				...new URLSearchParams(expandForm([{ typed: 'a=%tp&b=' }, { data }], tokens)),
			]).toEqual([
				['a', `/${name}`],
				['b', data],
			]);
		}),
		runs(500),
	));
