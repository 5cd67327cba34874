import { peek } from '../files/bytes';
import { MIB } from '../limits';
import { Link } from './link';
import { Transport, type HeaderMap, type Network } from './transport';

/** A request of a service's own library, as plain data. */
export interface PlainRequest {
	url: string;
	method: string;
	headers: HeaderMap;
	body?: string;
}

export type Exchange = (request: PlainRequest) => Promise<{ status: number; body: Uint8Array }>;

/** Sends one request under the proxy and egress rules, and gives its short answer. */
export async function exchange(
	{ url, ...request }: PlainRequest,
	network: Network,
): ReturnType<Exchange> {
	const transport = new Transport(network);
	// Several files wait for one answer, so none may cancel it. The network's timeout ends it.
	const { signal } = new AbortController();
	try {
		const hop = { ...request, link: Link.parse(url), allowPrivate: true };
		const { status, bytes } = await transport.send(hop, signal);
		return { status, body: (await peek(bytes, MIB)).head };
	} finally {
		await transport.close();
	}
}
