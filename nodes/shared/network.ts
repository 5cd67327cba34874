import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { IExecuteFunctions } from 'n8n-workflow';
import { getProxyForUrl } from 'proxy-from-env';
import { FileError, codeOf } from '../../lib/errors';
import type { Network } from '../../lib/http/transport';

function blocked(host: string): FileError {
	return new FileError(
		`n8n's network rules do not allow requests to ${host}`,
		"n8n's administrator can allow it with N8N_SSRF_ALLOWED_HOSTNAMES or N8N_SSRF_ALLOWED_IP_RANGES.",
	);
}

/** n8n's proxy settings and egress filter, which a client of our own would otherwise bypass. */
export function networkOf(
	context: IExecuteFunctions,
	timeoutMs: number,
	connections: number,
): Network {
	// Versions before 2.39 give no filter when the protection is off.
	const filter = context.helpers.getSecureEgressFilter?.() as
		ReturnType<typeof context.helpers.getSecureEgressFilter> | undefined;
	const filteredLookup = filter?.createSecureLookup() ?? (lookup as LookupFunction);
	const proxies: Record<string, string> = {};
	return {
		timeoutMs,
		connections,
		proxyFor: (origin) => (proxies[origin] ??= getProxyForUrl(origin)),
		lookup: (hostname, options, done) =>
			filteredLookup(hostname, options, (error, ...found) =>
				done(error && codeOf(error) === undefined ? blocked(hostname) : error, ...found),
			),
		async assertAllowed(origin) {
			if ((await filter?.validateUrl(origin))?.ok === false) throw blocked(new URL(origin).host);
		},
	};
}
