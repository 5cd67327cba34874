import { unescape } from 'node:querystring';
import { Link, queryPair } from './link';

/** The link's path and query at the API's base address. */
export function atBaseAddress(link: Link, base: Link): Link {
	const { target } = link.secret;
	return base.withTarget(target.startsWith(base.path) ? target : base.path + target.slice(1));
}

export interface Endpoint {
	address: string;
	pathParameter: string;
	originParameter: string;
}

/** A fixed endpoint of the API that is told which file to hand out. */
export function atEndpoint(link: Link, base: Link, endpoint: Endpoint): Link {
	const { query } = link.secret;
	const path = query ? link.secret.target : unescape(link.path);
	return Link.parse(endpoint.address, base)
		.withQuery(queryPair(endpoint.pathParameter, path))
		.withQuery(endpoint.originParameter && queryPair(endpoint.originParameter, link.origin));
}
