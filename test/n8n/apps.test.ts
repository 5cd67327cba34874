// Every request of this n8n ends at a proxy on loopback, which stands in for the apps.
import { verify } from 'node:crypto';
import { resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEditor } from '../support/n8n/browser';
import { PACKAGE } from '../support/n8n/install';
import { startN8n, type N8n } from '../support/n8n/instance';
import { builtIn, chain, ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { redirect } from '../support/servers/http';
import { sendJson, startInternet, type Answering, type Seen } from '../support/servers/internet';
import { ACCOUNTS, EXPIRED, INSTANCE, KEYS, oAuth2 } from './appAccounts';

const FRESH = 'SECRET-fresh';
const GENERIC = 'https://generic.test';
const isTokenRequest = ({ body }: Seen) => body.includes('grant_type=');
/** n8n's client adds the last one to any request to OpenAI, to name n8n as the sender. */
const PLAIN_HEADERS = /^(host|accept(-encoding)?|user-agent|(proxy-)?connection|openai-platform)$/;

/** What a request carries beyond a plain one. */
function signInOf({ url, headers }: Seen) {
	const added = Object.entries(headers).filter(([name]) => !PLAIN_HEADERS.test(name));
	return { ...Object.fromEntries(added), ...Object.fromEntries(url.searchParams) };
}

/** A token request, with a signed assertion checked and reduced to its lasting claims. */
function grantOf({ url, headers, body }: Seen) {
	const { assertion, ...fields } = Object.fromEntries(new URLSearchParams(body));
	if (!assertion) return { url: url.href, authorization: headers.authorization || '', ...fields };
	const [head, claims, signature] = assertion.split('.');
	const signed = Buffer.from(`${head}.${claims}`);
	expect(verify('sha256', signed, KEYS.publicKey, Buffer.from(signature, 'base64url'))).toBe(true);
	const { iss, sub, aud, scope } = JSON.parse(Buffer.from(claims, 'base64url').toString());
	return { url: url.href, ...fields, iss, sub, aud, scope };
}

describe("n8n's own credentials", () => {
	let n8n: N8n;
	let internet: Awaited<ReturnType<typeof startInternet>>;
	/** The origins that the next requests are redirected to, one after the other. */
	let redirects: string[] = [];

	const answer: Answering = (seen, response) => {
		const { pathname, search } = seen.url;
		if (isTokenRequest(seen)) {
			const token = { access_token: FRESH, token_type: 'bearer', expires_in: 3600 };
			return sendJson(response, { ...token, authed_user: token, instance_url: INSTANCE });
		}
		if (seen.headers.authorization?.includes(EXPIRED))
			return sendJson(response, {}, Number(/expires-with-(\d+)/.exec(pathname)?.[1] ?? 401));
		if (search.startsWith('?fields=')) return sendJson(response, { name: 'Q1.json' });
		if (pathname.endsWith('/missing')) return sendJson(response, {}, 404);
		if (pathname.endsWith('/private') && !seen.headers.authorization)
			return sendJson(response, {}, 401);
		if (redirects.length > 0) return redirect(response, redirects.shift() + pathname + search);
		sendJson(response, [{ n: 1 }]);
	};

	beforeAll(async () => {
		internet = await startInternet(answer);
		const proxies = {
			HTTP_PROXY: internet.proxy,
			HTTPS_PROXY: internet.proxy,
			NO_PROXY: '127.0.0.1',
		};
		const lowerCase = Object.entries(proxies).map(([name, value]) => [name.toLowerCase(), value]);
		n8n = await startN8n({
			env: {
				...proxies,
				...Object.fromEntries(lowerCase),
				NODE_OPTIONS: `--require "${resolve('test/support/noLookups.cjs')}"`,
			},
		});
	});
	afterAll(async () => {
		await n8n?.stop();
		internet?.close();
	});

	/** Runs a node with a new credential, and gives what it asked of the apps. */
	async function requestsOf(node: ReturnType<typeof ours>, type: string, data: object) {
		const credentials = await n8n.credential(type, data);
		const start = internet.seen.length;
		const { error } = await n8n.run([{ ...node, credentials }]);
		const seen = internet.seen.slice(start);
		return {
			error: error?.message,
			grants: seen.filter(isTokenRequest).map(grantOf),
			requests: seen.filter((each) => !isTokenRequest(each)),
		};
	}

	const signedInBy = (credentialType: string) => ({
		authentication: 'n8nCredential',
		credentialType,
		baseUrl: GENERIC,
	});
	const read = (link: string, type: string) =>
		ours('readFileFromLink', { link, ...signedInBy(type) });

	test('each type that the nodes offer is tried here', async () => {
		const nodes = await fetch(`${n8n.origin}/types/nodes.json`, {
			headers: { cookie: n8n.cookie() },
		}).then((response) => response.json() as Promise<any[]>);
		const { properties } = nodes.find(({ name }) => name === `${PACKAGE}.readFileFromLink`);
		const { options } = properties.find(({ name }) => name === 'credentialType');
		expect(new Set(options.map(({ value }) => value))).toEqual(
			new Set(ACCOUNTS.map(({ type }) => type)),
		);
	});

	test.each(ACCOUNTS)(
		'$type signs in and renews as in HTTP Request, and only at its own origins',
		async ({ type, data, hosts }) => {
			const [first, ...others] = hosts.map((host) => `https://${host}`);
			const url = `${first}/_api/file.json`;
			const authentication =
				first === GENERIC
					? { authentication: 'genericCredentialType', genericAuthType: type }
					: { authentication: 'predefinedCredentialType', nodeCredentialType: type };
			redirects = [];
			const reference = builtIn('httpRequest', 4.2, { url, ...authentication, options: {} });
			const theirs = await requestsOf(reference, type, data);
			const signIns = theirs.requests.map(signInOf);
			expect(Object.keys(signIns.at(-1) ?? {}), theirs.error).not.toEqual([]);

			const strangers = [
				`https://stranger.${hosts[0].split('.').slice(-2).join('.')}`,
				`${first}.stranger.test`,
				`${first}:8443`,
				`http://${hosts[0]}`,
			];
			redirects = [...others, ...strangers];
			const { error, grants, requests } = await requestsOf(read(url, type), type, data);
			expect([theirs.error, error]).toEqual([undefined, undefined]);
			expect(grants).toEqual(theirs.grants);
			expect(requests.map((each) => [each.url.origin, signInOf(each)])).toEqual([
				...signIns.map((signIn) => [first, signIn]),
				...others.map((origin) => [origin, signIns.at(-1)]),
				...strangers.map((origin) => [origin, {}]),
			]);
		},
	);

	test("Jira's 404 renews an expired token, but not a fresh one", async () => {
		const type = 'jiraSoftwareCloudOAuth2Api';
		const link = 'https://api.atlassian.com/expires-with-404/missing';
		const node = { ...read(link, type), retryOnFail: true, maxTries: 2, waitBetweenTries: 0 };
		const data = oAuth2({ domain: 'https://acme.atlassian.net' });
		const { error, grants, requests } = await requestsOf(node, type, data);
		expect(error).toContain('404');
		expect(grants).toHaveLength(1);
		expect(requests.at(-1)?.headers.authorization).toBe(`Bearer ${FRESH}`);
	});

	test("'Allowed HTTP Request Domains' holds the sign-in back, and is named", async () => {
		const data = { secretKey: 'SECRET', allowedHttpRequestDomains: 'none' };
		const node = read('https://files.stripe.com/private', 'stripeApi');
		const { error, requests } = await requestsOf(node, 'stripeApi', data);
		expect(error).toContain("'Allowed HTTP Request Domains'");
		expect(requests.map(signInOf)).toEqual([{}]);
	});

	test.each([
		['fileLinksSignInApi', 'private', 'OK', '/v1/private'],
		['fileLinksDestinationSignInApi', '/v1/private', 'OK', '/v1/private'],
		['fileLinksSignInApi', 'public', 'Error', '/v1/public'],
		['fileLinksOAuth2Api', '/v1/private', 'OK', '/v1/private'],
		['fileLinksOAuth2Api', '', 'OK', '/v1'],
		['fileLinksOAuth2Api', 'v1x', 'OK', '/v1/v1x'],
		['fileLinksOAuth2Api', 'https://stranger.test/private', 'OK', '/v1/private'],
	])('the test of %s with the path %s gives %s', async (type, testPath, status, path) => {
		const secret = type.includes('OAuth2')
			? oAuth2({ accessTokenUrl: `${GENERIC}/token` }, { access_token: FRESH })
			: { token: 'SECRET' };
		const data = { baseUrl: `${GENERIC}/v1`, testPath, ...secret };
		const credentials = { ...(await n8n.credential(type, data))[type], type, data };
		const start = internet.seen.length;
		expect(await n8n.rest('POST', 'credentials/test', { credentials })).toMatchObject({ status });
		const asked = new Set(internet.seen.slice(start).map(({ url }) => url.href));
		expect([...asked]).toEqual([GENERIC + path]);
	});

	test('a private Drive link is read with a service account, under its own name', async () => {
		const { data } = ACCOUNTS.find(({ type }) => type === 'googleApi')!;
		const files = { file: [{ link: 'https://drive.google.com/file/d/ID/view' }] };
		const credentials = await n8n.credential('googleApi', { ...data, httpNode: false });
		const start = internet.seen.length;
		const { output } = await n8n.run([
			ours('importFiles', { files, ...signedInBy('googleApi') }, { credentials }),
		]);
		expect(output[0].binary.data.fileName).toBe('Q1.json');
		const [grant, ...requests] = internet.seen.slice(start);
		expect(grantOf(grant)).toMatchObject({ scope: expect.stringContaining('/auth/drive ') });
		expect(requests.map(({ url, headers }) => [url.pathname, headers.authorization])).toEqual(
			Array(2).fill(['/drive/v3/files/ID', `Bearer ${FRESH}`]),
		);
	});

	test.skipIf(lacks('chromium'))('the editor shows only the chosen credential', async () => {
		const editor = await openEditor(n8n);
		try {
			const { byId, choose } = editor;
			editor.page.setDefaultTimeout(120_000);
			const labels = byId('credentials-label');
			const upload = { destination: 'http', destinationAuthentication: 'n8nCredential' };
			await editor.open(chain([ours('transferFile', upload)]));
			await editor.openNode('Node');
			await choose('authentication', 'Existing App Credential');
			await choose('credentialType', 'Stripe');
			await expect
				.poll(() => labels.allInnerTexts(), { timeout: 60_000 })
				.toEqual([expect.stringContaining('Stripe')]);
			expect(await byId('parameter-input-baseUrl').count()).toBe(0);

			await choose('credentialType', 'Generic (Header Auth)');
			await byId('parameter-input-baseUrl').waitFor();
			await choose('destinationCredentialType', 'Box');
			await expect.poll(() => labels.count(), { timeout: 60_000 }).toBe(2);
			expect((await labels.allInnerTexts()).join()).toMatch(/Box.*Header Auth/s);
			await editor.screenshot('app-credentials');

			await choose('source', 'SFTP');
			await choose('sftpCredentialType', "n8n's SFTP");
			await byId('parameter-input-sftpHostKey').waitFor();
			expect((await labels.allInnerTexts()).join()).toMatch(/^Box.*,SFTP[^,]*$/s);
		} finally {
			await editor.close();
		}
	});
});
