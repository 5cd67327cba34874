import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FAULT_KINDS } from '../support/faultySite';
import { startN8n, type N8n } from '../support/n8n/instance';
import { ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { SECRET_HEADERS, SECRET_POST, schedule, siteFor } from '../support/schedules';
import { seed } from '../support/seeded';
import { redirect } from '../support/servers/http';
import { relayTo } from '../support/servers/relay';
import { LOOPBACK, site } from '../support/sites';
import { ftpStore, httpStore, s3Store, sftpStore } from '../support/stores';

const ON_ERROR = ['stopWorkflow', 'continueRegularOutput', 'continueErrorOutput'];

describe.skipIf(lacks('minio', 'sshd', 'python3'))(
	"with n8n's egress filter on, and its log at its fullest",
	() => {
		let n8n: N8n;
		beforeAll(async () => {
			const env = {
				N8N_LOG_LEVEL: 'debug',
				N8N_SSRF_PROTECTION_ENABLED: 'true',
				N8N_SSRF_ALLOWED_IP_RANGES: '127.0.0.1/32',
			};
			n8n = await startN8n({ env });
		});
		afterAll(() => n8n.stop());

		test("the filter holds on every hop, whatever the node's options say", async () => {
			const { origin, port, requests } = await site((_, response) =>
				redirect(response, `http://127.0.0.2:${port}/?CANARY`),
			);
			for (const link of [`http://127.0.0.2:${port}/`, origin]) {
				const { error } = await n8n.run([ours('readFileFromLink', { link, options: LOOPBACK })]);
				expect(error.message).toContain(
					`n8n's network rules do not allow requests to 127.0.0.2:${port}`,
				);
			}
			expect(requests).toHaveLength(1);
		});

		test.each(ON_ERROR)(
			'no fault of a link leaves a secret in the run or the log under %s',
			async (onError) => {
				let failures = 0;
				const [plan] = await fc.sample(schedule, { seed, numRuns: 1 });
				for (const [n, kind] of ['none', ...new Set(FAULT_KINDS)].entries()) {
					// A cut comes first, so that the faults of a resumed download are reached too.
					const faults =
						kind === 'none'
							? []
							: ['cut', kind, kind].map((each: any) => ({ kind: each, at: 0.5 }));
					const types = ['readFileFromLink', 'importFiles', 'transferFile'];
					await Promise.all(
						types.map(async (type) => {
							const server = await siteFor({
								...plan,
								rows: 2000,
								faults,
								tag: 'strong',
								isOAuth2: n % 2 === 1 || kind === 'expireToken',
							});
							const options = { retries: 1, timeout: 1, headers: SECRET_HEADERS, ...SECRET_POST };
							const entry = {
								link: server.link,
								bodyType: 'string',
								headers: SECRET_HEADERS,
								...SECRET_POST,
							};
							const parameters = {
								authentication: server.authentication,
								link: server.link,
								files: { file: [entry] },
								destination: 'binary',
								key: 'f',
								keepFields: true,
								options,
							};
							const credentials = await n8n.credential(server.credentialType, server.credential);
							const { task, error, output, errorOutput } = await n8n.run(
								[ours(type, parameters, { onError, credentials })],
								[{ url: server.link }],
							);
							await server.close();
							const hasFailed = Boolean(
								error ?? [...output, ...errorOutput].some(({ json }) => json.error),
							);
							failures += Number(hasFailed);
							// The one exception: Transfer File passes the fields of its item on unchanged.
							if (type === 'transferFile')
								for (const { json } of [...output, ...errorOutput]) delete json.url;
							expect(JSON.stringify([task, error]), `${type} ${kind}`).not.toContain('CANARY');
						}),
					);
				}
				expect(failures).toBeGreaterThan(30);
				expect(n8n.log()).not.toContain('CANARY');
			},
		);

		test('nor does a store that drops the upload', async () => {
			const { origin } = await site((_, response) => response.end('x'.repeat(100_000)));
			for (const store of await Promise.all([s3Store(), sftpStore(), ftpStore(), httpStore()])) {
				const relay = await relayTo(store.port!);
				const [account] = Object.entries(store.credentials(relay.port));
				const credentials = account && (await n8n.credential(...account));
				const folder =
					store.kind === 'http' ? `http://127.0.0.1:${relay.port}/f?sig=CANARY` : store.folder('d');
				for (const onError of ON_ERROR) {
					relay.faults.cuts = [store.kind === 'ftp' ? 500 : 50_000];
					const parameters = {
						link: `${origin}/?CANARY`,
						destination: store.kind,
						folder,
						key: 'f',
						options: { retries: 0 },
					};
					const { task, error } = await n8n.run([
						ours('transferFile', parameters, { onError, credentials }),
					]);
					expect(JSON.stringify([task, error])).toContain('was cut');
					expect(JSON.stringify([task, error])).not.toContain('CANARY');
				}
				await Promise.all([relay.close(), store.stop()]);
			}
			expect(n8n.log()).not.toMatch(/CANARY|unhandled/i);
		});
	},
);
