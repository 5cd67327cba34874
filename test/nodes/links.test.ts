import { readFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { certificate, makeCertificate } from '../support/certificate';
import { contentOf, runNode, type RunOptions } from '../support/engine';
import { cutAfter, redirect, tunnel } from '../support/servers/http';
import { LOOPBACK, site } from '../support/sites';

const CSV = 'a\n1\n';
const ROWS = [{ a: '1' }];
const read = (link: string, options = {}, rest = {}, run?: RunOptions) =>
	runNode('readFileFromLink', { link, options, ...rest }, run);

async function download(link: string, options = {}, key = 'f') {
	const { output, error } = await runNode('transferFile', {
		link,
		destination: 'binary',
		key,
		options,
	});
	return error
		? error.message
		: await contentOf(output[0].binary.data).then((content) => content.toString('latin1'));
}

afterEach(() => vi.unstubAllEnvs());

test('a link is sent byte for byte in one GET, also through a redirect', async () => {
	const target = "/%2Fd/./a%40b.csv?s=x%2By%3D&t='%7E";
	const { origin, requests } = await site((request, response) =>
		request.url === '/go' ? redirect(response, target) : response.end(CSV),
	);
	expect((await read(origin + target)).rows).toEqual(ROWS);
	expect((await read(`${origin}/go`)).rows).toEqual(ROWS);
	expect(requests.map(({ method, url }) => `${method} ${url}`)).toEqual([
		`GET ${target}`,
		'GET /go',
		`GET ${target}`,
	]);
});

test.each([
	[`attachment; filename*="UTF-8''m%C3%A4rz.csv"`, 'märz.csv'],
	['attachment; filename="../../etc/r.csv"', 'r.csv'],
	[Buffer.from('inline; filename="ü.csv"').toString('latin1'), 'ü.csv'],
	['attachment', 'a b.csv'],
])('%s names the file %s', async (disposition, name) => {
	const { origin } = await site((_, response) =>
		response.writeHead(200, { 'content-disposition': disposition }).end(Buffer.from(CSV)),
	);
	expect((await read(`${origin}/a%20b.csv`)).hints[0]).toContain(` from ${name} (`);
});

test('private addresses need a typed origin, a credential or the option, on each hop', async () => {
	const b = await site((_, response) => response.end(CSV));
	const a = await site((_, response) => redirect(response, b.origin));
	for (const url of [b.origin, `http://localhost:${b.port}`, `http://2130706433:${b.port}`]) {
		expect((await read('={{ $json.url }}', {}, {}, { input: [{ url }] })).error?.message).toContain(
			'is a private address',
		);
	}
	expect((await read(a.origin)).error?.message).toContain(
		`127.0.0.1:${b.port} is a private address`,
	);
	expect(b.requests).toHaveLength(0);
	expect((await read(`=${b.origin}/{{ 1 }}`)).rows).toEqual(ROWS);
	expect((await read(a.origin, LOOPBACK)).rows).toEqual(ROWS);
});

test('cookies last for one download and one host', async () => {
	const b = await site((_, response) => response.end(CSV));
	const a = await site((request, response) => {
		if (request.url === '/')
			redirect(response, 'next', 302, { 'set-cookie': 's=1; Domain=127.0.0.1; Path=/' });
		else redirect(response, b.origin);
	});
	await read(
		'={{ $json.url }}',
		{ ...LOOPBACK, concurrency: 1 },
		{},
		{ input: [{ url: a.origin }, { url: a.origin }] },
	);
	expect(a.requests.map(({ headers }) => headers.cookie)).toEqual([
		undefined,
		's=1',
		undefined,
		's=1',
	]);
	expect(b.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, undefined]);
});

describe.each([
	{ authType: 'bearer', token: 'SECRET' },
	{ authType: 'basic', user: 'u', password: 'SECRET' },
	{ authType: 'header', name: 'X-Key', value: 'SECRET' },
	{ authType: 'query', name: 'key', value: 'SECRET' },
	{ authType: 'oAuth2', oauthTokenData: { access_token: 'SECRET' } },
])('sign-in by $authType', (kind) => {
	const isOAuth2 = kind.authType === 'oAuth2';
	const isSignedIn = (request: object) => /SECRET|dTpTRUNSRVQ/.test(JSON.stringify(request));
	const signedIn = (link: string, credential: object) => {
		const data = {
			...kind,
			headers: { header: [{ name: 'X-Team', value: 'TEAM' }] },
			...credential,
		};
		return read(
			link,
			LOOPBACK,
			{ authentication: isOAuth2 ? 'oAuth2' : 'signIn' },
			{ credentials: { [isOAuth2 ? 'fileLinksOAuth2Api' : 'fileLinksSignInApi']: data } },
		);
	};

	test('goes to its own origin only, through a change of port, host and back', async () => {
		const hops: string[] = [];
		const next = (request, response) =>
			hops.length > 0
				? redirect(response, hops.shift() + (request.url.match(/\?.*/) ?? ''))
				: response.end(CSV);
		const [a, b] = [await site(next), await site(next)];
		hops.push(`${b.origin}/port`, `http://localhost:${a.port}/host`, `${a.origin}/back`);
		expect((await signedIn('file', { baseUrl: `${a.origin}/v1` })).rows).toEqual(ROWS);
		expect(a.requests.map((request) => [request.url.split('?')[0], isSignedIn(request)])).toEqual([
			['/v1/file', true],
			['/host', false],
			['/back', true],
		]);
		expect(JSON.stringify([b.requests, a.requests[1]])).not.toMatch(/SECRET|dTpTRUNSRVQ|TEAM/);
		expect(a.requests[0].headers['x-team']).toBe(isOAuth2 ? undefined : 'TEAM');
	});

	test('is withheld from another scheme, and the refusal names both origins', async () => {
		const { origin, port, requests } = await site((_, response) => response.writeHead(401).end());
		const { error } = await signedIn(`${origin}/f`, { baseUrl: `https://127.0.0.1:${port}` });
		expect(error?.message).toContain(
			`The sign-in for https://127.0.0.1:${port} was not sent to ${origin}`,
		);
		expect(requests.map(isSignedIn)).toEqual([false]);
	});

	test("goes to an extra origin, unless n8n's allowed domains forbid it", async () => {
		const { origin, requests } = await site((_, response) => response.end(CSV), certificate());
		const credential = { baseUrl: 'https://api.test', extraOrigins: origin };
		await signedIn(origin, credential);
		await signedIn(origin, {
			...credential,
			allowedHttpRequestDomains: 'domains',
			allowedDomains: 'api.test',
		});
		await signedIn(origin, { ...credential, allowedHttpRequestDomains: 'none' });
		expect(requests.map(isSignedIn)).toEqual([true, false, false]);
	});
});

test('an expired OAuth2 token is refreshed once for all files', async () => {
	const { origin, requests } = await site((request, response) => {
		if (request.url === '/token')
			response.setHeader('content-type', 'application/json').end('{"access_token":"new"}');
		else
			response
				.writeHead(
					request.url === '/f' && request.headers.authorization === 'Bearer new' ? 200 : 401,
				)
				.end(CSV);
	});
	const credential = {
		baseUrl: origin,
		grantType: 'authorizationCode',
		accessTokenUrl: `${origin}/token`,
		clientId: 'c',
		clientSecret: 's',
		oauthTokenData: { access_token: 'old', refresh_token: 'r' },
	};
	const run = (path: string) =>
		read(
			path,
			{},
			{ authentication: 'oAuth2' },
			{ input: [{}, {}, {}], credentials: { fileLinksOAuth2Api: credential } },
		);
	expect((await run('f')).rows).toHaveLength(3);
	expect(requests.filter(({ url }) => url === '/token')).toHaveLength(1);
	expect((await run('never')).error?.message).toContain('401');
});

test('user info signs in at its own origin only', async () => {
	const b = await site((_, response) => response.end(CSV));
	const a = await site((_, response) => redirect(response, b.origin));
	await read(`http://u:p%40@127.0.0.1:${a.port}/`, LOOPBACK);
	expect([a, b].map(({ requests }) => requests[0].headers.authorization)).toEqual([
		`Basic ${btoa('u:p@')}`,
		undefined,
	]);
});

test('a certificate that is not trusted is refused', async () => {
	const pem = readFileSync(makeCertificate(), 'utf8');
	const { origin } = await site((_, response) => response.end(CSV), { key: pem, cert: pem });
	expect((await read(origin)).error?.message).toContain('is not trusted');
});

test("every hop goes through n8n's proxy, which sees no sign-in for https", async () => {
	const b = await site((_, response) => response.end(CSV), certificate());
	const a = await site((_, response) => redirect(response, `${b.origin}/f`));
	const proxy = await site((request, response) =>
		forward(request.url!, { headers: request.headers }, (answer) =>
			answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
		).end(),
	);
	const tunnels: string[] = [];
	proxy.server.on('connect', (request, socket) => {
		tunnels.push(JSON.stringify([request.url, request.headers]));
		tunnel(socket, b.port);
	});
	vi.stubEnv('ALL_PROXY', proxy.origin);
	const credentials = { fileLinksSignInApi: { baseUrl: b.origin, token: 'SECRET' } };
	expect(
		(await read(`${a.origin}/go`, {}, { authentication: 'signIn' }, { credentials })).rows,
	).toEqual(ROWS);
	expect(proxy.requests.map(({ url }) => url)).toEqual([`${a.origin}/go`]);
	expect(tunnels).toEqual([expect.stringContaining(`127.0.0.1:${b.port}`)]);
	expect(JSON.stringify([proxy.requests, tunnels])).not.toContain('SECRET');
	expect(b.requests[0].headers.authorization).toBe('Bearer SECRET');

	expect((await read(`={{ "http://localhost:${a.port}" }}`)).error?.message).toContain(
		'private address',
	);
	vi.stubEnv('NO_PROXY', '127.0.0.1');
	await read(a.origin, LOOPBACK);
	expect(proxy.requests).toHaveLength(1);
});

describe('a whole file', () => {
	test.each([
		[
			'resumes under a strong tag',
			{ etag: '"1"' },
			(r) => r.writeHead(206, { etag: '"1"', 'content-range': 'bytes 3-7/8' }).end('defgh'),
			'bytes=3-',
		],
		[
			'copes with an ignored range',
			{ etag: '"1"' },
			(r) => r.writeHead(200, { etag: '"1"' }).end('abcdefgh'),
			'bytes=3-',
		],
		['starts over under a weak tag', { etag: 'W/"1"' }, (r) => r.end('abcdefgh'), undefined],
		['starts over without a tag', {}, (r) => r.end('abcdefgh'), undefined],
	])('%s', async (_name, headers, second, range) => {
		const { origin, requests } = await site((_, response, n) =>
			n === 1 ? cutAfter(response, 'abcdefgh', 3, headers) : second(response),
		);
		expect(await download(origin, { retries: 1 })).toBe('abcdefgh');
		expect(requests[1].headers.range).toBe(range);
	});

	test('compression for transport is removed, and that of the file stays', async () => {
		const packed = gzipSync(CSV);
		const bodies = { '/r.csv': packed, '/r.csv.gz': packed, '/twice.csv.gz': gzipSync(packed) };
		const { origin } = await site((request, response) =>
			response
				.writeHead(200, { 'content-encoding': 'gzip', 'content-type': 'text/plain' })
				.end(bodies[request.url!]),
		);
		for (const path of Object.keys(bodies)) {
			expect(await download(origin + path)).toBe(
				path.endsWith('.gz') ? packed.toString('latin1') : CSV,
			);
			expect((await read(origin + path)).rows).toEqual(ROWS);
		}
	});

	test('gzip with no length that ends halfway is an error', async () => {
		const half = gzipSync(`a\n${[...Array(9000).keys()].join('\n')}`).subarray(0, 5000);
		const { origin } = await site((request) =>
			request.socket.end(
				Buffer.concat([
					Buffer.from('HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nConnection: close\r\n\r\n'),
					half,
				]),
			),
		);
		expect((await read(origin, { retries: 0 })).error?.message).toContain('cut short');
	});

	test('retries are counted once, and only for faults that may pass', async () => {
		const { origin, requests } = await site((request, response) =>
			response.writeHead(Number(request.url!.slice(1)), { 'retry-after': '0' }).end(),
		);
		for (const status of [408, 500, 404, 202])
			expect(await download(`${origin}/${status}`)).toContain(`answered ${status}`);
		expect(requests.map(({ url }) => url).join('')).toBe(
			'/408/408/408/408/500/500/500/500/404/202',
		);
	});

	test('a 429 pauses its origin for all files', async () => {
		const { origin, requests } = await site((_, response, n) =>
			n === 1
				? response.writeHead(429, { 'retry-after': '1' }).end()
				: setTimeout(() => response.end(CSV), 100),
		);
		expect((await read(origin, { concurrency: 2 }, {}, { input: [{}, {}, {}] })).rows).toHaveLength(
			3,
		);
		expect(
			Math.min(...requests.slice(2).map(({ time }) => time)) - requests[0].time,
		).toBeGreaterThanOrEqual(990);
	});

	test('a POST is repeated only where the server cannot have acted', async () => {
		const bodies: string[] = [];
		const { origin } = await site(async (request, response) => {
			bodies.push(await text(request));
			if (request.url === '/cut') cutAfter(response, 'abcdefgh', 3, { etag: '"1"' });
			else response.writeHead(Number(request.url!.slice(1)), { 'retry-after': '0' }).end();
		});
		for (const [path, safeToRepeat] of [
			['500', false],
			['cut', false],
			['503', false],
			['502', true],
		]) {
			await download(`${origin}/${path}`, { method: 'POST', body: path, retries: 1, safeToRepeat });
		}
		expect(bodies).toEqual(['500', 'cut', '503', '503', '502', '502']);
	});
});
