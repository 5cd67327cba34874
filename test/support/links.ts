// The HTTP client on its own, with no node around it.
import { lookup } from 'node:dns';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { withOpen, type Source } from '../../lib/files/file';
import { LinkClient, type LinkRequest } from '../../lib/http/client';
import { linkSource } from '../../lib/http/download';
import { Link } from '../../lib/http/link';
import type { SignIn } from '../../lib/http/signIn';
import type { Network } from '../../lib/http/transport';
import { Retrier } from '../../lib/retrier';

export const retrierWith = (retries = 0) => new Retrier(new AbortController().signal, retries);

/** A client that is closed with the test. */
export function clientWith(network: Partial<Network> = {}, signIn?: SignIn) {
	const client = new LinkClient(
		{
			lookup,
			routeTo: () => '',
			timeoutMs: 30_000,
			connections: 4,
			...network,
		} as Network,
		signIn,
	);
	onTestFinished(() => client.close());
	return client;
}

/** A fixed bearer token, SECRET, for one origin. */
export function bearerFor(origin: string) {
	return {
		baseUrl: `${origin}/`,
		origins: [origin],
		allowedOrigins: [origin],
		otherOriginAdvice: 'Add the origin.',
		renewOn: [],
		authorization: async () => ({ headers: { authorization: 'Bearer SECRET' } }),
		renew: async () => {},
	} as unknown as SignIn;
}

export function requestFor(link: string, rest: Partial<LinkRequest> = {}): LinkRequest {
	const defaults = { method: 'GET', headers: {}, allowPrivate: true, safeToRepeat: true };
	return { ...defaults, link: Link.parse(link), ...rest };
}

export const sourceAt = (link: string, client = clientWith(), rest: Partial<LinkRequest> = {}) =>
	linkSource(client, requestFor(link, rest));

/** The open file's facts and all of its content. */
export const fetched = (source: Source, retrier = retrierWith()) =>
	retrier.attempt(() =>
		withOpen(source.open(retrier), async (file) => ({
			...file,
			content: await buffer(file.bytes),
		})),
	);
