import { mkdirSync, readFileSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { PATIENCE_MS, openEditor } from '../support/n8n/browser';
import { startN8n, type N8n } from '../support/n8n/instance';
import { batchesTo, builtIn, chain, ours } from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { startRedis } from '../support/servers/databases';
import { startFtp } from '../support/servers/ftp';
import { startMinio } from '../support/servers/minio';
import { startOpenSsh } from '../support/servers/openssh';
import { site, siteOf } from '../support/sites';

const trigger = builtIn('manualTrigger', 1, {}, { name: 'Start' });
const orders = readFileSync('examples/orders.csv');
const soon = { timeout: PATIENCE_MS, interval: 200 };
const eventually = <T>(read: () => Promise<T>) => expect.poll(read, soon);

describe.skipIf(lacks('chromium', 'minio', 'sshd', 'python3', 'redis-server'))(
	'in the editor',
	() => {
		let n8n: N8n;
		let editor: Awaited<ReturnType<typeof openEditor>>;
		beforeAll(async () => void (editor = await openEditor((n8n = await startN8n()))));
		afterEach(({ task }) =>
			task.result?.state === 'fail' ? editor.screenshot(`failed ${task.name}`) : undefined,
		);
		afterAll(() => Promise.all([editor.close(), n8n.stop()]));

		/** Opens the panel of a node that follows a manual trigger. */
		async function openPanel(type: string, parameters: object, rest?: object) {
			await editor.open(chain([trigger, ours(type, parameters, rest)]));
			await editor.openNode('Node');
		}
		const savedSettings = async () => (await editor.saved('Node')).parameters;

		test('each node is found by what people type, and says on the canvas what it does', async () => {
			const { byId, page } = editor;
			const [read, ...copying] = ['Read File From Link', 'Import Files', 'Transfer File'];
			const searches = {
				csv: [read, 'Import Files'],
				download: [read, ...copying],
				sftp: [read, ...copying, 'Manage Files', 'File Trigger'],
			};
			await editor.open(chain([trigger]));
			await byId('node-creator-plus-button').click();
			for (const [word, names] of Object.entries(searches)) {
				await byId('node-creator-search-bar').fill(word);
				await eventually(() => byId('node-creator-item-name').allInnerTexts()).toEqual(
					expect.arrayContaining(names),
				);
			}
			await byId('node-creator-search-bar').fill(read);
			await byId('node-creator-item-name').getByText(read).click();
			await page.getByText('Add to workflow').click();
			await eventually(editor.panel).toContain('Keep Rows Where');
			expect(await editor.panel()).not.toContain('Password');

			const types = [
				'fileTrigger',
				'manageFiles',
				'readFileFromLink',
				'importFiles',
				'transferFile',
			];
			await editor.open(chain(types.map((name) => ours(name, {}, { name }))));
			await eventually(async () => (await byId('canvas-node').allInnerTexts()).join()).toMatch(
				/SFTP[^]*List on SFTP[^]*Link → Items[^]*To Binary Data[^]*Link → S3/,
			);
			await editor.screenshot('canvas');
		});

		test('a link is pasted, read and filtered, and the next node picks a column', async () => {
			const { byId, field, page } = editor;
			const link = (await siteOf({ 'orders.csv': orders })).link('orders.csv');
			const next = builtIn('set', 3.4, {}, { name: 'Next' });
			await editor.open(chain([trigger, ours('readFileFromLink', {}), next]));
			await editor.openNode('Node');
			const linkField = field('link').locator('.cm-content');
			await linkField.click();
			await page.keyboard.press('End');
			await page.keyboard.insertText(link);
			await eventually(savedSettings).toMatchObject({ link: `={{ $json.url }}${link}` });
			await editor.execute();
			await eventually(editor.output).toContain('a whole link pasted after it');

			await linkField.click();
			await page.keyboard.press('ControlOrMeta+A');
			await page.keyboard.insertText(link);
			await eventually(savedSettings).toMatchObject({ link: `=${link}` });
			await editor.execute();
			await eventually(editor.output).toMatch(
				/Test run: only the top 10 rows[^]*Columns of orders.csv[^]*10 rows read from orders.csv \(700 bytes\)[^]*10 items[^]*Lindqvist, Maja/,
			);

			await page.getByText('Add Condition').click();
			for (const [name, text] of Object.entries({ column: 'status', value: 'paid' })) {
				await field(name).locator('input, textarea').first().fill(text);
				await eventually(savedSettings).toMatchObject({
					conditions: { condition: [{ [name]: text }] },
				});
			}
			await editor.execute();
			await eventually(editor.output).toContain('9 rows kept of 14 read');
			expect(await editor.output()).not.toContain('Test run');
			await editor.screenshot('filtered rows');
			await editor.closeNode();

			await editor.openNode('Next');
			await byId('ndv-input-panel').getByText('customer', { exact: true }).hover();
			await page.mouse.down();
			const target = (await byId('assignment-collection-drop-area').boundingBox())!;
			await page.mouse.move(target.x + 50, target.y + 20, { steps: 10 });
			await page.mouse.up();
			await eventually(editor.panel).toContain('$json.customer');
		});

		test('bad rows get an output beside the error output, which a tool does not offer', async () => {
			const { link } = await siteOf({ 'bad.csv': 'a,b\n1,2\n3,4,5\n6,7\n' });
			const options = { onBadRow: 'skip', encoding: 'ibm866' };
			const workflow = chain([
				trigger,
				ours(
					'readFileFromLink',
					{ link: link('bad.csv'), options },
					{ onError: 'continueErrorOutput' },
				),
			]);
			const tool = ours('readFileFromLinkTool', { options }, { name: 'Tool', position: [0, 240] });
			await editor.open({ ...workflow, nodes: [...workflow.nodes, tool] });
			await editor.openNode('Node');
			await editor.choose('onBadRow', 'Send to a Second Output');
			await editor.execute();
			await eventually(editor.output).toMatch(
				/Rows Branch \(2 items\)\s+Left Out Branch \(1 item\)\s+Error Branch/,
			);
			// An encoding that is not in the list stays, and is not marked.
			expect(await editor.field('encoding').locator('input').inputValue()).toBe('ibm866');
			expect(await editor.byId('parameter-issues').count()).toBe(0);
			await editor.closeNode();
			await eventually(() => editor.node('Node').innerText()).toMatch(/Rows[^]*Left Out[^]*Error/);

			await editor.openNode('Tool');
			await editor.field('onBadRow').click();
			await eventually(() => editor.page.getByRole('option').allInnerTexts()).toEqual([
				'Stop',
				'Keep the Row',
				'Skip the Row',
			]);
		});

		test('a locked archive leads to its credential, which serves also after a reload', async () => {
			const zip = readFileSync('test/fixtures/archives/locked-aes256.zip');
			await openPanel('readFileFromLink', { link: (await siteOf({ zip })).link('zip') });
			await editor.execute();
			await eventually(editor.output).toMatch(/'Archive Has a Password'.* under "Add option"/);
			await editor.addOption('Archive Has a Password');
			await editor.toggle('hasPassword');
			await editor.page.getByText('Connect to File Links Archive Password').click();
			await editor.fillCredential({ password: 'open sesame' });
			await eventually(() => editor.saved('Node')).toHaveProperty(
				'credentials.fileLinksArchiveApi',
			);
			await editor.reload();
			await editor.openNode('Node');
			await editor.execute();
			await eventually(editor.output).toMatch(/rows read from zip/);
		});

		test('a test run of batches says that the sub-workflow was not called', async () => {
			const { link } = await siteOf({ 'orders.csv': orders });
			await openPanel('readFileFromLink', { link: link('orders.csv'), ...batchesTo('none') });
			await editor.execute();
			await eventually(editor.output).toMatch(/sub-workflow was not called[^]*10 items/);
			expect(await editor.panel()).toContain('Batch Size');
		});

		test('a credential shows for whichever end uses it, and a second one on request', async () => {
			const { byId, choose } = editor;
			const shown = async () =>
				(await byId('credentials-label').locator('label').allInnerTexts()).map((label) =>
					label.trim(),
				);
			await openPanel('transferFile', {});
			await eventually(shown).toEqual(['S3 Account']);
			await choose('destination', 'Local Disk');
			await eventually(shown).toEqual([]);
			await choose('source', 'SFTP');
			await eventually(shown).toEqual(['SFTP Account']);
			await choose('destination', 'SFTP');
			await editor.toggle('separateAccounts');
			await eventually(shown).toEqual(['SFTP Account', 'SFTP Account of the Destination']);
			await editor.screenshot('two accounts');
		});

		test('settings leave the panel as soon as they stop applying', async () => {
			const { choose, field, panel } = editor;
			const options = { compare: 'sizeAndTime' };
			await openPanel('transferFile', { destination: 'http', skipIfExists: true, options });
			await eventually(panel).toMatch(/Skip If Exists[^]*Compare/);
			await choose('destination', 'Binary Data');
			await eventually(panel).not.toMatch(/Skip If Exists|Compare/);
			await choose('destination', 'HTTP Upload');
			await eventually(panel).toContain('Skip If Exists');
			await choose('uploadMethod', 'POST');
			await eventually(panel).not.toContain('Skip If Exists');
			await editor.addOption('Unpack');
			expect(await field('key').count()).toBe(1);
			await editor.toggle('unpack');
			await eventually(() => field('key').count()).toBe(0);
		});

		test('Manage Files lists S3 with a credential made from its panel, and a file can be viewed', async () => {
			const minio = await startMinio();
			onTestFinished(() => minio.stop());
			await minio.call('PUT', 'a.csv', '', 'n\n1\n', { 'content-type': 'binary/octet-stream' });
			await openPanel('manageFiles', { store: 's3', folder: minio.bucket });
			await editor.page.getByText('Connect to File Links S3').click();
			await editor.fillCredential(minio.credential);
			await eventually(() => editor.saved('Node')).toHaveProperty('credentials.fileLinksS3Api');

			const list = await editor.saved('Node');
			const settings = { source: 's3', destination: 'binary', afterwards: 'delete' };
			const copy = ours('transferFile', settings, { name: 'Copy', credentials: list.credentials });
			await editor.open(chain([trigger, list, copy]));
			await editor.openNode('Copy');
			await editor.execute();
			await eventually(editor.output).toMatch(
				/no source was moved or deleted[^]*1 file copied[^]*text\/csv[^]*View/,
			);
			expect(await minio.keys('')).toEqual(['a.csv']);
		});

		test('"Fetch Test Event" gives the newest file, which Manage Files moves with no mapping', async () => {
			const [folder, done] = ['drop', 'done'].map((name) => join(n8n.files, name));
			mkdirSync(folder);
			for (const name of ['new.csv', 'old.csv']) writeFileSync(join(folder, name), 'n\n1\n');
			utimesSync(join(folder, 'old.csv'), 1e9, 1e9);
			const watch = ours('fileTrigger', { folder }, { name: 'Watch' });
			await editor.open(chain([watch, ours('manageFiles', { store: 'local' })]));
			await editor.openNode('Watch');
			await editor.choose('store', 'Local Disk');
			await editor.field('folder').locator('input').fill(folder);
			await eventually(() => editor.saved('Watch')).toMatchObject({
				parameters: { store: 'local', folder },
			});
			expect((await editor.panel()).match(/Poll Times/g)).toHaveLength(1);
			await editor.page.getByRole('button', { name: 'Fetch Test Event' }).first().click();
			await eventually(editor.output).toMatch(/1 item[^]*new\.csv/);
			await editor.screenshot('trigger');
			await editor.closeNode();

			await editor.openNode('Node');
			await editor.choose('operation', 'Move');
			await editor.field('moveTo').locator('input').fill(done);
			await eventually(savedSettings).toMatchObject({ moveTo: done });
			await editor.execute();
			await eventually(editor.output).toContain('1 file moved');
			expect([readdirSync(folder), readdirSync(done)]).toEqual([['old.csv'], ['new.csv']]);
		});

		test('Import Files ignores a blank "Add Path" row, and groups what failed by cause', async () => {
			const { link } = await siteOf({ 'a.csv': 'n\n1\n' });
			const folder = join(n8n.files, 'imported');
			await openPanel('importFiles', {
				files: { file: ['a.csv', 'b.csv', 'c.csv'].map((name) => ({ link: link(name) })) },
				destinations: ['local'],
				localPaths: [`${folder}/`],
			});
			await editor.page.getByText('Add Path').click();
			await eventually(async () => (await savedSettings()).localPaths).toHaveLength(2);
			await editor.execute();
			await eventually(editor.output).toMatch(
				/b\.csv: .*404.*\(1 file saved, 0 skipped, 2 failed\)[^]*The same goes for c\.csv\.\n+Set 'On Error'/,
			);
			expect(readdirSync(folder)).toEqual(['a.csv']);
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
