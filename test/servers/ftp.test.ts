// FTP servers that are set up in ways that people meet.
import { X509Certificate, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withOpen } from '../../lib/files/file';
import { certificate, makeCertificate } from '../support/certificate';
import { breaking, clientOf, refusalOf } from '../support/clients';
import { runNode } from '../support/engine';
import { lacks } from '../support/programs';
import { started } from '../support/saving';
import { startProftpdFtp } from '../support/servers/proftpd';
import { startVsftpd } from '../support/servers/vsftpd';
import { ftpStore, s3Store, storeOn, type TestStore } from '../support/stores';

const proftpd = (...lines: string[]) =>
	started(startProftpdFtp(lines).then((server) => storeOn('ftp', server)));
const vsftpd = (...lines: string[]) =>
	started(startVsftpd(lines).then((server) => storeOn('ftp', server)));

/** More than the sockets hold, so that a download keeps its connection until it is read. */
const CONTENT = randomBytes(12_000_000);
const NAMES = [...'abcdefghij'];

async function copyAll(from: TestStore, to: TestStore) {
	for (const name of NAMES) await from.put(`from/${name}`, CONTENT);
	const { error } = await runNode(
		'transferFile',
		{
			source: 'ftp',
			sourcePath: `=${from.folder('from')}/{{ $json.key }}`,
			destination: to.kind,
			folder: to.folder('to'),
			key: '={{ $json.key }}',
			options: { retries: 0 },
		},
		{
			credentials: { ...from.credentials(), ...to.credentials() },
			input: NAMES.map((key) => ({ key })),
		},
	);
	expect(error?.message).toBeUndefined();
	for (const name of NAMES) expect((await to.get(`to/${name}`))?.equals(CONTENT)).toBe(true);
}

describe.skipIf(lacks('proftpd'))('ProFTPD', () => {
	test('a refused SIZE does not make a file missing', async () => {
		const server = await proftpd('<Limit SIZE>', 'DenyAll', '</Limit>');
		await server.put('d/f', 'old');
		const store = clientOf(server);
		expect([await store.stat('d/f'), await store.stat('d/g')]).toMatchObject([
			{ size: 3 },
			undefined,
		]);
		await expect(store.write('d/f', 'new', { exclusive: true })).rejects.toThrow('already exists');
	});

	test('an account that can neither ask nor list is told so', async () => {
		const server = await proftpd('<Limit SIZE LIST MLSD>', 'DenyAll', '</Limit>');
		await server.put('d/f', 'old');
		await expect(clientOf(server).stat('d/f')).rejects.toThrow('does not tell whether');
		await expect(clientOf(server).list('d')).rejects.toThrow('no permission');
	});

	test.each(['explicit', 'none'])(
		'names a refusal with TLS %s, which is not retried',
		async (tls) => {
			const server = await proftpd();
			await server.put('d/f', 'old');
			chmodSync(server.folder('d'), 0o555);
			onTestFinished(() => chmodSync(server.folder('d'), 0o755));
			const store = clientOf(server, { tls });
			const final = (words: RegExp) => ({
				message: expect.stringMatching(words),
				retry: undefined,
			});
			for (let round = 0; round < 10; round++) {
				await expect(store.open('d/nothing')).rejects.toMatchObject(final(/no file at/));
				await expect(store.write('d/g', 'x')).rejects.toMatchObject(final(/no permission.*550/));
			}
		},
	);

	test.each(['PathDenyFilter "(^|/)\\\\.[^/]+$"', 'PathAllowFilter "\\\\.csv$"'])(
		'%s names the direct write',
		async (line) => {
			const store = clientOf(await proftpd(line));
			await expect(store.write('f.csv', 'x')).rejects.toThrow("'Write Directly'");
			await store.write('f.csv', 'x', { direct: true });
		},
	);

	test('replaces a file where a rename may not', async () => {
		const server = await proftpd('<Directory />', 'AllowOverwrite off', '</Directory>');
		await server.put('d/f', 'old');
		await clientOf(server).write('d/f', 'new');
		expect([await server.list('d'), String(await server.get('d/f'))]).toEqual([['f'], 'new']);
	});

	test('names a limit that ends an upload', async () => {
		const server = await proftpd('MaxStoreFileSize 1 Mb');
		// The reply and the reset of the data connection arrive in either order.
		for (const tls of Array(10).fill(['explicit', 'none']).flat())
			await expect(clientOf(server, { tls }).write('d/f', CONTENT)).rejects.toThrow('disk is full');
		expect(await server.list('d')).toEqual([]);
	});

	test.each([1, 2, 4])('copies within a server that allows a user %i connections', async (most) => {
		const server = await proftpd(`MaxClientsPerUser ${most}`);
		await copyAll(server, server);
	});

	test('one store serves both ends of a copy over a single connection', async () => {
		const server = await proftpd('MaxClientsPerUser 1');
		const store = clientOf(server);
		await server.put('from', CONTENT);
		await Promise.all(
			NAMES.map((name) => withOpen(store.open('from'), (file) => store.write(name, file))),
		);
		for (const name of NAMES) expect((await server.get(name))?.equals(CONTENT)).toBe(true);
	});

	test.skipIf(lacks('minio'))('copies to S3 over two connections', async () => {
		await copyAll(await proftpd('MaxClientsPerUser 2'), await started(s3Store()));
	});
});

describe.each([
	{ name: 'ProFTPD', needs: 'proftpd', start: proftpd },
	{ name: 'vsftpd', needs: 'vsftpd', start: vsftpd },
] as const)('$name', ({ needs, start }) => {
	test.skipIf(lacks(needs)).each([0o300, 0o000])(
		'a folder of mode %i is not empty',
		async (mode) => {
			const server = await start();
			await server.put('d/f', 'x');
			chmodSync(server.folder('d'), mode);
			onTestFinished(() => chmodSync(server.folder('d'), 0o700));
			await expect(clientOf(server).list('d')).rejects.toThrow('no permission');
		},
	);
});

describe.skipIf(lacks('python3'))('pyftpdlib', () => {
	test('a wrong password is tried once', async () => {
		const server = await started(ftpStore());
		const store = clientOf(server, { password: 'wrong' });
		for (const refusal of await Promise.all(NAMES.map((name) => refusalOf(() => store.stat(name)))))
			expect(refusal).toContain('refused the sign-in');
		await clientOf(server).check();
		expect(server.log().match(/refused a sign-in/g)).toHaveLength(1);
	});

	test('copies within a server that allows an address two connections', async () => {
		const server = await started(ftpStore({ connections: 2 }));
		await copyAll(server, server);
	});

	test('the address that PASV names is not used', async () => {
		const server = await started(ftpStore({ without: ['EPSV'], passiveAddress: '127.0.0.2' }));
		await clientOf(server).write('f', 'x');
		expect(String(await server.get('f'))).toBe('x');
	});

	test.each(['explicit', 'implicit'])(
		'an untrusted certificate is shown, and can be pinned, with TLS %s',
		async (tls) => {
			const pem = makeCertificate();
			const [shown, other] = [pem, certificate().path].map(
				(path) => new X509Certificate(readFileSync(path)).fingerprint256,
			);
			const server = await started(ftpStore({ tls, pem }));
			for (const certificateFingerprint of ['', other]) {
				const store = clientOf(server, { certificateFingerprint, password: 'wrong' });
				expect(await refusalOf(store.check)).toContain(`Its fingerprint is ${shown}`);
			}
			const store = clientOf(server, { certificateFingerprint: shown.toLowerCase() });
			await store.write('f', 'x');
			expect(String(await store.read('f'))).toBe('x');
			expect(server.log()).not.toContain('refused a sign-in');
		},
	);

	test.skipIf(!existsSync('/proc/net/tcp'))('a silent connection is kept alive', async () => {
		const server = await started(ftpStore());
		await clientOf(server).stat('f');
		const port = server.port.toString(16).toUpperCase().padStart(4, '0');
		// Timer 2 is the keep-alive, in hundredths of a second.
		const timer = new RegExp(`:\\w{4} \\w+:${port} 01 \\S+ 02:(\\w+)`);
		const due = () => parseInt(timer.exec(readFileSync('/proc/net/tcp', 'utf8'))?.[1] ?? '', 16);
		await expect.poll(due).toBeLessThanOrEqual(3000);
	});

	test('says so if the half file of a direct write cannot be removed', async () => {
		const server = await started(ftpStore({ rights: 'elrw' }));
		const store = clientOf(server);
		await expect(
			store.write('f', breaking(CONTENT), { direct: true, exclusive: true }),
		).rejects.toThrow('half-written file may be left at f');
		await store.write('f', 'whole', { direct: true, exclusive: true });
		expect(String(await server.get('f'))).toBe('whole');
	});
});

test("the server's name is sent in the TLS handshake", async () => {
	const server = createServer(certificate(), (socket) => socket.end()).listen(0, '127.0.0.1');
	onTestFinished(() => void server.close());
	await once(server, 'listening');
	const { port } = server.address() as AddressInfo;
	const account = { host: 'localhost', port, username: 'u', password: 'p', tls: 'implicit' };
	const store = clientOf({ kind: 'ftp', credentials: () => ({ account }) });
	const [[socket]] = await Promise.all([once(server, 'secureConnection'), refusalOf(store.check)]);
	expect(socket.servername).toBe('localhost');
});

describe.skipIf(lacks('python3'))('an empty file over TLS', () => {
	// Only an upload that starts as the handshake ends can go wrong, which is about one in thirteen.
	test('ends properly on each of 80 new connections', async () => {
		const server = await started(ftpStore());
		for (let n = 0; n < 80; n++) {
			const store = clientOf(server);
			await store.write(`d/${n}`, '');
			await store.close();
		}
		expect(await server.list('d')).toHaveLength(80);
	});
});
