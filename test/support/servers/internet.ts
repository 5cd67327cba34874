// A proxy on loopback that answers for every host itself, and forwards nothing.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { createSecureContext, type SecureContext } from 'node:tls';
import { certificate } from '../certificate';

export interface Seen {
	method: string;
	url: URL;
	headers: IncomingMessage['headers'];
	body: string;
}

export type Answering = (seen: Seen, response: ServerResponse) => unknown;

/** Node's client, which n8n uses, drops a tunnel whose handshake is answered within the same tick. */
const DISTANCE_MS = 30;
const contexts = new Map<string, SecureContext>();

/** The tests' trusted certificate signs one for the host, on the same key. */
function contextFor(host: string): SecureContext {
	if (!contexts.has(host)) {
		const { path, key } = certificate();
		const names = ['-subj', '/CN=stand-in', '-addext', `subjectAltName=DNS:${host}`];
		const signing = ['req', '-x509', '-days', '2', '-key', path, '-CA', path, '-CAkey', path];
		const cert = execFileSync('openssl', [...signing, ...names], { stdio: 'pipe' });
		contexts.set(host, createSecureContext({ key, cert }));
	}
	return contexts.get(host)!;
}

export async function startInternet(answer: Answering) {
	const seen: Seen[] = [];
	const sockets = new Set<Socket>();
	const onRequest = async (request: IncomingMessage, response: ServerResponse) => {
		const { method = '', url = '', headers } = request;
		const address = new URL(url.startsWith('/') ? `https://${headers.host}${url}` : url);
		const each = { method, url: address, headers, body: await text(request).catch(() => '') };
		seen.push(each);
		await answer(each, response);
	};
	const secure = createTlsServer(
		{ SNICallback: (host, done) => setTimeout(done, DISTANCE_MS, null, contextFor(host)) },
		onRequest,
	);
	const proxy = createServer(onRequest)
		.on('connection', (socket) => sockets.add(socket.on('error', () => {})))
		.on('connect', (_request, socket) => {
			socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
			secure.emit('connection', socket);
		})
		.listen(0, '127.0.0.1');
	await once(proxy, 'listening');
	return {
		proxy: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
		seen,
		close() {
			proxy.close();
			for (const socket of sockets) socket.destroy();
		},
	};
}

export function sendJson(response: ServerResponse, body: object, status = 200): void {
	response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
