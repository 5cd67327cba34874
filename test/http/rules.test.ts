import { describe, expect, test } from 'vitest';
import { addressKind, checkedLookup } from '../../lib/http/addresses';
import { Link } from '../../lib/http/link';
import { downloadForm } from '../../lib/http/shareLinks';
import { retryAfterMs } from '../../lib/http/status';
import { Transport } from '../../lib/http/transport';
import { typedOrigin } from '../../nodes/locations/links';
import { site } from '../support/sites';

const full = (link: Link) => link.origin + link.secret.target;

test.each(
	Object.entries({
		public: ['93.184.216.34', '2606:4700::1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822'],
		private: [
			'127.0.0.1',
			'10.1.2.3',
			'172.16.0.1',
			'192.168.0.1',
			'100.64.0.1',
			'0.0.0.0',
			'::1',
			'::',
			'fd12::1',
			'::ffff:10.0.0.1',
			'2002:a00:1::',
		],
		linkLocal: [
			'169.254.169.254',
			'fe80::1',
			'::ffff:169.254.0.1',
			'64:ff9b::a9fe:1',
			'fd00:ec2::254',
		],
	}),
)('knows %s addresses', (kind, addresses) => {
	expect(addresses.filter((address) => addressKind(address) !== kind)).toEqual([]);
});

test('a name is refused if any of its addresses is', async () => {
	const verdict = (addresses: string[], allowPrivate: boolean) =>
		new Promise((resolve) => {
			const lookup = (_name, _options, done) =>
				done(
					null,
					addresses.map((address) => ({ address, family: 4 })),
				);
			checkedLookup(lookup, allowPrivate)('files.test', {}, (error, address) =>
				resolve(error?.message ?? address),
			);
		});
	expect(await verdict(['93.184.216.34'], false)).toBe('93.184.216.34');
	expect(await verdict(['93.184.216.34', '10.0.0.1'], false)).toContain('private');
	expect(await verdict(['10.0.0.1'], true)).toBe('10.0.0.1');
	expect(await verdict(['169.254.1.1'], true)).toContain('link-local');
});

test('the check happens as the socket connects, and a trusted socket is not reused', async () => {
	const { port, requests } = await site((_, response) => response.end());
	const lookup = (_name, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);
	const transport = new Transport({
		lookup,
		routeTo: () => '',
		timeoutMs: 1000,
		connections: 1,
	});
	const send = (allowPrivate) =>
		transport.send(
			{ link: Link.parse(`http://files.test:${port}/`), method: 'GET', headers: {}, allowPrivate },
			AbortSignal.timeout(5000),
		);
	expect((await send(true)).status).toBe(200);
	await expect(send(false)).rejects.toThrow('private address');
	expect(requests).toHaveLength(1);
	await transport.close();
});

test.each([
	['http://a.test:81', 'http://a.test:81'],
	['=http://a.test/{{ $json.id }}', 'http://a.test'],
	['=http://a.test{{ $json.rest }}', undefined],
	['=http://a.test:{{ $json.port }}/', undefined],
	['=http://{{ $json.host }}/x', undefined],
	['={{ "http://a.test/" }}', undefined],
])('the typed origin of %s is %s', (raw, origin) => {
	expect(typedOrigin(raw)).toBe(origin);
});

describe('links', () => {
	test.each(['file:///etc/passwd', 'a.test/x', 'http://', 'http://a.test\\@b.test/'])(
		'%s is refused',
		(text) => {
			expect(() => Link.parse(text)).toThrow('not a whole http or https address');
		},
	);

	test.each([
		['f/1?x', 'https://a.test/v1/f/1?x'],
		['/f/1', 'https://a.test/f/1'],
		['../f', 'https://a.test/f'],
		['//b.test/f', 'https://b.test/f'],
		['mä rz.csv#top', 'https://a.test/v1/m%C3%A4%20rz.csv'],
	])('%s resolves to %s', (text, expected) => {
		expect(full(Link.parse(text, Link.parse('https://a.test/v1').asFolder()))).toBe(expected);
	});
});

test.each([
	[
		'https://www.dropbox.com/scl/fi/x/r.csv?rlkey=k&dl=0',
		'https://www.dropbox.com/scl/fi/x/r.csv?rlkey=k&dl=1',
	],
	[
		'https://docs.google.com/spreadsheets/d/ID/edit?gid=7#gid=7',
		'https://docs.google.com/spreadsheets/d/ID/export?format=csv&gid=7',
	],
	[
		'https://docs.google.com/spreadsheets/d/ID/edit?usp=sharing',
		'https://docs.google.com/spreadsheets/d/ID/export?format=csv',
	],
	[
		'https://docs.google.com/spreadsheets/d/e/2PA/pubhtml?gid=1',
		'https://docs.google.com/spreadsheets/d/e/2PA/pub?output=csv&gid=1',
	],
	[
		'https://drive.google.com/file/d/ID/view?usp=sharing&resourcekey=0-k',
		'https://drive.usercontent.google.com/download?id=ID&export=download&confirm=t&resourcekey=0-k',
	],
	[
		'https://drive.google.com/open?id=ID',
		'https://drive.usercontent.google.com/download?id=ID&export=download&confirm=t',
	],
	['https://1drv.ms/x/c/ab/CD?e=1', 'https://1drv.ms/x/c/ab/CD?e=1&download=1'],
	[
		'https://onedrive.live.com/redir?resid=A!1&authkey=!k',
		'https://onedrive.live.com/download?resid=A!1&authkey=!k',
	],
	[
		'https://x-my.sharepoint.com/:x:/g/personal/a/EF?e=1',
		'https://x-my.sharepoint.com/:x:/g/personal/a/EF?e=1&download=1',
	],
	['https://github.com/o/r/blob/main/d/r.csv?plain=1', 'https://github.com/o/r/raw/main/d/r.csv'],
	['https://docs.google.com/spreadsheets/d/ID/export?format=xlsx', undefined],
	['https://dropbox.com.example.com/s/x?dl=0', undefined],
])('the download form of %s', (text, expected = text) => {
	expect(full(downloadForm(Link.parse(text)))).toBe(expected);
});

test('Retry-After is seconds or a date', () => {
	expect(
		['2', 'Thu, 01 Jan 1970 00:00:05 GMT', 'soon'].map((header) => retryAfterMs(header, 1000)),
	).toEqual([2000, 4000, undefined]);
});
