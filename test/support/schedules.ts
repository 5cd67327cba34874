import fc from 'fast-check';
import { fault, faultySite } from './faultySite';

export const schedule = fc.record({
	node: fc.constantFrom(
		'items',
		'batches',
		'importFiles',
		'importFiles',
		'transferFile',
		'transferFile',
	),
	store: fc.noBias(fc.nat(100)),
	// The largest spans two parts of an upload to S3.
	rows: fc.oneof(
		{ arbitrary: fc.integer({ min: 1, max: 300 }), weight: 30 },
		{ arbitrary: fc.constant(20_000), weight: 9 },
		{ arbitrary: fc.constant(90_000), weight: 1 },
	),
	faults: fc.array(fault, { maxLength: 5 }),
	tag: fc.constantFrom('strong' as const, 'strong' as const, 'weak' as const, 'none' as const),
	isOAuth2: fc.boolean(),
	onError: fc.constantFrom(
		'stopWorkflow' as const,
		'continueRegularOutput' as const,
		'continueErrorOutput' as const,
	),
	/** Whether the store is read from instead of the link. */
	isFromStore: fc.nat(5).map((n) => n === 3),
	/** At which shares of the transfer the store drops its connection. */
	drops: fc.oneof(
		fc.constant([]),
		fc.array(
			fc.noBias(fc.nat(120)).map((n) => n / 100),
			{ maxLength: 2 },
		),
	),
	cancelAfterMs: fc.oneof(
		{ arbitrary: fc.constant(undefined), weight: 6 },
		{ arbitrary: fc.nat(400), weight: 1 },
	),
});

export type Schedule = typeof schedule extends fc.Arbitrary<infer T> ? T : never;

/** The schedule's server, and the link and credential for it, with a marker in every secret. */
export async function siteFor({ rows, faults, tag, isOAuth2 }: Schedule) {
	const site = await faultySite(rows, faults, tag, isOAuth2);
	const oAuth2 = {
		grantType: 'authorizationCode',
		accessTokenUrl: `${site.origin}/token`,
		clientId: 'c',
		clientSecret: 'CANARY',
		oauthTokenData: { access_token: 'CANARY0', refresh_token: 'CANARY' },
	};
	return {
		...site,
		link: `http://CANARY:CANARY@127.0.0.1:${site.port}/f.csv?sig=CANARY#CANARY`,
		authentication: isOAuth2 ? 'oAuth2' : 'signIn',
		credentialType: isOAuth2 ? 'fileLinksOAuth2Api' : 'fileLinksSignInApi',
		credential: {
			baseUrl: site.origin,
			...(isOAuth2 ? oAuth2 : { authType: 'query', name: 'key', value: 'CANARY' }),
		},
	};
}

export const SECRET_HEADERS = { header: [{ name: 'X-Typed', value: 'CANARY' }] };
export const SECRET_POST = { method: 'POST', body: 'CANARY', safeToRepeat: true };
