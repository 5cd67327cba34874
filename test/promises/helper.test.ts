import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, renameSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { contentOf, load, runNode } from '../support/engine';
import { helperIds, megabytes, signalHelpers } from '../support/helper';
import { lacks } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { until } from '../support/servers/process';
import { site, siteOf } from '../support/sites';
import { localStore, sftpStore } from '../support/stores';

const upTo = (count: number) => [...Array(count).keys()];
const numbers = (count: number) => `n\n${upTo(count).join('\n')}\n`;
const read = (link: string, rest = {}, run = {}) =>
	runNode('readFileFromLink', { link, ...rest }, run);
const BATCHES = { output: 'subWorkflow', workflowId: { __rl: true, mode: 'id', value: 'w' } };

async function withoutHelper() {
	signalHelpers();
	await until(() => helperIds().length === 0);
	// The end of a child is seen a moment after it has left the process list.
	await read('http://127.0.0.1:1/', { options: { retries: 0, timeout: 0 } });
}

afterEach(() => void vi.unstubAllEnvs());

/** Sends half of its first answer, and then waits. */
async function haltingSite(content: string) {
	const server = await site((_, response) =>
		server.requests.length === 1
			? response.write(content.slice(0, content.length / 2))
			: response.end(content),
	);
	return { ...server, reached: () => until(() => server.requests.length > 0) };
}

test('runs share one helper, which holds no secret in its arguments or environment', async () => {
	vi.stubEnv('N8N_ENCRYPTION_KEY', 'CANARY');
	vi.stubEnv('HTTPS_PROXY', 'http://user:CANARY@127.0.0.1:1');
	await withoutHelper();
	const { link } = await siteOf({ f: numbers(3) });
	const inner: unknown[] = [];
	const subWorkflow = async () => void inner.push((await read(link('f'))).rows.length);
	await read(`${link('f')}?sig=CANARY`, BATCHES, { subWorkflow });
	const [id, ...others] = helperIds();
	expect([inner, others]).toEqual([[3], []]);
	for (const file of ['cmdline', 'environ'])
		expect(readFileSync(`/proc/${id}/${file}`, 'utf8')).not.toContain('CANARY');
});

test('spent buffers do not pile up in a large copy', async () => {
	await withoutHelper();
	const folder = (await localStore()).folder('spent');
	const { link } = await siteOf({ small: 'a', large: Buffer.alloc(200_000_000) });
	async function peakMbAfter(name: string) {
		const settings = { destination: 'local', folder, key: 'f', options: { connections: 1 } };
		const { error } = await runNode('transferFile', { link: link(name), ...settings });
		expect(error).toBeUndefined();
		return megabytes(helperIds()[0], 'VmHWM');
	}
	const before = await peakMbAfter('small');
	expect((await peakMbAfter('large')) - before).toBeLessThan(40);
});

test('a read and a copy carry on in a new helper, and a POST is not sent again', async () => {
	const content = numbers(100_000);
	const [forRead, forCopy, forPost] = await Promise.all(upTo(3).map(() => haltingSite(content)));
	const runs = Promise.all([
		read(forRead.origin),
		runNode('transferFile', { link: forCopy.origin, destination: 'binary', key: 'f' }),
		read(forPost.origin, { options: { method: 'POST' } }),
	]);
	await Promise.all([forRead, forCopy, forPost].map(({ reached }) => reached()));
	signalHelpers();
	const [{ rows }, { output }, { error }] = await runs;
	expect(rows.map(({ n }) => n).join()).toBe(upTo(100_000).join());
	expect(String(await contentOf(output[0].binary.data))).toBe(content);
	expect([error?.message, forPost.requests.length]).toEqual([
		expect.stringContaining('not sent again'),
		1,
	]);
});

test.skipIf(lacks('sshd')).each([200, 403])(
	'the half file of a direct write is not left to be skipped, when the link then answers %i',
	async (status) => {
		const store = await sftpStore();
		onTestFinished(async () => void (await store.stop()));
		const content = numbers(300_000);
		const { origin } = await site((_, response, count) =>
			count === 1 ? response.write(content.slice(0, -1)) : response.writeHead(status).end(content),
		);
		const running = runNode(
			'transferFile',
			{
				link: origin,
				destination: 'sftp',
				folder: store.folder('in'),
				key: 'f',
				skipIfExists: true,
				options: { directWrite: true },
			},
			{ credentials: store.credentials() },
		);
		await until(async () => Boolean((await store.get('in/f'))?.length));
		signalHelpers();
		await running;
		expect((await store.get('in/f'))?.length).toBe(status === 200 ? content.length : undefined);
	},
);

test('a move that the dead helper had finished does not fail in the next', async () => {
	const disk = await localStore();
	await disk.put('moving/f', 'x');
	await runNode('manageFiles', { store: 'local', folder: disk.folder('moving') });
	signalHelpers('SIGSTOP');
	const [from, moveTo] = [disk.folder('moving/f'), disk.folder('moving/done')];
	const sent = vi.spyOn(load('./dist/lib/helper/process.js').HelperProcess.prototype, 'call');
	onTestFinished(() => sent.mockRestore());
	const running = runNode('manageFiles', {
		store: 'local',
		operation: 'move',
		sourcePath: from,
		moveTo,
	});
	await until(() => sent.mock.calls.some(([command]) => command === 'run'));
	mkdirSync(moveTo);
	renameSync(from, `${moveTo}/f`);
	signalHelpers();
	expect((await running).rows).toMatchObject([{ status: 'moved' }]);
});

test('batches carry on from their download, with no row twice', async () => {
	const { link, requests } = await siteOf({ f: numbers(600_000) });
	let [next, calls] = [0, 0];
	const subWorkflow = (items) => {
		if (++calls === 2) signalHelpers();
		for (const { json } of items)
			if (Number(json.n) !== next++) throw new Error(`${json.n} is out of turn`);
	};
	const { rows, error } = await read(link('f'), BATCHES, { subWorkflow });
	expect([error, rows[0]?.rows, next, requests.length]).toEqual([undefined, 600_000, 600_000, 1]);
});

test('a file that exhausts the helper fails by name, and one beside it is read', async () => {
	vi.stubEnv('FILE_LINKS_HELPER_HEAP_MB', '64');
	await withoutHelper();
	const { link } = await siteOf({
		'big.jsonl': `{"a":[${'{},'.repeat(4_000_000)}{}]}\n`.repeat(2),
	});
	const bystander = await haltingSite(numbers(10));
	const waiting = read(bystander.origin);
	await bystander.reached();
	const { error } = await read(link('big.jsonl'), { options: { columns: 'a' } });
	expect(error?.message).toBe(
		'big.jsonl: The file needs more memory than the helper process has (64 MB)',
	);
	expect((await waiting).rows).toHaveLength(10);
	await withoutHelper();
});

test('a cancel ends a run whose helper hangs', async () => {
	const { origin, reached } = await haltingSite(numbers(10));
	const cancel = new AbortController();
	const running = read(origin, {}, { signal: cancel.signal });
	await reached();
	const [stopped] = signalHelpers('SIGSTOP');
	cancel.abort();
	expect((await running).error?.message).toBe('The run was cancelled');
	await until(() => !helperIds().includes(stopped));
});

test('a helper that cannot start says why', async () => {
	await withoutHelper();
	vi.stubEnv('FILE_LINKS_HELPER_HEAP_MB', 'lots');
	expect((await read('http://127.0.0.1:1/f')).error?.message).toMatch(
		/could not start: FILE_LINKS_HELPER_HEAP_MB/,
	);
	vi.unstubAllEnvs();
	const { execPath } = process;
	process.execPath = '/nowhere/node';
	const { error } = await read('http://127.0.0.1:1/f').finally(() => (process.execPath = execPath));
	expect(error?.message).toContain('could not start: the system answered ENOENT');
});

test("the helper ends when n8n is killed, and takes the run's downloads with it", async () => {
	const { origin, reached } = await haltingSite(numbers(10));
	const temporary = scratchFolder('tmp');
	const script = `require('./test/support/engine.ts').runNode('readFileFromLink', ${JSON.stringify({ link: origin, ...BATCHES })})`;
	const n8n = spawn(process.execPath, ['--import', 'tsx', '-e', script], {
		env: { ...process.env, TMPDIR: temporary },
	});
	await Promise.race([
		reached(),
		text(n8n.stderr).then((errors) => Promise.reject(new Error(errors))),
	]);
	const downloads = () =>
		readdirSync(temporary).filter((name) => name.startsWith('n8n-file-links-'));
	const [id] = helperIds(n8n.pid);
	expect(downloads()).toHaveLength(1);
	n8n.kill('SIGKILL');
	const hasEnded = () =>
		!readdirSync('/proc').includes(String(id)) || readFileSync(`/proc/${id}/cmdline`).length === 0;
	await until(hasEnded);
	expect(downloads()).toEqual([]);
});

test('an idle helper outlasts a minute, and then exits', async () => {
	const { link } = await siteOf({ f: numbers(1) });
	vi.useFakeTimers({ toFake: ['setTimeout'], shouldAdvanceTime: true });
	await read(link('f'));
	const ids = helperIds();
	expect(ids).toHaveLength(1);
	vi.advanceTimersByTime(65_000);
	await read(link('f'));
	expect(helperIds()).toEqual(ids);
	vi.advanceTimersByTime(90_000);
	vi.useRealTimers();
	await until(() => helperIds().length === 0);
});
