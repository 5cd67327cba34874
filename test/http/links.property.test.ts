import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Link } from '../../lib/http/link';
import { redactData, redactText } from '../../lib/http/redact';
import { runs } from '../support/seeded';

test('a target of printable characters stays byte for byte', () =>
	fc.assert(
		fc.property(fc.stringMatching(/^[!"$-~]*$/), (rest) => {
			expect(Link.parse(`https://a.test/${rest}`).secret.target).toBe(`/${rest}`);
		}),
		runs(500),
	));

test('any text gives a target that HTTP can carry, at the origin that URL sees', () =>
	fc.assert(
		fc.property(fc.string({ unit: 'binary' }), fc.constantFrom('/', '?', '/a?'), (rest, start) => {
			const text = `https://a.test${start}${rest}`;
			expect(Link.parse(text).secret.target).toMatch(/^\/[!-~]*$/);
			expect(Link.parse(text).origin).toBe(new URL(text).origin);
		}),
		runs(500),
	));

test('no printed form of a link holds its user info, query or fragment', () =>
	fc.assert(
		fc.property(fc.webPath(), fc.webQueryParameters(), fc.string(), (path, query, around) => {
			const text = `https://CANARY:CANARY@a.test${path}?${query}CANARY${query}#CANARY`;
			const link = Link.parse(text);
			const forms = [
				String(link),
				JSON.stringify(link),
				inspect(link, { showHidden: true, getters: true }),
				redactText(`${around} ${text} ${around}`),
				JSON.stringify(redactData({ a: [{ [text]: text }] })),
			];
			expect(forms.join()).not.toContain('CANARY');
		}),
		runs(500),
	));
