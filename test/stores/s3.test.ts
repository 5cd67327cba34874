// What is particular to S3.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { FileError } from '../../lib/errors';
import { knowTypes } from '../signIn/support';
import { clientOf } from '../support/clients';
import { runNode } from '../support/engine';
import { lacks } from '../support/programs';
import { frontOf, isCopy, refuse, withoutAwsSettings } from '../support/s3';
import { save } from '../support/saving';
import { relayTo } from '../support/servers/relay';
import { site } from '../support/sites';
import { s3Store, sourceIn } from '../support/stores';

describe.skipIf(lacks('minio'))('S3', () => {
	let store: Awaited<ReturnType<typeof s3Store>>;
	beforeAll(async () => void (store = await s3Store()));
	afterAll(() => store.stop());

	test('sends the content type, metadata and storage class', async () => {
		const options = {
			metadata: { entry: [{ name: 'Owner', value: 'ada' }] },
			storageClass: 'REDUCED_REDUNDANCY',
		};
		await save(store, { key: 'm.json', options });
		expect(Object.fromEntries((await store.call('HEAD', 'd/m.json')).headers)).toMatchObject({
			'content-type': 'application/json',
			'x-amz-meta-owner': 'ada',
			'x-amz-storage-class': 'REDUCED_REDUNDANCY',
		});
	});

	test('sends the encryption headers, and a 403 to the exists check names the permission', async () => {
		const { origin, requests } = await site((request, response) =>
			response.writeHead(request.method === 'PUT' ? 200 : 403).end(),
		);
		await save(store, { options: { encryption: 'aws:kms', kmsKeyId: 'k1' } }, { endpoint: origin });
		expect(requests[0].headers).toMatchObject({
			'x-amz-server-side-encryption': 'aws:kms',
			'x-amz-server-side-encryption-aws-kms-key-id': 'k1',
		});
		expect(
			(await save(store, { skipIfExists: true }, { endpoint: origin })).error?.message,
		).toContain('permission s3:GetObject and s3:ListBucket');
	});

	test.each(['uploads', 'partNumber=2'])(
		'an upload that is cancelled at its request for %s is aborted once the server has dealt with it',
		async (query) => {
			const cancel = new AbortController();
			const events: string[] = [];
			const front = await frontOf(store.port!, async ({ request: { method, url }, pass }) => {
				if (method === 'DELETE') events.push('aborted');
				if (method === 'GET' || !url!.includes(query)) return await pass();
				cancel.abort(new FileError('Cancelled', ''));
				await sleep(50);
				events.push('passed on');
				await pass();
			});
			const client = clientOf(store, { endpoint: front.origin });
			const writing = client.write(
				store.folder('cancelled/f'),
				Buffer.alloc(12e6),
				{},
				cancel.signal,
			);
			await expect(writing).rejects.toThrow('Cancelled');
			expect([events, await store.list('cancelled')]).toEqual([['passed on', 'aborted'], []]);
		},
	);

	test('names wrong keys and a missing bucket', async () => {
		expect((await save(store, {}, { secretAccessKey: 'wrong' })).error?.message).toContain(
			'does not accept the credential',
		);
		expect((await save(store, { folder: 'nobucket' })).error?.message).toContain(
			'no bucket nobucket',
		);
	});

	test('copies on the server within one account, and streams between two', async () => {
		const content = randomBytes(1_000_000);
		await store.put('s/ä b+.bin', content);
		const relay = await relayTo(store.port!);
		onTestFinished(relay.close);
		const copy = (key: string, separateAccounts: boolean) => {
			relay.faults.cuts = [100_000];
			const credentials = {
				...store.credentials(relay.port),
				fileLinksDestinationS3Api: store.credential,
			};
			return runNode(
				'transferFile',
				{ ...sourceIn(store, 's', 'ä b+.bin'), folder: store.folder('d'), key, separateAccounts },
				{ credentials },
			);
		};
		for (const [key, isStreamed] of [
			['one', false],
			['two', true],
		] as const) {
			await copy(key, isStreamed);
			expect((await store.get(`d/${key}`))?.equals(content)).toBe(true);
			expect(relay.faults.cuts.length === 0).toBe(isStreamed);
		}
	});

	test('keeps the encoding in a streamed copy within S3, and removes it for reading', async () => {
		const packed = gzipSync('a,b\n1,2\n');
		const headers = { 'content-encoding': 'gzip', 'cache-control': 'max-age=60' };
		await store.call('PUT', 's/packed.csv', '', packed, headers);
		const front = await frontOf(store.port!, ({ request, response, pass }) =>
			isCopy(request) ? refuse(response, 501, 'NotImplemented') : pass(),
		);
		const [source, credentials] = [
			sourceIn(store, 's', 'packed.csv'),
			store.credentials(front.port),
		];
		await runNode(
			'transferFile',
			{ ...source, folder: store.folder('d'), key: 'p.csv' },
			{ credentials },
		);
		expect(Object.fromEntries((await store.call('HEAD', 'd/p.csv')).headers)).toMatchObject({
			...headers,
			'content-type': 'text/csv',
			'content-length': `${packed.length}`,
		});
		const { rows } = await runNode('readFileFromLink', source, { credentials });
		expect(rows).toEqual([{ a: '1', b: '2' }]);
	});

	test("works with n8n's own credentials, within their allowed domains", async () => {
		knowTypes('s3', 'aws', 'awsAssumeRole');
		withoutAwsSettings();
		onTestFinished(() => void vi.unstubAllEnvs());
		const { endpoint, accessKeyId, secretAccessKey } = store.credential;
		vi.stubEnv('AWS_ENDPOINT_URL_STS', endpoint);
		const aws = { region: 'us-east-1', customEndpoints: true, s3Endpoint: endpoint };
		const role = {
			roleArn: 'arn:minio:iam:::role/any',
			stsAccessKeyId: accessKeyId,
			stsSecretAccessKey: secretAccessKey,
		};
		const credentials = {
			s3: { endpoint, accessKeyId: ` ${accessKeyId} `, secretAccessKey },
			aws: { ...aws, accessKeyId, secretAccessKey },
			awsAssumeRole: { ...aws, ...role },
		};
		for (const [type, data] of Object.entries(credentials)) {
			const settings = {
				source: 'field',
				content: type,
				folder: store.folder('own'),
				key: type,
				s3CredentialType: type,
			};
			const saveWith = (allowedHttpRequestDomains: string) =>
				runNode('transferFile', settings, {
					credentials: { [type]: { ...data, allowedHttpRequestDomains } },
				});
			expect((await saveWith('none')).error?.message).toContain('Allowed HTTP Request Domains');
			expect((await saveWith('all')).error).toBeUndefined();
			expect(String(await store.get(`own/${type}`))).toBe(type);
		}
	});
});
