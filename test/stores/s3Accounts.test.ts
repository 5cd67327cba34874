// n8n's own credentials for S3. STS is a stand-in on loopback, and the instance is never asked.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { FileError } from '../../lib/errors';
import { exchange } from '../../lib/http/exchange';
import { s3AccessOf } from '../../nodes/stores/awsAccounts';
import { makeCertificate } from '../support/certificate';
import { loopback, refuse, s3At, withoutAwsSettings } from '../support/s3';
import { scratchFolder } from '../support/scratch';
import { site } from '../support/sites';

beforeEach(withoutAwsSettings);
afterEach(() => void vi.unstubAllEnvs());

const keys = { accessKeyId: 'key', secretAccessKey: 'secret' };
const accountOf = (type: string, fields: object) =>
	s3AccessOf(type, fields, (request) => exchange(request, loopback)).account;

test('fields that the AWS form hides are not used', () => {
	const fields = {
		...keys,
		region: 'eu-west-1',
		sessionToken: 't',
		s3Endpoint: 'https://s3.{region}.test',
	};
	expect(accountOf('aws', fields)).toMatchObject({
		...keys,
		endpoint: '',
		sessionToken: undefined,
	});
	expect(
		accountOf('aws', { ...fields, customEndpoints: true, temporaryCredentials: true }),
	).toMatchObject({
		endpoint: 'https://s3.eu-west-1.test',
		sessionToken: 't',
	});
});

test.each([
	['all', 'a.test', undefined],
	['none', 'a.test', []],
	['domains', '', []],
	['domains', ' A.test., *.b.test', ['a.test', '*.b.test']],
])(
	'the domain setting %s with "%s" allows %j',
	(allowedHttpRequestDomains, allowedDomains, allowed) => {
		for (const type of ['s3', 'aws', 'awsAssumeRole'])
			expect(accountOf(type, { allowedHttpRequestDomains, allowedDomains }).allowedDomains).toEqual(
				allowed,
			);
	},
);

test("'Ignore SSL Issues' alone lets a self-signed certificate pass", async () => {
	const pem = readFileSync(makeCertificate(), 'utf8');
	const { origin } = await site((_, response) => response.end('text'), { key: pem, cert: pem });
	const read = (ignoreSSLIssues: boolean) =>
		s3At(accountOf('s3', { ...keys, endpoint: origin, ignoreSSLIssues })).read('b/k');
	expect(String(await read(true))).toBe('text');
	await expect(read(false)).rejects.toThrow('not trusted');
});

describe('a role', () => {
	/** Gives the keys role-1, role-2 and so on. S3 answers with the key that it was asked with. */
	async function aws({
		lifeMs = 3_600_000,
		expired = '',
		refusal = '',
		fields = {},
		network = {},
	} = {}) {
		const calls: { form: URLSearchParams; signer?: string }[] = [];
		const signerOf = (authorization = '') => /Credential=([^/]+)/.exec(authorization)?.[1];
		const sts = await site(async (request, response) => {
			const form = new URLSearchParams(await text(request));
			calls.push({ form, signer: signerOf(request.headers.authorization) });
			const error = `<ErrorResponse><Error><Code>${refusal}</Code><Message>CANARY</Message></Error></ErrorResponse>`;
			if (refusal) return response.writeHead(403).end(error);
			const action = form.get('Action');
			return response.end(
				`<${action}Response><${action}Result><Credentials><AccessKeyId>role-${calls.length}</AccessKeyId>` +
					'<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>' +
					`<Expiration>${new Date(Date.now() + lifeMs).toISOString()}</Expiration>` +
					`</Credentials></${action}Result></${action}Response>`,
			);
		});
		vi.stubEnv('AWS_ENDPOINT_URL_STS', sts.origin);
		const s3 = await site(({ headers }, response) => {
			const signer = signerOf(headers.authorization);
			return signer === expired ? refuse(response, 400, 'ExpiredToken') : response.end(signer);
		});
		const role = {
			roleArn: 'arn:aws:iam::1:role/r',
			externalId: 'x',
			stsAccessKeyId: ' user ',
			stsSecretAccessKey: 's',
		};
		const { account, renewKeys } = s3AccessOf(
			'awsAssumeRole',
			{ ...role, customEndpoints: true, s3Endpoint: s3.origin, ...fields },
			(request) => exchange(request, { ...loopback, ...network }),
		);
		const { read } = s3At(account, {}, renewKeys);
		return { calls, keyInUse: async () => String(await read('b/k')) };
	}
	const asMachine = { fields: { useSystemCredentialsForRole: true } };
	const allowMachine = () => vi.stubEnv('N8N_AWS_SYSTEM_CREDENTIALS_ACCESS_ENABLED', 'true');

	test('is assumed once for many files', async () => {
		const { calls, keyInUse } = await aws();
		expect(await Promise.all([keyInUse(), keyInUse()])).toEqual(['role-1', 'role-1']);
		expect(await keyInUse()).toBe('role-1');
		expect(
			calls.map(({ form, signer }) => ({ ...Object.fromEntries(form), signer })),
		).toMatchObject([
			{
				RoleArn: 'arn:aws:iam::1:role/r',
				ExternalId: 'x',
				RoleSessionName: 'n8n-session',
				signer: 'user',
			},
		]);
	});

	test('is renewed before its keys end, and when S3 calls them expired', async () => {
		const { keyInUse } = await aws({ lifeMs: 20_000 });
		expect([await keyInUse(), await keyInUse()]).toEqual(['role-1', 'role-2']);
		expect(await (await aws({ expired: 'role-1' })).keyInUse()).toBe('role-2');
	});

	test("a refusal is named without STS's words", async () => {
		const { keyInUse } = await aws({ refusal: 'AccessDenied' });
		await expect(keyInUse()).rejects.toThrow(/^AWS did not let .* role \(AccessDenied\)$/);
	});

	test("STS is asked under n8n's egress rules and through its proxy", async () => {
		const routeTo = () => Promise.reject(new FileError('Not allowed', 'Ask.'));
		const blocked = await aws({ network: { routeTo } });
		await expect(blocked.keyInUse()).rejects.toThrow('Not allowed');
		const proxy = await site((_, response) => response.writeHead(503).end());
		const proxied = await aws({ network: { routeTo: () => proxy.origin } });
		await expect(proxied.keyInUse()).rejects.toMatchObject({ retry: {} });
		expect([blocked.calls, proxied.calls, proxy.requests.length]).toEqual([[], [], 1]);
	});

	test("takes the machine's identity only where the operator allows it", async () => {
		vi.stubEnv('AWS_ACCESS_KEY_ID', 'machine');
		vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'secret');
		await expect(aws(asMachine)).rejects.toThrow("machine's own AWS identity");
		const keyless = await aws({ fields: { stsAccessKeyId: '', stsSecretAccessKey: '' } });
		await keyless.keyInUse().catch(() => {});
		expect(keyless.calls.map(({ signer }) => signer)).not.toContain('machine');
		allowMachine();
		const { calls, keyInUse } = await aws(asMachine);
		await keyInUse();
		expect(calls[0].signer).toBe('machine');
	});

	test("takes a pod's web identity, and says when the machine has none", async () => {
		allowMachine();
		await expect((await aws(asMachine)).keyInUse()).rejects.toThrow('has no AWS identity');
		const tokenFile = join(scratchFolder('aws'), 'token');
		writeFileSync(tokenFile, 'web-token');
		vi.stubEnv('AWS_WEB_IDENTITY_TOKEN_FILE', tokenFile);
		vi.stubEnv('AWS_ROLE_ARN', 'arn:aws:iam::1:role/pod');
		const { calls, keyInUse } = await aws(asMachine);
		expect(await keyInUse()).toBe('role-2');
		expect([calls[0].form.get('WebIdentityToken'), calls[1].signer]).toEqual([
			'web-token',
			'role-1',
		]);
	});
});
