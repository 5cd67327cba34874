import { execFileSync } from 'node:child_process';
import { program, programBeside } from '../programs';
import { scratchFolder } from '../scratch';
import { freePort, startProcess } from './process';

export async function startRedis() {
	const port = await freePort();
	const password = 'CANARY-redis-password';
	const args = [
		'--bind',
		'127.0.0.1',
		'--port',
		String(port),
		'--save',
		'',
		'--requirepass',
		password,
		'--dir',
		scratchFolder('redis'),
	];
	const server = await startProcess(program('redis-server'), args, (log) =>
		log.includes('Ready to accept'),
	);
	return {
		port,
		credential: { host: '127.0.0.1', port, password, database: 0, tls: false },
		stop: () => server.stop(),
	};
}

export async function startPostgres() {
	const [port, folder] = [await freePort(), scratchFolder('postgres')];
	// PostgreSQL refuses to run as root, which a user namespace hides from it.
	const asUser = process.getuid?.() === 0 ? ['unshare', '--map-user=1000', '--map-group=1000'] : [];
	const command = (name: string, ...args: string[]) => [
		...asUser,
		programBeside('initdb', name),
		...args,
	];
	const [initdb, ...initArgs] = command(
		'initdb',
		'-D',
		folder,
		'-U',
		'postgres',
		'-A',
		'trust',
		'-E',
		'UTF8',
		'--no-sync',
	);
	execFileSync(initdb, initArgs, { stdio: 'pipe' });
	const [postgres, ...args] = command(
		'postgres',
		'-D',
		folder,
		'-p',
		String(port),
		'-h',
		'127.0.0.1',
		'-k',
		'',
		'-F',
	);
	const server = await startProcess(postgres, args, (log) => log.includes('ready to accept'));
	const psql = ['-h', '127.0.0.1', '-p', String(port), '-U', 'postgres', '-Atc'];
	return {
		port,
		credential: {
			host: '127.0.0.1',
			port,
			database: 'postgres',
			user: 'postgres',
			password: 'unused',
		},
		query: (sql: string) =>
			execFileSync(programBeside('initdb', 'psql'), [...psql, sql], { encoding: 'utf8' }).trim(),
		stop: () => server.stop('SIGQUIT'),
	};
}
