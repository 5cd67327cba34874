import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openEditor } from '../support/n8n/browser';
import { startN8n, type N8n } from '../support/n8n/instance';
import { builtIn, chain, ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { startRedis } from '../support/servers/databases';
import { startFtp } from '../support/servers/ftp';
import { startMinio } from '../support/servers/minio';
import { startOpenSsh } from '../support/servers/openssh';
import { site, siteOf } from '../support/sites';

const trigger = builtIn('manualTrigger', 1, {}, { name: 'Start' });
const soon = { timeout: 15_000 };

describe.skipIf(lacks('node', 'chromium', 'minio', 'sshd', 'python3', 'redis-server'))(
	'in the editor',
	() => {
		let n8n: N8n;
		let editor: Awaited<ReturnType<typeof openEditor>>;
		beforeAll(async () => void (editor = await openEditor((n8n = await startN8n()))));
		afterEach(({ task }) =>
			task.result?.state === 'fail' ? editor.screenshot(`failed ${task.name}`) : undefined,
		);
		afterAll(() => Promise.all([editor.close(), n8n.stop()]));

		test('each node is found by what people type, and can be added', async () => {
			const { byId, page } = editor;
			const names = ['Read File From Link', 'Import Files', 'Transfer File'];
			await editor.open(chain([trigger]));
			await byId('node-creator-plus-button').click();
			for (const word of ['csv', 'download', 'url', 's3', 'sftp']) {
				await byId('node-creator-search-bar').fill(word);
				await expect
					.poll(() => byId('node-creator-item-name').allInnerTexts(), soon)
					.toEqual(expect.arrayContaining(word === 'csv' ? names.slice(0, 2) : names));
				await page.waitForTimeout(300);
			}
			await editor.screenshot('search');
			for (const name of names) {
				if (name !== names[0]) await byId('node-creator-plus-button').click();
				await byId('node-creator-search-bar').fill(name);
				await byId('node-creator-item-name').getByText(name).click();
				await page.getByText('Add to workflow').click();
				await byId('node-execute-button').first().waitFor();
				await editor.screenshot(name);
				await editor.closeNode();
			}
			await expect
				.poll(async () => (await byId('canvas-node').allInnerTexts()).join(), soon)
				.toMatch(/Link → Items[^]*To Binary Data[^]*Link → S3/);
			await editor.screenshot('canvas');
		});

		test('"Execute step" shows ten rows and the run line, and the next node can pick a column', async () => {
			const { byId, page } = editor;
			const { link } = await siteOf({ 'orders.csv': readFileSync('examples/orders.csv') });
			const read = ours(
				'readFileFromLink',
				{ link: link('orders.csv') },
				{ name: 'Read File From Link' },
			);
			await editor.open(chain([trigger, read, builtIn('set', 3.4, {}, { name: 'Next' })]));
			await editor.openNode(read.name);
			await byId('node-execute-button').first().click();
			await expect
				.poll(() => byId('output-panel').innerText(), soon)
				.toMatch(
					/Test run: only the top 10 rows[^]*Columns of orders.csv[^]*10 rows read from orders.csv \(700 bytes\)[^]*10 items[^]*Lindqvist, Maja/,
				);
			await editor.screenshot('test run');
			await editor.closeNode();

			await editor.openNode('Next');
			await byId('ndv-input-panel').getByText('customer', { exact: true }).hover();
			await page.mouse.down();
			const target = (await byId('assignment-collection-drop-area').boundingBox())!;
			await page.mouse.move(target.x + 50, target.y + 20, { steps: 10 });
			await page.mouse.up();
			await expect
				.poll(() => byId('node-parameters').innerText(), soon)
				.toContain('$json.customer');
		});

		test('a credential shows for whichever end uses it, and a second one on request', async () => {
			const { byId, choose } = editor;
			const shown = async () =>
				(await byId('credentials-label').locator('label').allInnerTexts())
					.map((label) => label.trim())
					.filter((label) => label.includes('Account'));
			await editor.open(chain([trigger, ours('transferFile', {})]));
			await editor.openNode('Node');
			await expect.poll(shown, soon).toEqual(['S3 Account']);
			await choose('destination', 'Local Disk');
			await expect.poll(shown, soon).toEqual([]);
			await choose('source', 'SFTP');
			await expect.poll(shown, soon).toEqual(['SFTP Account']);
			await choose('destination', 'SFTP');
			await byId('parameter-input-separateAccounts').locator('.el-switch').click();
			await expect.poll(shown, soon).toEqual(['SFTP Account', 'SFTP Account of the Destination']);
			await editor.screenshot('two accounts');
		});

		test("a credential made from the node's panel serves its run, also after a reload", async () => {
			const { byId, page } = editor;
			const minio = await startMinio();
			onTestFinished(() => minio.stop());
			const { link } = await siteOf({ f: 'hello' });
			await editor.open(
				chain([trigger, ours('transferFile', { link: link('f'), folder: minio.bucket, key: 'f' })]),
			);
			const id = page.url().split('/workflow/')[1];
			await editor.openNode('Node');
			await page.getByText('Connect to File Links S3').click();
			await editor.fillCredential(minio.credential);
			await expect
				.poll(async () => JSON.stringify((await n8n.rest('GET', `workflows/${id}`)).nodes), soon)
				.toContain('fileLinksS3Api');
			await page.goto(`/workflow/${id}`);
			await editor.openNode('Node');
			await byId('node-execute-button').first().click();
			await byId('output-panel').getByText('1 file copied').waitFor();
			expect(await minio.keys('')).toEqual(['f']);
		});

		test('the fuller panels open', async () => {
			const panels = {
				batches: ours('readFileFromLink', {
					source: 's3',
					output: 'subWorkflow',
					keepFields: true,
					options: { columnTypes: { column: [{ name: 'total' }] } },
				}),
				import: ours('importFiles', {
					files: { file: [{ link: 'https://example.com/r', method: 'POST', bodyType: 'json' }] },
					destinations: ['local', 's3'],
					serializeJobs: true,
				}),
				upload: ours('transferFile', {
					destination: 'http',
					skipIfExists: true,
					authentication: 'signIn',
				}),
			};
			await editor.open(
				chain([trigger, ...Object.entries(panels).map(([name, node]) => ({ ...node, name }))]),
			);
			for (const [name, label] of Object.entries({
				batches: 'Batch Size',
				import: 'S3 Paths',
				upload: 'Upload Method',
			})) {
				await editor.openNode(name);
				await expect.poll(() => editor.byId('node-parameters').innerText(), soon).toContain(label);
				await editor.screenshot(name);
				await editor.closeNode();
			}
		});

		test('each credential can be created and tested', async () => {
			const { byId, page } = editor;
			const [minio, sshd, ftp, redis] = await Promise.all([
				startMinio(),
				startOpenSsh(),
				startFtp(),
				startRedis(),
			]);
			onTestFinished(
				async () =>
					void (await Promise.all([minio, sshd, ftp, redis].map((server) => server.stop()))),
			);
			const api = await site((request, response) =>
				response
					.writeHead(request.headers.authorization ? 200 : 401, {
						'content-type': 'application/json',
					})
					.end('{"access_token":"t"}'),
			);
			const forms = {
				'Sign-In': { baseUrl: api.origin, token: 't' },
				OAuth2: {
					baseUrl: api.origin,
					accessTokenUrl: `${api.origin}/token`,
					clientId: 'c',
					clientSecret: 's',
				},
				S3: minio.credential,
				SFTP: sshd.credential,
				FTP: ftp.credential,
				Redis: redis.credential,
			};
			for (const [kind, values] of Object.entries(forms)) {
				await page.goto('/home/credentials/create');
				await byId('new-credential-type-select').locator('input').fill(`File Links ${kind} API`);
				await page.getByRole('option', { name: `File Links ${kind} API` }).click();
				await byId('new-credential-type-button').click();
				if (kind === 'OAuth2') await editor.choose('grantType', 'Client Credentials');
				await editor.fillCredential(values);
				await expect
					.poll(() => byId('credentials-config-container-test-success').isVisible(), {
						...soon,
						message: kind,
					})
					.toBe(true);
				await editor.screenshot(`credential ${kind}`);
			}
		});
	},
);
