// What disk, SFTP and FTP share.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FileError } from '../../lib/errors';
import { isAbandoned } from '../../lib/stores/folders/partialFiles';
import { addressOf } from '../../lib/stores/folders/servers';
import { clientOf, streamed } from '../support/clients';
import { lacks } from '../support/programs';
import { save, started } from '../support/saving';
import { until } from '../support/servers/process';
import { relayTo } from '../support/servers/relay';
import { site } from '../support/sites';
import { ftpStore, localStore, sftpStore, type TestStore } from '../support/stores';

describe.each([
	{ name: 'local disk', needs: [], start: localStore },
	{ name: 'SFTP', needs: ['sshd'], start: () => sftpStore() },
	{ name: 'FTP', needs: ['python3'], start: () => ftpStore() },
] as const)('$name', ({ needs, start }) => {
	test.skipIf(lacks(...needs))(
		'a later run clears the partial file of a process that is gone, and not before',
		async () => {
			const store = await started(start());
			const writer = spawn(process.execPath, [
				'-e',
				'require("./dist/lib/stores/folders/partialFiles").withPartialName(async (name) => console.log(name)); setTimeout(() => {}, 60000)',
			]);
			const name = String((await once(writer.stdout, 'data'))[0]).trim();
			await store.put(`d/${name}`, 'half');
			await save(store);
			expect(await store.list('d')).toEqual([name, 'f']);
			writer.kill();
			await once(writer, 'exit');
			await save(store);
			expect(await store.list('d')).toEqual(['f']);
		},
	);
});

describe.each([
	{ name: 'SFTP', needs: 'sshd', start: () => sftpStore() },
	{ name: 'FTP', needs: 'python3', start: () => ftpStore() },
] as const)('$name that goes away in mid-upload', ({ needs, start }) => {
	/** The server is out of reach from the first upload until the link is asked for again. */
	async function saveThroughOutage(store: TestStore, retries: number) {
		const relay = await relayTo(store.port!);
		onTestFinished(relay.close);
		const { origin } = await site(async (_, response, count) => {
			relay.faults.isDown = false;
			if (count > 1) return response.end('new');
			response.write('x'.repeat(100_000));
			await until(async () => (await store.list('d')).length > 0, 'the partial file');
			relay.faults.isDown = true;
			relay.cutAll();
			return response.end();
		});
		const source = { source: 'link', link: origin, options: { retries } };
		return await save(store, source, { port: relay.port });
	}

	test.skipIf(lacks(needs))('has its partial file removed when it is back', async () => {
		const store = await started(start());
		expect((await saveThroughOutage(store, 1)).error).toBeUndefined();
		expect(await store.list('d')).toEqual(['f']);
	});

	test.skipIf(lacks(needs))('for the whole run has it removed by the next run', async () => {
		const store = await started(start());
		expect((await saveThroughOutage(store, 0)).error).toBeDefined();
		expect(await store.list('d')).toEqual([expect.stringContaining('.n8n-partial-')]);
		await save(store);
		expect(await store.list('d')).toEqual(['f']);
	});
});

describe.each([
	{ name: 'SFTP', needs: 'sshd', start: () => sftpStore() },
	{ name: 'FTP', needs: 'python3', start: () => ftpStore() },
] as const)('an upload to $name', ({ needs, start }) => {
	test.skipIf(lacks(needs)).each([false, true])(
		'leaves no partial or emptied file wherever it is cancelled, with direct: %s',
		async (direct) => {
			const store = await started<TestStore>(start());
			const relay = await relayTo(store.port!);
			onTestFinished(relay.close);
			const client = clientOf(store, { port: relay.port });
			const path = store.folder('d/f');
			let cancels = 0;
			for (let bytes = 0, isDone = false; !isDone; bytes += 30) {
				await client.write(path, 'old');
				const cancel = new AbortController();
				relay.faults.alarm = { bytes, ring: () => cancel.abort(new FileError('Cancelled', '')) };
				await client.write(path, 'new', { direct }, cancel.signal).catch(() => cancels++);
				isDone = !cancel.signal.aborted;
				relay.faults.alarm = undefined;
				const names = await store.list('d');
				if (direct && names.length === 0) continue;
				expect([names, String(await store.get('d/f'))]).toEqual([
					['f'],
					expect.stringMatching(/^(old|new)$/),
				]);
			}
			expect(cancels).toBeGreaterThan(2);
		},
	);
});

describe.each([
	{ name: 'SFTP', needs: 'sshd', start: () => sftpStore(['rename', 'posix-rename']) },
	{ name: 'FTP', needs: 'python3', start: () => ftpStore({ rights: 'elradmw' }) },
] as const)('$name that forbids renaming', ({ needs, start }) => {
	test.skipIf(lacks(needs))('names the direct-write option, which then works', async () => {
		const store = await started(start());
		await store.put('d/f', 'old');
		expect((await save(store)).error?.message).toContain("'Write Directly'");
		expect([await store.list('d'), String(await store.get('d/f'))]).toEqual([['f'], 'old']);
		await save(store, { options: { directWrite: true } });
		expect(String(await store.get('d/f'))).toBe('new');
	});
});

describe.each([
	{ name: 'local disk', needs: [], start: localStore },
	{ name: 'SFTP', needs: ['sshd'], start: () => sftpStore() },
] as const)('$name', ({ needs, start }) => {
	test.skipIf(lacks(...needs))(
		'a replaced file keeps its permissions, from its first byte',
		async () => {
			const store = await started<TestStore>(start());
			const modeOf = (name: string) => statSync(store.folder(`modes/${name}`)).mode & 0o777;
			await store.put('modes/f', 'old');
			for (const mode of [0o600, 0o666]) {
				chmodSync(store.folder('modes/f'), mode);
				let partialMode = 0o777;
				const file = streamed(async function* () {
					partialMode = modeOf((await store.list('modes'))[0]);
					yield Buffer.from(`new ${mode}`);
				});
				await clientOf(store).write(store.folder('modes/f'), file);
				expect(String(await store.get('modes/f'))).toBe(`new ${mode}`);
				expect([modeOf('f'), partialMode & ~mode]).toEqual([mode, 0]);
			}
		},
	);
});

test("another machine's partial file is abandoned after a day by both clocks", () => {
	const [now, old] = [Date.now(), Date.now() - 25 * 3600 * 1000];
	const begun = (ms: number) =>
		`.n8n-partial-00000000-1-${'0'.repeat(16)}-${Math.floor(ms / 1000)}`;
	expect(isAbandoned(begun(old), old)).toBe(true);
	expect(isAbandoned(begun(old).replace(/-\d+$/, ''), old)).toBe(true);
	expect(isAbandoned(begun(now), old)).toBe(false);
	expect(isAbandoned(begun(old), now)).toBe(false);
	expect(isAbandoned(`${begun(old)}.old`, old)).toBe(false);
});

describe("a credential's Host", () => {
	test.each([
		[' Files.example.com ', 22, 'files.example.com', 22],
		['sftp://example.com/', 2222, 'example.com', 2222],
		['SFTP://example.com:2222', 22, 'example.com', 2222],
		['::1', 22, '::1', 22],
		['[::1]:2222', 2222, '::1', 2222],
	])('may be %j', (typed, typedPort, host, port) => {
		expect(addressOf({ host: typed, port: typedPort }, 'SFTP')).toEqual({ host, port });
	});

	test.each([
		['ftp://example.com', 22, 'this credential is for SFTP'],
		['sftp://ada:secret@example.com', 22, 'not the name of a server'],
		['example.com/in', 22, 'not the name of a server'],
		['', 22, 'not the name of a server'],
		['example.com:2022', 2222, "its 'Port' is 2222"],
		['example.com', 70_000, "'Port' is not valid"],
	])('may not be %j with port %i', (host, port, message) => {
		expect(() => addressOf({ host, port }, 'SFTP')).toThrow(message);
	});
});
