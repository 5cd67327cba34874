import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { cutAfter, redirect, serve } from './servers/http';

export const share = fc.noBias(fc.integer({ min: 0, max: 999 })).map((n) => n / 1000);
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

export interface SitePlan {
	rows: number;
	/** One for each request for the file, or for the rest of it, until they run out. */
	faults: Fault[];
	/** Each strikes the first parallel range that holds its share of the file, whenever that comes. */
	rangeFaults?: Fault[];
	tag: 'strong' | 'weak' | 'none';
	isOAuth2: boolean;
}

const SLICE_BYTES = 256 * 1024;

/** A large answer comes slowly, so that parallel ranges get ahead of it. */
async function sendPaced(response: ServerResponse, body: Buffer) {
	let sent = 0;
	for (; body.length - sent > SLICE_BYTES && !response.destroyed; sent += SLICE_BYTES) {
		await new Promise((resolve) =>
			response.write(body.subarray(sent, sent + SLICE_BYTES), resolve),
		);
		await sleep(10);
	}
	response.end(body.subarray(sent));
}

/** The part of the file that is sent. This server is careless: it never heeds If-Range. */
function partFor(asked: number[], size: number, { kind, at }: Partial<Fault>) {
	const [from, last = size - 1] = asked;
	if (from === undefined || kind === 'ignoreRange') return undefined;
	const end = Math.min(size, last + 1);
	if (kind === 'rangeTooEarly') return [Math.floor(from * at!), end];
	if (kind === 'rangeTooLate') return [Math.min(from + 1, size - 1), end];
	return [from, kind === 'rangeTooShort' ? from + Math.ceil((end - from) * at!) : end];
}

function answerWith(
	request: IncomingMessage,
	response: ServerResponse,
	{ kind, at = 0 }: Partial<Fault>,
	{ status, headers, body }: { status: number; headers: object; body: Buffer },
) {
	const url = request.url!;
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
				.writeHead(status, { ...headers })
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
			response.writeHead(status, {
				...headers,
				'content-length': body.length,
				'content-type': `text/csv; from="${url}"`,
				'content-disposition': `attachment; filename="${url}"`,
			});
			return status === 200 ? sendPaced(response, body) : response.end(body);
	}
}

/** Serves one CSV file with the plan's faults. It is its own OAuth2 server. */
export async function faultySite({ rows, faults, rangeFaults = [], tag, isOAuth2 }: SitePlan) {
	const pending = [...faults];
	const pendingInRanges = new Set(rangeFaults);
	const versions = [versionOf(rows, 0)];
	let token = 0;

	function faultFor([from, last]: number[]): Partial<Fault> {
		if (last === undefined) return pending.shift() ?? {};
		const holds = (position: number) => from <= position && position <= last;
		const fault = [...pendingInRanges].find(({ at }) => holds(Math.floor(at * versions[0].length)));
		pendingInRanges.delete(fault!);
		return fault ?? {};
	}

	const server = await serve((request, response) => {
		if (request.url === '/token')
			return response
				.setHeader('content-type', 'application/json')
				.end(`{"access_token":"CANARY${token}"}`);
		if (request.url!.startsWith('/loop')) return redirect(response, request.url!);
		const asked = (request.headers.range?.match(/\d+/g) ?? []).map(Number);
		const fault = faultFor(asked);
		if (fault.kind === 'expireToken') token++;
		if (isOAuth2 && request.headers.authorization !== `Bearer CANARY${token}`)
			return response.writeHead(401).end(JSON.stringify(request.headers));
		if (fault.kind === 'change') versions.push(versionOf(rows, versions.length));

		const file = versions.at(-1)!;
		const part = partFor(asked, file.length, fault);
		const headers = {
			'accept-ranges': 'bytes',
			...(tag !== 'none' && { etag: `${tag === 'weak' ? 'W/' : ''}"${versions.length}"` }),
			...(part && { 'content-range': `bytes ${part[0]}-${part[1] - 1}/${file.length}` }),
		};
		const body = file.subarray(...(part ?? []));
		return answerWith(request, response, fault, { status: part ? 206 : 200, headers, body });
	});
	return { ...server, versions };
}
