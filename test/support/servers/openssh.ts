import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

import { join } from 'node:path';
import { program, programBeside } from '../programs';
import { scratchFolder } from '../scratch';
import { asPlainUser, freePort, plainUser, startProcess } from './process';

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
	writeFileSync(config, [...settings, 'PerSourcePenalties no'].join('\n'));
	const sshd = (...args: string[]) => asPlainUser(program('sshd'), '-f', config, ...args);
	if (spawnSync(...sshd('-t')).status !== 0) writeFileSync(config, settings.join('\n'));
	const server = await startProcess(...sshd('-D', '-e'), (log) => log.includes('Server listening'));
	return {
		port,
		userKey,
		root: scratchFolder('sftp'),
		log: server.log,
		pid: server.child.pid,
		credential: {
			host: '127.0.0.1',
			port,
			username: plainUser,
			privateKey: readFileSync(userKey, 'utf8'),
			hostKey: keygen('-l', '-f', `${hostKey}.pub`).split(' ')[1],
		},
		stop: () => server.stop(),
	};
}
