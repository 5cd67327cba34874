import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectApi } from '../support/n8n/api';
import { ours } from '../support/n8n/workflows';
import { cacheFolder } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { freePort, startProcess } from '../support/servers/process';

describe('under npm start', () => {
	const home = scratchFolder('home');
	let script: Awaited<ReturnType<typeof startProcess>>;
	let n8n: Awaited<ReturnType<typeof connectApi>>;
	let address: string;
	beforeAll(async () => {
		const port = await freePort();
		script = await startProcess(
			process.execPath,
			['--import', 'tsx', 'scripts/start.ts', scratchFolder('playground')],
			(log) => log.includes('Ctrl+C'),
			{ env: { HOME: home, XDG_CACHE_HOME: dirname(cacheFolder), N8N_PORT: String(port) } },
		);
		[, address] = /open at (\S+)\./.exec(script.log())!;
		n8n = await connectApi(address);
	});
	afterAll(() => script.stop('SIGTERM'));

	test('every example is there, and "Execute step" works again and again', async () => {
		const workflows = await n8n.rest('GET', 'workflows');
		const files = readdirSync('examples').filter((name) => name.endsWith('.json'));
		expect(workflows).toHaveLength(files.length);

		const { id } = workflows.find(({ name }) => name.includes('filtered rows'));
		const step = 'Read File From Link';
		const first = await n8n.runInEditor(id, { step });
		// From the second press on, the editor sends along what the earlier nodes gave.
		const runData = Object.fromEntries(
			['Start', 'Get the link'].map((name) => [name, [first.of(name).task]]),
		);
		const { executionId } = await n8n.rest('POST', `workflows/${id}/run`, {
			destinationNode: { nodeName: step, mode: 'inclusive' },
			runData,
			dirtyNodeNames: [],
		});
		for (const { error, of } of [first, await n8n.execution(executionId)])
			expect([error, of(step).rows.length]).toEqual([undefined, 9]);
	});

	test('OAuth2 comes back to the printed address', async () => {
		const { oauthCallbackUrls } = await n8n.rest('GET', 'settings');
		expect(new URL(oauthCallbackUrls.oauth2).origin).toBe(address);
	});

	test("the panel's sample folder is allowed, and named", async () => {
		const source = { source: 'field', content: 'text' };
		const target = { destination: 'local', folder: '~/.n8n-files/reports', key: 'f.txt' };
		expect((await n8n.run([ours('transferFile', { ...source, ...target })])).error).toBeUndefined();
		expect(readFileSync(join(home, '.n8n-files/reports/f.txt'), 'utf8')).toBe('text');
		expect(script.log()).toContain(join(home, '.n8n-files'));
	});
});
