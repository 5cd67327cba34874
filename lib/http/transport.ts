import { isIP, type LookupFunction } from 'node:net';
import type { Readable } from 'node:stream';
import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import { unlessAborted } from '../abort';
import { FileError } from '../errors';
import { explained } from '../files/bytes';
import type { Bytes } from '../files/file';
import { addressRefusal, checkedLookup } from './addresses';
import type { Link } from './link';
import { MOST_RANGES_AT_ONCE } from './parallel';
import { bodyError, requestError } from './transportErrors';

/** How the host reaches the network. */
export interface Network {
	lookup: LookupFunction;
	/** The proxy's address, or an empty text for none. Throws if the host's own rules forbid the origin. */
	routeTo(origin: string): string | Promise<string>;
	timeoutMs: number;
	/** The most connections to one origin, besides those for ranges. */
	connections: number;
	/** The most connections for one large file. With 1, no file is fetched in parallel ranges. */
	connectionsPerFile?: number;
	/** Turns off the check of a server's certificate, but not of a proxy's. */
	acceptsAnyCertificate?: boolean;
}

/** Names are in lower case. */
export type HeaderMap = Record<string, string>;

export interface Hop {
	link: Link;
	method: string;
	headers: HeaderMap;
	body?: string | Uint8Array | Readable;
	allowPrivate: boolean;
}

export interface Answer {
	status: number;
	header(name: string): string | undefined;
	headerNames(): string[];
	/** The Set-Cookie headers. */
	cookies(): string[];
	bytes: Bytes;
	close(): void;
}

/** At undici's 64 KiB, the socket is paused and resumed for every chunk. */
const BUFFERED_BYTES = 128 * 1024;

/** A server may spread these lists over several lines. */
const LIST_HEADERS = ['content-encoding', 'link'];

/** Sends single requests under the address rules. It follows nothing and adds no sign-in. */
export class Transport {
	private readonly dispatchers = new Map<string, Dispatcher>();

	constructor(private readonly network: Network) {}

	async send(hop: Hop, signal: AbortSignal): Promise<Answer> {
		const { link, method, headers, body } = hop;
		try {
			const proxy = await this.network.routeTo(link.origin);
			await this.assertAllowed(hop, proxy !== '');
			signal.throwIfAborted();
			const request = { origin: link.origin, path: link.secret.target, method, headers, body };
			const sending = this.dispatcher(proxy, hop.allowPrivate).request({
				...request,
				signal,
				highWaterMark: BUFFERED_BYTES,
			});
			// undici heeds a signal only once it has a connection.
			return answerOf(await unlessAborted(sending, signal), link.host);
		} catch (error) {
			throw requestError(error, link.host);
		}
	}

	async close(): Promise<void> {
		await Promise.allSettled([...this.dispatchers.values()].map((each) => each.destroy()));
	}

	private async assertAllowed({ link, allowPrivate }: Hop, isProxied: boolean): Promise<void> {
		let refusal: unknown;
		if (isIP(link.hostname)) {
			refusal = addressRefusal(link.hostname, link.host, allowPrivate);
		} else if (isProxied) {
			// The proxy resolves the name itself, and may know names that this machine does not.
			const lookup = checkedLookup(this.network.lookup, allowPrivate);
			refusal = await new Promise((resolve) => lookup(link.hostname, {}, resolve));
		}
		if (refusal instanceof FileError) throw refusal;
	}

	/** Each trust level has its own sockets, so a trusted one is never reused for a stranger's link. */
	private dispatcher(proxy: string, allowPrivate: boolean): Dispatcher {
		const key = proxy || String(allowPrivate);
		let dispatcher = this.dispatchers.get(key);
		if (!dispatcher) {
			const { timeoutMs, lookup, acceptsAnyCertificate } = this.network;
			const connections = this.network.connections + MOST_RANGES_AT_ONCE;
			const tls = acceptsAnyCertificate ? { rejectUnauthorized: false } : {};
			const timeouts = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
			// HTTP/2 would put all ranges on one connection, which is what a server limits.
			const options = { connections, ...timeouts, allowH2: false };
			// n8n turns the choice between IPv4 and IPv6 off for its whole process.
			const connect = { timeout: Math.min(timeoutMs, 30_000), autoSelectFamily: true };
			dispatcher = proxy
				? new ProxyAgent({
						...options,
						uri: proxy,
						proxyTunnel: false,
						proxyTls: { ...connect, allowH2: false },
						requestTls: tls,
					})
				: new Agent({
						...options,
						connect: { ...connect, ...tls, lookup: checkedLookup(lookup, allowPrivate) },
					});
			this.dispatchers.set(key, dispatcher);
		}
		return dispatcher;
	}
}

function answerOf({ statusCode, headers, body }: Dispatcher.ResponseData, host: string): Answer {
	body.on('error', () => {});
	const all = (name: string): string[] => [headers[name] ?? []].flat();
	return {
		status: statusCode,
		header: (name) => (LIST_HEADERS.includes(name) ? all(name).join() : all(name)[0]),
		headerNames: () => Object.keys(headers),
		cookies: () => all('set-cookie'),
		bytes: explained(body, (error) => bodyError(error, host)),
		close: () => void body.destroy(),
	};
}
