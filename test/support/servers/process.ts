import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const isRoot = process.getuid?.() === 0;
export const plainUser = isRoot ? 'nobody' : userInfo().username;

/** PostgreSQL refuses root, and OpenSSH wants system accounts then. A user namespace hides it from them. */
export function asPlainUser(command: string, ...args: string[]): [string, string[]] {
	return isRoot
		? ['unshare', ['--map-user=65534', '--map-group=65534', command, ...args]]
		: [command, args];
}

export async function freePort(): Promise<number> {
	const server = createServer().listen(0, '127.0.0.1');
	await once(server, 'listening');
	const { port } = server.address() as AddressInfo;
	await new Promise((closed) => server.close(closed));
	return port;
}

export async function until<T>(
	check: () => T | Promise<T>,
	what = 'the condition',
	timeoutMs = 15_000,
): Promise<NonNullable<T>> {
	for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
		const result = await check();
		if (result) return result;
	}
	throw new Error(`Gave up waiting for ${what}`);
}

export function isListening(port: number): Promise<boolean> {
	return new Promise((resolve) => {
		const socket = connect(port, '127.0.0.1', () => (socket.destroy(), resolve(true)));
		socket.on('error', () => resolve(false));
	});
}

export function answersOk(url: string): Promise<boolean> {
	return fetch(url).then(
		({ ok }) => ok,
		() => false,
	);
}

/** Starts a server and waits until it is ready. It ends with this process at the latest. */
export async function startProcess(
	command: string,
	args: string[],
	isReady: (log: string) => boolean | Promise<boolean>,
	options: SpawnOptions = {},
) {
	const child = spawn(command, args, {
		stdio: ['ignore', 'pipe', 'pipe'],
		...options,
		env: { ...process.env, ...options.env },
	});
	let log = '';
	for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => (log += chunk));
	const exited = once(child, 'exit');
	const kill = () => child.kill('SIGKILL');
	process.on('exit', kill);
	const isAlive = () => child.exitCode === null && child.signalCode === null;
	const stop = async (signal: NodeJS.Signals = 'SIGKILL') => {
		process.off('exit', kill);
		child.kill(signal);
		await exited;
	};
	try {
		await until(() => !isAlive() || isReady(log), command, 180_000);
		if (!isAlive()) throw new Error(`${command} ended`);
	} catch (error) {
		await stop();
		throw new Error(`${(error as Error).message}:\n${log.slice(-3000)}`);
	}
	return { child, isAlive, stop, log: () => log };
}
