import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { tarOf, xlsxOf, zipOf } from '../support/files';
import { startN8n, type N8n } from '../support/n8n/instance';
import {
	UNSAVED,
	batchTrigger,
	batchesTo,
	builtIn,
	chain,
	ours,
	webhookStart,
} from '../support/n8n/workflows';
import { lacks } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { startRedis } from '../support/servers/databases';
import { until } from '../support/servers/process';
import { site, siteOf } from '../support/sites';
import { ftpStore, s3Store, sftpStore, sourceIn, type TestStore } from '../support/stores';

const numbers = (count: number) => `n\n${[...Array(count).keys()].join('\n')}`;

describe.skipIf(lacks('minio', 'sshd', 'python3', 'redis-server'))('in a whole n8n', () => {
	let n8n: N8n;
	let stores: TestStore[];
	const credentials = {};
	const temporary = scratchFolder('tmp');
	const downloads = () =>
		readdirSync(temporary).filter((name) => name.startsWith('n8n-file-links-'));
	beforeAll(async () => {
		[n8n, ...stores] = await Promise.all([
			startN8n({ env: { TMPDIR: temporary } }),
			s3Store(),
			sftpStore(),
			ftpStore(),
		]);
		for (const [type, data] of stores.flatMap((store) => Object.entries(store.credentials())))
			Object.assign(credentials, await n8n.credential(type, data));
	});
	afterAll(() => Promise.all([n8n, ...stores].map((server) => server.stop())));

	test('every format is read, with its run line', async () => {
		const files = {
			'a.csv.gz': gzipSync('n\n1\n'),
			'b.json': '[{"n":9007199254740993}]',
			'c.jsonl': '{"n":3}\n',
			'd.zip': await zipOf({ 'd.tsv': 'n\tm\n4\t\n' }),
			'e.tar': await tarOf({ 'e.csv': 'n\n5\n' }),
			'f.xlsx': await xlsxOf({ A: [['n'], [6]] }),
			'g.parquet': Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'n', data: [7] }] })),
		};
		const { origin, port } = await siteOf(files);
		const { rows, hints } = await n8n.run(
			[ours('readFileFromLink', { link: `=${origin}/{{ $json.name }}` })],
			Object.keys(files).map((name) => ({ name })),
		);
		expect(rows.map(({ n }) => n)).toEqual(['1', '9007199254740993', 3, '4', '5', 6, 7]);
		expect(hints[2]).toBe(`1 row read from c.jsonl (8 bytes) at 127.0.0.1:${port}`);
	});

	test('what was left out, and a failed file, each go to an output of their own', async () => {
		const { link } = await siteOf({ f: 'a,b\n1,2\n3,4,5\n6,7\n' });
		const options = { onBadRow: 'output', allowPrivateAddresses: true };
		const { task } = await n8n.run(
			[ours('readFileFromLink', { options }, { onError: 'continueErrorOutput' })],
			[{ url: link('f') }, { id: 2, url: `${link('gone')}?sig=CANARY` }],
		);
		expect(task.data.main.map((items) => items.map(({ json }) => json))).toMatchObject([
			[{ a: '1' }, { a: '6' }],
			[{ file: 'f', line: 3, kind: 'badRow', text: '3,4,5' }],
			[{ details: { status: 404, item: { id: 2 } } }],
		]);
		expect(JSON.stringify(task)).not.toContain('CANARY');
	});

	test('null is an empty link, and a missing field is not', async () => {
		const node = ours('readFileFromLink', { onEmptyLink: 'skip' });
		expect((await n8n.run([node], [{ url: null }])).hints).toEqual([
			'1 item skipped for an empty link',
		]);
		expect((await n8n.run([node], [{ href: 'x' }])).error.message).toContain('does not have');
	});

	test('"Execute step" reads ten rows, and "Execute workflow" all', async () => {
		const { link } = await siteOf({ f: numbers(25) });
		const { id } = await n8n.rest(
			'POST',
			'workflows',
			chain([builtIn('manualTrigger', 1), ours('readFileFromLink', { link: link('f') })]),
		);
		expect((await n8n.runInEditor(id, { step: 'Node' })).rows).toHaveLength(10);
		expect((await n8n.runInEditor(id, { trigger: 'manualTrigger' })).rows).toHaveLength(25);
	});

	test('Import Files saves to every store, Transfer File moves between them, and the rows come back', async () => {
		const { origin } = await site((_, response) => response.end('n\n1\n'));
		const [s3, sftp, ftp] = stores;
		const paths = Object.fromEntries(
			stores.map((store) => [`${store.kind}Paths`, [`${store.folder('in')}/`]]),
		);
		const move = (name: string, from: TestStore, folder: string, to: TestStore) =>
			ours(
				'transferFile',
				{
					...sourceIn(from, folder, '50%d.csv'),
					destination: to.kind,
					folder: to.folder(name),
					key: '50%d.csv',
				},
				{ name, credentials, executeOnce: true },
			);
		const run = await n8n.run(
			[
				ours(
					'importFiles',
					{
						files: { file: [{ link: origin, fileName: '={{ $json.name }}.csv' }] },
						destinations: ['binary', 's3', 'sftp', 'ftp'],
						...paths,
					},
					{ name: 'Import', credentials },
				),
				move('a', s3, 'in', sftp),
				move('b', sftp, 'a', ftp),
				move('c', ftp, 'b', s3),
				move('d', s3, 'c', s3),
				ours('readFileFromLink', sourceIn(s3, 'd', '50%d.csv'), { credentials }),
			],
			[{ name: '50%d' }],
		);
		expect([run.error, run.rows]).toEqual([undefined, [{ n: '1' }]]);
		expect(run.of('Import').output[0].binary.data).toMatchObject({
			fileName: '50%d.csv',
			bytes: 4,
		});
		for (const store of stores) expect(await store.list('in')).toEqual(['50%d.csv']);
	});

	test('a second account serves the destination', async () => {
		const [from, to] = [stores[0], await s3Store()];
		await from.put('two/f', 'across');
		const second = await n8n.credential('fileLinksDestinationS3Api', to.credential);
		await n8n.run([
			ours(
				'transferFile',
				{
					...sourceIn(from, 'two', 'f'),
					folder: to.folder('two'),
					key: 'f',
					separateAccounts: true,
				},
				{ credentials: { ...credentials, ...second } },
			),
		]);
		expect(String(await to.get('two/f'))).toBe('across');
		await to.stop();
	});

	test("each credential's test passes with the right secret, and fails with a wrong one", async () => {
		const redis = await startRedis();
		const { origin } = await site(async (request, response) => {
			const isRight = /Bearer right|Basic YzpyaWdodA/.test(request.headers.authorization ?? '');
			response
				.writeHead(isRight ? 200 : 401, { 'content-type': 'application/json' })
				.end('{"access_token":"right"}');
		});
		const [s3, sftp, ftp] = stores.map((store) => Object.values(store.credentials())[0]);
		const oAuth2 = {
			baseUrl: origin,
			grantType: 'clientCredentials',
			accessTokenUrl: `${origin}/token`,
			clientId: 'c',
			clientSecret: 'right',
		};
		const kinds = {
			SignIn: [{ baseUrl: origin, token: 'right' }, 'token'],
			OAuth2: [oAuth2, 'clientSecret'],
			S3: [s3, 'secretAccessKey'],
			Sftp: [sftp, 'hostKey'],
			Ftp: [ftp, 'password'],
			Redis: [redis.credential, 'password'],
		};
		for (const [kind, [data, secret]] of Object.entries<any>(kinds)) {
			for (const type of [
				`fileLinks${kind}Api`,
				...(kind === 'Redis' ? [] : [`fileLinksDestination${kind}Api`]),
			]) {
				const statusWith = async (values: object) =>
					(
						await n8n.rest('POST', 'credentials/test', {
							credentials: { ...(await n8n.credential(type, values))[type], type, data: values },
						})
					).status;
				expect([
					type,
					await statusWith(data),
					await statusWith({ ...data, [secret]: 'wrong' }),
				]).toEqual([type, 'OK', 'Error']);
			}
		}
		await redis.stop();

		const node = ours(
			'readFileFromLink',
			{ link: 'f', authentication: 'oAuth2' },
			{ credentials: await n8n.credential('fileLinksOAuth2Api', oAuth2) },
		);
		expect((await n8n.run([node])).rows).toEqual([{ access_token: 'right' }]);
	});

	test('the sign-in credential also serves HTTP Request, at its own origin only', async () => {
		const [own, other] = [await siteOf({ f: '{}' }), await siteOf({ f: '{}' })];
		const signIn = await n8n.credential('fileLinksSignInApi', { baseUrl: own.origin, token: 't' });
		const request = builtIn(
			'httpRequest',
			4.2,
			{
				url: '={{ $json.url }}',
				authentication: 'predefinedCredentialType',
				nodeCredentialType: 'fileLinksSignInApi',
			},
			{ credentials: signIn },
		);
		await n8n.run(
			[request],
			[own, other].map(({ link }) => ({ url: link('f') })),
		);
		expect([own, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
			'Bearer t',
			undefined,
		]);
	});

	describe('batches', () => {
		async function consumer(onBatch: (firstRow: number) => unknown = () => 200) {
			const { origin } = await site(async (request, response) =>
				response.writeHead(Number(await onBatch(Number(request.url!.slice(1))))).end(),
			);
			return chain(
				[
					batchTrigger,
					builtIn('httpRequest', 4.2, { url: `=${origin}/{{ $json.n }}` }, { executeOnce: true }),
				],
				UNSAVED,
			);
		}

		test('a failed batch names the value that carries on', async () => {
			const { link } = await siteOf({ 'r.csv': numbers(45) });
			const starts: number[] = [];
			const id = await n8n.publish(await consumer((n) => (starts.push(n) === 3 ? 500 : 200)));
			const run = (skipRows: number) =>
				n8n.run([
					ours('readFileFromLink', {
						link: link('r.csv'),
						...batchesTo(id, 10),
						options: { skipRows },
					}),
				]);
			expect((await run(0)).error.message).toMatch(
				/^r.csv: The sub-workflow stopped: .* set 'Skip Rows From Start' to 20$/,
			);
			expect((await run(20)).rows).toMatchObject([{ fileName: 'r.csv', rows: 25, batches: 3 }]);
			expect(starts).toEqual([0, 10, 20, 20, 30, 40]);
		});

		test('an editor run uses the draft', async () => {
			const { link } = await siteOf({ f: numbers(15) });
			const draft = await n8n.rest('POST', 'workflows', await consumer());
			const { id } = await n8n.rest(
				'POST',
				'workflows',
				chain([
					builtIn('manualTrigger', 1),
					ours('readFileFromLink', { link: link('f'), ...batchesTo(draft.id, 10) }),
				]),
			);
			expect((await n8n.runInEditor(id, { trigger: 'manualTrigger' })).rows).toMatchObject([
				{ batches: 2 },
			]);
		});

		test('a sub-workflow that waits is an error', async () => {
			const { link } = await siteOf({ f: numbers(15) });
			const id = await n8n.publish(
				chain([batchTrigger, builtIn('wait', 1.1, { amount: 1, unit: 'hours' })]),
			);
			const { status, error } = await n8n.run([
				ours('readFileFromLink', { link: link('f'), ...batchesTo(id) }),
			]);
			expect([status, error?.message]).toEqual([
				'error',
				expect.stringContaining('went into waiting'),
			]);
		});

		test('a long run logs its progress, and a cancel stops it and frees its file', async () => {
			const { link } = await siteOf({ 'slow.csv': numbers(1000) });
			let batches = 0;
			const id = await n8n.publish(await consumer(() => (batches++, sleep(500, 200))));
			const workflow = await n8n.deploy(
				[ours('readFileFromLink', { link: link('slow.csv'), ...batchesTo(id, 10) })],
				{},
				'onReceived',
			);
			await workflow.call();
			await until(
				() => /slow.csv, \d+ rows so far, \d+ rows a second/.test(n8n.log()),
				'a progress line',
				30_000,
			);
			expect(downloads()).toHaveLength(1);
			await n8n.rest('POST', `executions/${(await n8n.executionIds(workflow.id))[0]}/stop`);
			const atCancel = batches;
			await until(() => downloads().length === 0, 'the download to be removed');
			expect(batches - atCancel).toBeLessThanOrEqual(1);
			expect(n8n.log()).toMatch(/slow.csv: The run was cancelled. To carry on, set .* to \d+0/);
		});

		test('a run that times out says where to carry on', async () => {
			const { link } = await siteOf({ 'r.csv': numbers(100) });
			const id = await n8n.publish(await consumer((n) => (n < 20 ? 200 : new Promise(() => {}))));
			const node = ours('readFileFromLink', { link: link('r.csv'), ...batchesTo(id, 10) });
			const workflow = await n8n.deploy([node], { executionTimeout: 15 }, 'onReceived');
			await workflow.call();
			const { error } = await workflow.lastRun();
			expect(error.message).toContain("set 'Skip Rows From Start' to 20");
			expect(error.description).toContain('may be partly done');
		});

		test('Retry On Fail carries on after the delivered rows', async () => {
			const { link } = await siteOf({ f: numbers(45) });
			const starts: number[] = [];
			const id = await n8n.publish(await consumer((n) => (starts.push(n) === 3 ? 500 : 200)));
			const retry = { retryOnFail: true, waitBetweenTries: 10 };
			const { rows } = await n8n.run([
				ours('readFileFromLink', { link: link('f'), ...batchesTo(id, 10) }, retry),
			]);
			expect([rows[0].rows, starts]).toEqual([45, [0, 10, 20, 20, 30, 40]]);
		});

		test('a sub-workflow that cannot take batches is named before any download', async () => {
			const { link, requests } = await siteOf({ f: numbers(5) });
			const withFields = builtIn('executeWorkflowTrigger', 1.1, {
				workflowInputs: { values: [{ name: 'other' }] },
			});
			const cases = {
				'does not exist': 'nowhere',
				'is not published': (await n8n.rest('POST', 'workflows', await consumer())).id,
				'does not accept all data': await n8n.publish(chain([withFields, builtIn('noOp', 1)])),
			};
			for (const [message, id] of Object.entries(cases)) {
				const { error } = await n8n.run([
					ours('readFileFromLink', { link: link('f'), ...batchesTo(id) }),
				]);
				expect(error.message).toContain(message);
			}
			expect(requests).toEqual([]);
		});
	});

	test("as an agent's tool it gives 100 rows, and a model's link cannot reach a private address", async () => {
		const files = await siteOf({ 'r.csv': numbers(500) });
		/** Lets a scripted model call the tool once, and gives what the model was told. */
		async function toldToModel(link: string, value: string) {
			let told = '';
			const model = await site(async (request, response) => {
				const { messages, tools } = (await json(request)) as any;
				told = messages.find(({ role }) => role === 'tool')?.content ?? '';
				const call = {
					id: 'call1',
					type: 'function',
					function: { name: tools[0].function.name, arguments: JSON.stringify({ value }) },
				};
				const message = told
					? { role: 'assistant', content: 'Done' }
					: { role: 'assistant', content: null, tool_calls: [call] };
				response.setHeader('content-type', 'application/json').end(
					JSON.stringify({
						id: 'r',
						choices: [{ index: 0, message, finish_reason: told ? 'stop' : 'tool_calls' }],
					}),
				);
			});
			const ai = (name: string, typeVersion: number, parameters: object) => ({
				name,
				type: `@n8n/n8n-nodes-langchain.${name}`,
				typeVersion,
				parameters,
			});
			const path = randomUUID();
			const workflow = chain([
				...webhookStart(path),
				ai('agent', 3.1, { promptType: 'define', text: 'Read it', options: {} }),
			]);
			const openAi = await n8n.credential('openAiApi', { apiKey: 'none', url: model.origin });
			workflow.nodes.push(
				{
					id: 'm',
					position: [0, 200],
					...ai('lmChatOpenAi', 1.2, {
						model: { __rl: true, mode: 'id', value: 'scripted' },
						options: {},
					}),
					credentials: openAi,
				} as any,
				{ id: 't', position: [200, 200], ...ours('readFileFromLinkTool', { link }) },
			);
			for (const [from, type] of [
				['lmChatOpenAi', 'ai_languageModel'],
				['Node', 'ai_tool'],
			])
				workflow.connections[from] = { [type]: [[{ node: 'agent', type, index: 0 }]] };
			await n8n.publish(workflow);
			await n8n.post(path, [{}]);
			return told;
		}
		const rows = JSON.parse(await toldToModel(`=${files.origin}/{{ $fromAI('value') }}`, 'r.csv'));
		expect([rows.length, rows.at(-1)]).toEqual([
			101,
			{ note: 'Only the first 100 rows of r.csv are shown. In all, 500 match.', matchingRows: 500 },
		]);
		expect(await toldToModel("={{ $fromAI('value') }}", files.link('r.csv'))).toContain(
			'is a private address',
		);
		expect(files.requests).toHaveLength(1);
	});
});
