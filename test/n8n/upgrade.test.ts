// Version 0.1.0's examples run in examples.test.ts. These are its credentials.
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SAMPLE_API } from '../support/n8n/examples';
import { startN8n, type N8n } from '../support/n8n/instance';
import { ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { startRedis } from '../support/servers/databases';
import { sendJson } from '../support/servers/internet';
import { site, siteOf } from '../support/sites';
import { ftpStore, s3Store, sftpStore, sourceIn } from '../support/stores';

const STORED = readFileSync('test/fixtures/0.1.0/credentials.json', 'utf8');

describe.skipIf(lacks('minio', 'sshd', 'python3', 'redis-server'))(
	"version 0.1.0's credentials",
	() => {
		let n8n: N8n;
		beforeAll(async () => void (n8n = await startN8n()));
		afterAll(() => n8n.stop());

		/** Keeps the stored fields and adds none. Only addresses and secrets become the test server's. */
		function credential(type: string, live: object, origin = SAMPLE_API) {
			const all = JSON.parse(STORED.replaceAll(SAMPLE_API, origin));
			const { data } = all.find((each) => each.type === type);
			for (const field of Object.keys(data)) data[field] = live[field] ?? data[field];
			return n8n.credential(type, data);
		}

		test.each([
			['S3', s3Store],
			['Sftp', () => sftpStore()],
			['Ftp', () => ftpStore()],
		])('copy between two accounts of %s', async (name, start) => {
			const [from, to] = await Promise.all([start(), start()]);
			for (const store of [from, to]) onTestFinished(async () => void (await store.stop()));
			await from.put('in/f', 'across');
			const credentials = {
				...(await credential(`fileLinks${name}Api`, from.credential)),
				...(await credential(`fileLinksDestination${name}Api`, to.credential)),
			};
			const target = { destination: to.kind, folder: to.folder('out'), key: 'f' };
			const parameters = { ...sourceIn(from, 'in', 'f'), ...target, separateAccounts: true };
			const { error } = await n8n.run([ours('transferFile', parameters, { credentials })]);
			expect([error, String(await to.get('out/f'))]).toEqual([undefined, 'across']);
		});

		test.each([
			['SignIn', 'signIn', ['Bearer token', '7'], `Basic ${btoa('user:secret')}`],
			['OAuth2', 'oAuth2', ['Bearer granted', undefined], 'Bearer granted'],
		])('sign in at both ends with %s', async (name, authentication, download, upload) => {
			let received = '';
			const start = () =>
				site(async (request, response) => {
					if (request.url === '/token') return sendJson(response, { access_token: 'granted' });
					if (request.method === 'PUT') received = await text(request);
					return response.end('across');
				});
			const [from, to] = [await start(), await start()];
			const credentials = {
				...(await credential(`fileLinks${name}Api`, {}, from.origin)),
				...(await credential(`fileLinksDestination${name}Api`, {}, to.origin)),
			};
			const parameters = {
				link: 'f',
				authentication,
				destination: 'http',
				folder: `${to.origin}/f`,
				destinationAuthentication: authentication,
				separateAccounts: true,
			};
			const { error } = await n8n.run([ours('transferFile', parameters, { credentials })]);
			expect([error, received]).toEqual([undefined, 'across']);
			const [asked, sent] = [from, to].map(({ requests }) => requests.at(-1)!.headers);
			expect([asked.authorization, asked['x-tenant']]).toEqual(download);
			expect(sent.authorization).toBe(upload);
		});

		test('take a turn in Redis', async () => {
			const [redis, { link }] = await Promise.all([startRedis(), siteOf({ f: 'x' })]);
			onTestFinished(redis.stop);
			const credentials = await credential('fileLinksRedisApi', redis.credential);
			const parameters = { files: { file: [{ link: link('f') }] }, serializeJobs: true };
			const run = () => n8n.run([ours('importFiles', parameters, { credentials })]);
			expect((await run()).status).toBe('success');
			await redis.stop();
			expect((await run()).error.message).toContain('Redis');
		});
	},
);
