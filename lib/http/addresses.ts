import type { LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { FileError } from '../errors';

export type AddressKind = 'public' | 'private' | 'linkLocal';

/** Cloud metadata services that lie outside the link-local ranges. */
const METADATA_ADDRESSES = ['fd00:ec2::254', '100.100.100.200'];

/** Where an IPv6 range carries an IPv4 address, as an offset into its bytes. */
const EMBEDDED_IPV4: Record<string, number> = {
	ipv4Mapped: 12,
	rfc6052: 12,
	rfc6145: 12,
	'6to4': 2,
};

export function addressKind(address: string): AddressKind {
	const parsed = ipaddr.parse(address);
	const range = parsed.range();
	const offset = EMBEDDED_IPV4[range];
	if (offset)
		return addressKind(
			parsed
				.toByteArray()
				.slice(offset, offset + 4)
				.join('.'),
		);
	if (range === 'linkLocal' || METADATA_ADDRESSES.includes(parsed.toString())) return 'linkLocal';
	return range === 'unicast' ? 'public' : 'private';
}

export function addressRefusal(
	address: string,
	host: string,
	allowPrivate: boolean,
): FileError | undefined {
	const kind = addressKind(address);
	if (kind === 'linkLocal') {
		return new FileError(
			`${host} is a link-local address, which is never contacted`,
			"Such addresses reach a cloud machine's own secrets. Check where the link came from.",
		);
	}
	if (kind === 'public' || allowPrivate) return undefined;
	return new FileError(
		`${host} is a private address`,
		"If you trust the link, type its start into the parameter, use a credential for that address, or turn on 'Allow Private Addresses'.",
	);
}

/** Checks the very addresses a socket will use, so a name cannot change its answer in between. */
export function checkedLookup(lookup: LookupFunction, allowPrivate: boolean): LookupFunction {
	return (hostname, options, done) =>
		lookup(hostname, { ...options, all: true }, (error, found) => {
			if (error) return done(error, []);
			const addresses = found as LookupAddress[];
			const refusal = addresses
				.map(({ address }) => addressRefusal(address, hostname, allowPrivate))
				.find(Boolean);
			if (refusal) return done(refusal, []);
			if (options.all) return done(null, addresses);
			return done(null, addresses[0].address, addresses[0].family);
		});
}
