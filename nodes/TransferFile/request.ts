import { expand } from '../../lib/copy/tokens';
import { FileError } from '../../lib/errors';
import type { LinkClient, LinkRequest } from '../../lib/http/client';
import { queryPair, type Link } from '../../lib/http/link';
import { atBaseAddress, atEndpoint } from '../../lib/http/throughApi';
import { asHeaders, asPairs, asText, type Parameters } from '../shared/parameters';
import { templateOf, withBody } from '../shared/templates';

const noTokens = (): undefined => undefined;

function throughApi(link: Link, options: Parameters['options'], { signIn }: LinkClient): Link {
	if (!signIn || !options.throughApi || options.throughApi === 'off') return link;
	if (options.throughApi === 'samePath') return atBaseAddress(link, signIn.base);
	const address = asText(options.apiEndpoint, 'Endpoint');
	if (address === '')
		throw new FileError(
			"'Through the API: Endpoint' is empty",
			'Add that option, with the path of the endpoint that hands out files.',
		);
	return atEndpoint(link, signIn.base, {
		address,
		pathParameter: asText(options.apiPathParameter, 'Path Parameter') || 'path',
		originParameter: asText(options.apiOriginParameter, 'Origin Parameter'),
	});
}

/** Adds the download options to a link's request. */
export function downloadRequest(
	request: LinkRequest,
	client: LinkClient,
	parameters: Parameters,
): LinkRequest {
	const { options } = parameters;
	const pairs = asPairs(options.query, 'Download Query Parameters').map(({ name, value }) =>
		queryPair(name, value),
	);
	const link = throughApi(request.link, options, client).withQuery(pairs.join('&'));
	const headers = asHeaders(options.headers, 'Download Headers');
	if (options.method !== 'POST') return { ...request, link, headers };
	const post = {
		...request,
		link,
		headers,
		method: 'POST',
		safeToRepeat: options.safeToRepeat === true,
	};
	const template = templateOf(parameters, 'options.body');
	const text = expand(template, noTokens);
	const isJson = headers['content-type']?.includes('json') ?? /^\s*[{[]/.test(text);
	return text === '' ? post : withBody(post, template, isJson, noTokens);
}
