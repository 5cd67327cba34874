import fc from 'fast-check';
import { cutAfter, redirect, serve } from './servers/http';

const share = fc.noBias(fc.integer({ min: 0, max: 999 })).map((n) => n / 1000);
export const FAULT_KINDS = [
	'cut',
	'cut',
	'cut',
	'cutChunked',
	'change',
	'ignoreRange',
	'rangeTooEarly',
	'rangeTooLate',
	'rangeTooShort',
	'tooLong',
	'stallBefore',
	'stallDuring',
	'429',
	'503',
	'reset',
	'expireToken',
	'loop',
	'echo',
] as const;

/** What goes wrong with one request, and at which share of the body. */
export const fault = fc.record({ kind: fc.constantFrom(...FAULT_KINDS), at: share });
export type Fault = typeof fault extends fc.Arbitrary<infer T> ? T : never;

/** Every version has the same length, so that only its bytes give a mix of two away. */
export function versionOf(rows: number, version: number): Buffer {
	return Buffer.from(
		`n,version\n${Array.from({ length: rows }, (_, n) => `${n},${String(version).repeat(rows > 50_000 ? 100 : 3)}\n`).join('')}`,
	);
}

/** Serves one CSV file, with one fault for each request until they run out. It is its own OAuth2 server. */
export async function faultySite(
	rows: number,
	faults: Fault[],
	tag: 'strong' | 'weak' | 'none',
	needsToken: boolean,
) {
	const pending = [...faults];
	const versions = [versionOf(rows, 0)];
	let token = 0;
	const server = await serve((request, response) => {
		const url = request.url!;
		if (url === '/token')
			return response
				.setHeader('content-type', 'application/json')
				.end(`{"access_token":"CANARY${token}"}`);
		if (url.startsWith('/loop')) return redirect(response, url);
		const { kind, at } = pending.shift() ?? { kind: 'none', at: 0 };
		if (kind === 'expireToken') token++;
		if (needsToken && request.headers.authorization !== `Bearer CANARY${token}`)
			return response.writeHead(401).end(JSON.stringify(request.headers));
		if (kind === 'change') versions.push(versionOf(rows, versions.length));

		const file = versions.at(-1)!;
		const etag = `${tag === 'weak' ? 'W/' : ''}"${versions.length}"`;
		const headers = tag === 'none' ? {} : { etag };
		const asked = Number(/\d+/.exec(request.headers.range ?? '')?.[0] ?? NaN);
		// A careless server: a change does not make it heed If-Range.
		let start = asked >= 0 && kind !== 'ignoreRange' ? asked : undefined;
		if (start !== undefined && kind === 'rangeTooEarly') start = Math.floor(start * at);
		if (start !== undefined && kind === 'rangeTooLate')
			start = Math.min(start + 1, file.length - 1);
		const end =
			start !== undefined && kind === 'rangeTooShort'
				? start + Math.ceil((file.length - start) * at)
				: file.length;
		const body = file.subarray(start, end);
		if (start !== undefined) headers['content-range'] = `bytes ${start}-${end - 1}/${file.length}`;
		const status = start === undefined ? 200 : 206;
		const offset = Math.floor(body.length * at);

		switch (kind) {
			case 'cut':
				return cutAfter(response, body, offset, headers, status);
			case 'tooLong':
				return cutAfter(
					response,
					body,
					body.length,
					{ ...headers, 'content-length': body.length + 1 + offset },
					status,
				);
			case 'cutChunked':
				return response
					.writeHead(status, headers)
					.write(body.subarray(0, offset), () => response.destroy());
			case 'stallDuring':
				return response
					.writeHead(status, { ...headers, 'content-length': body.length })
					.write(body.subarray(0, offset));
			case 'stallBefore':
				return undefined;
			case 'reset':
				return request.socket.resetAndDestroy();
			case '429':
			case '503':
				return response.writeHead(Number(kind), { 'retry-after': at < 0.8 ? '0' : '1' }).end(url);
			case 'loop':
				return redirect(response, '/loop?CANARY');
			case 'echo':
				return response
					.writeHead(403, url, { 'x-echo': url })
					.end(url + JSON.stringify(request.headers));
			default:
				return response
					.writeHead(status, {
						...headers,
						'content-length': body.length,
						'content-type': `text/csv; from="${url}"`,
						'content-disposition': `attachment; filename="${url}"`,
					})
					.end(body);
		}
	});
	return { ...server, versions };
}
