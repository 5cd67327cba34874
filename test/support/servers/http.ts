import { once } from 'node:events';
import {
	createServer,
	type IncomingHttpHeaders,
	type IncomingMessage,
	type ServerResponse,
} from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';

type Handler = (request: IncomingMessage, response: ServerResponse, count: number) => unknown;

/** An HTTP server on loopback that remembers its requests. The handler is told the request's number. */
export async function serve(handler: Handler, tls?: { key: string; cert: string }, fixedPort = 0) {
	const requests: { method: string; url: string; headers: IncomingHttpHeaders; time: number }[] =
		[];
	const onRequest = async (request: IncomingMessage, response: ServerResponse) => {
		requests.push({
			method: request.method!,
			url: request.url!,
			headers: request.headers,
			time: Date.now(),
		});
		try {
			await handler(request, response, requests.length);
		} catch {
			// Tests break uploads off on purpose.
			response.destroy();
		}
	};
	const server = (tls ? createTlsServer(tls, onRequest) : createServer(onRequest)).listen(
		fixedPort,
		'127.0.0.1',
	);
	await once(server, 'listening');
	const { port } = server.address() as AddressInfo;
	return {
		port,
		origin: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`,
		requests,
		server,
		connections: () =>
			new Promise<number>((resolve) => server.getConnections((_, count) => resolve(count))),
		async close() {
			server.close();
			server.closeAllConnections();
		},
	};
}

/** Announces the whole content, sends its first bytes, and closes. */
export function cutAfter(
	response: ServerResponse,
	content: Buffer | string,
	bytes: number,
	headers = {},
	status = 200,
): void {
	const whole = Buffer.from(content);
	response.writeHead(status, { 'content-length': whole.length, ...headers });
	response.flushHeaders();
	response.write(whole.subarray(0, bytes), () => setTimeout(() => response.destroy(), 5));
}

export function redirect(
	response: ServerResponse,
	location: string,
	status = 302,
	headers = {},
): void {
	response.writeHead(status, { location, ...headers }).end();
}

/** The status, headers and body with which a correct server answers a GET that may ask for a range. */
export function rangeAnswer(request: IncomingMessage, content: Buffer, etag = '"1"') {
	const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? [];
	const isRange = from !== undefined && (request.headers['if-range'] ?? etag) === etag;
	const start = isRange ? Number(from) : 0;
	const body = content.subarray(start, isRange && to ? Number(to) + 1 : undefined);
	const headers = {
		etag,
		'accept-ranges': 'bytes',
		'content-length': body.length,
		...(isRange && {
			'content-range': `bytes ${start}-${start + body.length - 1}/${content.length}`,
		}),
	};
	return { status: isRange ? 206 : 200, headers, body };
}

export function sendRange(
	request: IncomingMessage,
	response: ServerResponse,
	content: Buffer,
	etag?: string,
): void {
	const { status, headers, body } = rangeAnswer(request, content, etag);
	response.writeHead(status, headers).end(body);
}

/** Answers a CONNECT as a proxy does, with a tunnel to this port on loopback. */
export function tunnel(socket: Duplex, port: number): void {
	const target = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
	socket
		.on('error', () => {})
		.pipe(target.on('error', () => {}))
		.pipe(socket);
}
