import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { program, programBeside } from '../programs';
import { scratchFolder } from '../scratch';
import { freePort, startProcess } from './process';

/** OpenSSH for the current user, SFTP only. `denied` are SFTP requests that it refuses. */
export async function startOpenSsh(denied: string[] = []) {
	const folder = scratchFolder('sshd');
	const [hostKey, userKey, config] = ['host', 'user', 'config'].map((name) => join(folder, name));
	const keygen = (...args: string[]) =>
		execFileSync(programBeside('sshd', 'ssh-keygen'), args, { encoding: 'utf8' });
	for (const key of [hostKey, userKey]) keygen('-q', '-t', 'ed25519', '-N', '', '-f', key);
	const port = await freePort();
	const settings = [
		`ListenAddress 127.0.0.1:${port}`,
		`HostKey ${hostKey}`,
		`AuthorizedKeysFile ${userKey}.pub`,
		'PidFile none',
		'StrictModes no',
		'PasswordAuthentication no',
		'KbdInteractiveAuthentication no',
		'MaxStartups 100',
		`Subsystem sftp internal-sftp${denied.length > 0 ? ` -P ${denied.join(',')}` : ''}`,
	];
	// Since 9.8, OpenSSH locks out an address whose connections end early, as the tests' do on purpose.
	const args = ['-D', '-e', '-f', config];
	writeFileSync(config, [...settings, 'PerSourcePenalties no'].join('\n'));
	// As root, it wants an empty folder to confine itself to.
	if (process.getuid?.() === 0)
		for (const jail of ['/var/empty', '/run/sshd']) mkdirSync(jail, { recursive: true });
	try {
		execFileSync(program('sshd'), ['-t', '-f', config], { stdio: 'ignore' });
	} catch {
		writeFileSync(config, settings.join('\n'));
	}
	const server = await startProcess(program('sshd'), args, (log) =>
		log.includes('Server listening'),
	);
	return {
		port,
		userKey,
		root: scratchFolder('sftp'),
		log: server.log,
		credential: {
			host: '127.0.0.1',
			port,
			username: userInfo().username,
			privateKey: readFileSync(userKey, 'utf8'),
			hostKey: keygen('-l', '-f', `${hostKey}.pub`).split(' ')[1],
		},
		stop: () => server.stop(),
	};
}
