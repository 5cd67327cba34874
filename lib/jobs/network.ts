import type { Host } from '../host';
import type { Network } from '../http/transport';
import { remembered } from '../remember';

export type NetworkSettings = Pick<Network, 'timeoutMs' | 'connections' | 'connectionsPerFile'>;

/** n8n's proxy settings and egress filter, which a client of our own would otherwise bypass. */
export function networkOf(
	host: Pick<Host, 'routeTo' | 'lookup'>,
	settings: NetworkSettings,
): Network {
	// A run asks once per origin. Every new connection is still checked when its name is looked up.
	const routeTo = remembered((origin: string) => host.routeTo(origin));
	return {
		...settings,
		routeTo,
		lookup: (hostname, { all, family, hints }, done) =>
			void host.lookup(hostname, { family, hints }).then(
				(found) => (all ? done(null, found) : done(null, found[0].address, found[0].family)),
				(error: Error) => done(error, []),
			),
	};
}
