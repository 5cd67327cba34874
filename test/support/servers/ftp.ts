import { certificate } from '../certificate';
import { program } from '../programs';
import { scratchFolder } from '../scratch';
import { freePort, startProcess } from './process';

const PASSWORD = 'CANARY-ftp-password';

/** `rights` are pyftpdlib's letters: f is renaming. 0 `connections` is any number. */
export async function startFtp({ tls = 'explicit', rights = 'elradfmwT', connections = 0 } = {}) {
	const [port, root] = [await freePort(), scratchFolder('ftp')];
	const args = [
		'test/support/servers/ftp_server.py',
		port,
		root,
		PASSWORD,
		tls,
		certificate().path,
		rights,
		connections,
	];
	const server = await startProcess(program('python3'), args.map(String), (log) =>
		log.includes('ready'),
	);
	return {
		port,
		root,
		pid: server.child.pid,
		credential: { host: '127.0.0.1', port, username: 'user', password: PASSWORD, tls },
		stop: () => server.stop(),
	};
}
