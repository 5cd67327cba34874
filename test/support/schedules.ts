import * as fc from 'fast-check';
import { fault, faultySite, share, type Fault, type SitePlan } from './faultySite';

/** Enough for every schedule, and so many that the first waits are short. */
export const AMPLE_RETRIES = 12;
/** Such a file is fetched in parallel ranges, and spans two parts of an upload to S3. */
export const LARGE_ROWS = 120_000;

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, inEvery: number) =>
	fc.oneof({ arbitrary: fc.constant(undefined), weight: inEvery - 1 }, { arbitrary, weight: 1 });
const storeNumber = fc.noBias(fc.nat(999));
/** A store's connection breaks when this share of the transfer has passed it. */
const drops = sometimes(fc.array(share, { minLength: 1, maxLength: 2 }), 2);

/** No event in it is set by the clock, so playing it again brings the same faults. */
export const schedule = fc.record({
	node: fc.constantFrom('items', 'batches', 'importFiles', 'transferFile', 'transferFile'),
	/** The store that is read instead of the link. */
	from: sometimes(storeNumber, 3),
	to: storeNumber,
	rows: fc.oneof(
		{ arbitrary: fc.integer({ min: 1, max: 300 }), weight: 30 },
		{ arbitrary: fc.constant(20_000), weight: 7 },
		{ arbitrary: fc.constant(LARGE_ROWS), weight: 3 },
	),
	faults: fc.array(fault, { maxLength: 4 }),
	rangeFaults: fc.array(fault, { maxLength: 3 }),
	tag: fc.constantFrom('strong' as const, 'strong' as const, 'weak' as const, 'none' as const),
	isOAuth2: fc.boolean(),
	retries: fc.constantFrom(0, 1, 2, AMPLE_RETRIES, AMPLE_RETRIES, AMPLE_RETRIES),
	onError: fc.constantFrom(
		'stopWorkflow' as const,
		'continueRegularOutput' as const,
		'continueErrorOutput' as const,
	),
	sourceDrops: drops,
	targetDrops: drops,
	/** The share of the transfer at which the run is cancelled. */
	cancelAt: sometimes(share, 8),
});

export type Schedule = typeof schedule extends fc.Arbitrary<infer T> ? T : never;

const countOf = (faults: Fault[], ...kinds: Fault['kind'][]) =>
	faults.filter(({ kind }) => kinds.includes(kind)).length;

export const hasStall = ({ faults, rangeFaults }: Schedule) =>
	countOf([...faults, ...rangeFaults], 'stallBefore', 'stallDuring') > 0;

/** Whether the run must succeed. A fault in a parallel range costs no retry. */
export function isMendable(plan: Schedule): boolean {
	const { faults, rangeFaults, sourceDrops = [], targetDrops = [] } = plan;
	if (plan.cancelAt !== undefined || countOf(faults, 'loop', 'echo') > 0) return false;
	// A token that is refused straight after its renewal is taken for a wrong sign-in.
	if (plan.isOAuth2 && countOf([...faults, ...rangeFaults], 'expireToken') > 1) return false;
	// The short timeout that ends a stall may also strike a busy machine.
	if (hasStall(plan)) return plan.retries === AMPLE_RETRIES;
	// A length that is too long is a cut, and then a resumed download of another size.
	const cost = faults.length + countOf(faults, 'tooLong');
	// On a busy machine, drops at a store have been seen to cost one attempt more than their number.
	const drops = sourceDrops.length + targetDrops.length;
	return cost + drops + Math.sign(drops) <= plan.retries;
}

/** The schedule's server, and the link and credential for it, with a marker in every secret. */
export async function siteFor(plan: SitePlan) {
	const { isOAuth2 } = plan;
	const site = await faultySite(plan);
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
