// Credentials as new users fill them in, tested through n8n's own client against MinIO.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { CredentialTestContext } from 'n8n-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { MIB } from '../../lib/limits';
import { exchange } from '../../lib/http/exchange';
import { s3AccessOf } from '../../nodes/stores/awsAccounts';
import { checkS3 } from '../../nodes/stores/s3Test';
import { makeCertificate } from '../support/certificate';
import '../support/engine';
import { lacks } from '../support/programs';
import { frontOf, loopback, refuse, s3At, withoutAwsSettings } from '../support/s3';
import { startMinio } from '../support/servers/minio';
import { freePort } from '../support/servers/process';
import { site } from '../support/sites';

describe.skipIf(lacks('minio'))('an S3 credential', () => {
	let minio: Awaited<ReturnType<typeof startMinio>>;
	beforeAll(
		async () => void (minio = await startMinio('files', { MINIO_SITE_REGION: 'eu-own-1' })),
	);
	afterAll(() => minio.stop());

	const verdict = (changes: object) =>
		checkS3({ ...minio.credential, ...changes }, new CredentialTestContext()).then(
			() => 'OK',
			({ message, advice }) => `${message}. ${advice}`,
		);

	test.each([
		[' http://127.0.0.1:PORT/ ', /^OK$/],
		['http://127.0.0.1:PORT/files', /^OK$/],
		['http://127.0.0.1:PORT/nobucket', /past the server's address/],
		['127.0.0.1:PORT', /No TLS connection.*with http:\/\//],
		['https://127.0.0.1:PORT', /No TLS connection.*with http:\/\//],
		['s3://files', /not an http or https address/],
	])('with the endpoint "%s" gives %s', async (endpoint, expected) => {
		expect(await verdict({ endpoint: endpoint.replace('PORT', `${minio.port}`) })).toMatch(
			expected,
		);
	});

	test('names wrong keys, a closed port, a web page and a self-signed certificate', async () => {
		expect(await verdict({ secretAccessKey: 'wrong' })).toContain('does not accept the credential');
		expect(await verdict({ endpoint: `http://127.0.0.1:${await freePort()}` })).toContain(
			'Could not connect',
		);
		const page = await site((_, response) => response.end('<!doctype html><p>Console'));
		expect(await verdict({ endpoint: page.origin })).toContain('does not answer like S3');
		const pem = readFileSync(makeCertificate(), 'utf8');
		const secure = await site((_, response) => response.end(), { key: pem, cert: pem });
		expect(await verdict({ endpoint: secure.origin })).toMatch(/not trusted.*NODE_EXTRA_CA_CERTS/);
		expect(await verdict({ endpoint: `http://127.0.0.1:${secure.port}` })).toContain('https://');
	});

	test('whose keys may not list buckets passes', async () => {
		const { origin } = await site((_, response) => refuse(response, 403, 'AccessDenied'));
		expect(await verdict({ endpoint: origin })).toBe('OK');
	});

	test('with a wrong region passes, and then works', async () => {
		const account = { ...minio.credential, region: 'us-west-2' };
		expect(await verdict(account)).toBe('OK');
		expect(await verdict({ ...account, secretAccessKey: 'wrong' })).toContain('does not accept');
		await s3At(account).write('files/region', 'text', { exclusive: true });
		expect(String(await s3At(account).read('files/region'))).toBe('text');
	});

	test("for a role gets keys from MinIO's STS, and new ones in the middle of an upload", async () => {
		withoutAwsSettings();
		onTestFinished(() => void vi.unstubAllEnvs());
		const { endpoint, region, accessKeyId, secretAccessKey } = minio.credential;
		vi.stubEnv('AWS_ENDPOINT_URL_STS', endpoint);
		const tokens = new Set<unknown>();
		const front = await frontOf(minio.port, ({ request, response, pass }) => {
			tokens.add(request.headers['x-amz-security-token']);
			const hasExpired = tokens.size === 1 && request.url!.includes('partNumber=2');
			return hasExpired ? refuse(response, 400, 'ExpiredToken') : pass();
		});
		const fields = {
			region,
			roleArn: 'arn:minio:iam:::role/any',
			stsAccessKeyId: accessKeyId,
			stsSecretAccessKey: secretAccessKey,
			customEndpoints: true,
			s3Endpoint: front.origin,
		};
		const { account, renewKeys } = s3AccessOf('awsAssumeRole', fields, (request) =>
			exchange(request, loopback),
		);
		const content = randomBytes(9 * MIB);
		await s3At(account, {}, renewKeys).write('files/role', content);
		expect(tokens.size).toBe(2);
		expect((await s3At(minio.credential).read('files/role')).equals(content)).toBe(true);
	});
});
