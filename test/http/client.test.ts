import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { networkError } from '../../lib/errors';
import { certificate } from '../support/certificate';
import { bearerFor, clientWith, fetched, sourceAt } from '../support/links';
import { redirect, tunnel } from '../support/servers/http';
import { site } from '../support/sites';

test.each([
	['/a/b/../c/./d%2F..%2Fe?x=/../y', '/a/c/d%2F..%2Fe?x=/../y'],
	['x/../../%2e%2e/y', '/%2e%2e/y'],
	['/../../a//b/..', '/a//'],
	['/a/./b', '/a/./b'],
])('a redirect to %s asks for %s', async (location, target) => {
	const { origin, requests } = await site((_, response, n) =>
		n === 1 ? redirect(response, location) : response.end(),
	);
	await fetched(sourceAt(`${origin}/start/here`));
	expect(requests[1].url).toBe(target);
});

test('cookies that are too large or deleted are not sent, and others stay as they are', async () => {
	const cookies = [
		[
			'kept=a%3Bb; Max-Age=9; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
			'b=1',
			'c=1',
			`d=${'x'.repeat(5000)}`,
		],
		['b=; Expires=Thu, 01-Jan-1970 00:00:01 GMT', 'c=1; max-age=-1'],
	];
	const { origin, requests } = await site((_, response, n) =>
		n < 3 ? redirect(response, `/${n}`, 302, { 'set-cookie': cookies[n - 1] }) : response.end(),
	);
	await fetched(sourceAt(origin));
	expect(requests.map(({ headers }) => headers.cookie)).toEqual([
		undefined,
		'kept=a%3Bb; b=1; c=1',
		'kept=a%3Bb',
	]);
});

test.each([
	['http', 407, false],
	['https', 407, false],
	['https', 403, false],
	['https', 502, true],
])("a proxy's answer for %s is named: %d", async (scheme, status, isRetried) => {
	const proxy = await site((_, response) => response.writeHead(status).end());
	proxy.server.on('connect', (_, socket) =>
		socket.on('error', () => {}).end(`HTTP/1.1 ${status} No\r\n\r\n`),
	);
	const source = sourceAt(
		`${scheme}://127.0.0.1:${proxy.port}/`,
		clientWith({ routeTo: () => proxy.origin }),
	);
	const error = await source.open({ signal: new AbortController().signal } as any).catch((e) => e);
	expect(error.message).toContain(`The proxy for 127.0.0.1:${proxy.port} answered ${status}`);
	expect(error.retry !== undefined).toBe(isRetried);
});

test.each(['directly', 'through a proxy'])(
	'a server that prefers HTTP/2 is asked in HTTP/1.1, %s',
	async (way) => {
		const server = createSecureServer({ ...certificate(), allowHTTP1: true }, (request, response) =>
			response.end(request.httpVersion),
		);
		onTestFinished(() => void server.close());
		await once(server.listen(0, '127.0.0.1'), 'listening');
		const { port } = server.address() as any;
		const proxy = await site(() => {});
		proxy.server.on('connect', (_, socket) => tunnel(socket, port));
		const client = clientWith({ routeTo: () => (way === 'directly' ? '' : proxy.origin) });
		const { content } = await fetched(sourceAt(`https://127.0.0.1:${port}/`, client));
		expect(String(content)).toBe('1.1');
	},
);

test('a server of another protocol is named as such', async () => {
	const server = createServer((socket) =>
		socket
			.on('error', () => {})
			.resume()
			.end('SSH-2.0-Other\r\n'),
	);
	onTestFinished(() => void server.close());
	await once(server.listen(0, '127.0.0.1'), 'listening');
	await expect(
		fetched(sourceAt(`http://127.0.0.1:${(server.address() as any).port}`)),
	).rejects.toThrow('cannot be read as HTTP');
});

test.each([
	[Object.assign(new Error('SECRET'), { code: 'ECONNRESET' }), 'was cut', true],
	[Object.assign(new Error('SECRET'), { code: 'EMFILE' }), '(EMFILE)', true],
	[new TypeError('SECRET'), '(TypeError)', false],
])('%o is told as "%s"', (thrown, text, isRetried) => {
	const { message, retry } = networkError(thrown, 'a.test');
	expect([message.endsWith(text), retry !== undefined]).toEqual([true, isRetried]);
});

test.each([
	['/users/sign_in', 'text/html', true],
	['/login.jsp?os_destination=x', 'text/html', true],
	['/?redir=%2Ffiles', 'text/html', true],
	['/reports/logins.html', 'text/html', false],
	['/auth/f.csv', 'text/csv', false],
])(
	'a signed-in request that is sent to %s (%s) was refused: %s',
	async (target, type, isRefused) => {
		const { origin } = await site((_, response, n) =>
			n === 1
				? redirect(response, target)
				: response.writeHead(200, { 'content-type': type }).end(),
		);
		const error = await fetched(sourceAt(origin, clientWith({}, bearerFor(origin)))).catch(
			(e) => e,
		);
		expect(error.facts?.cause).toBe(isRefused ? 'loginPage' : undefined);
	},
);
