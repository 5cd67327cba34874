import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../scratch';
import { answersOk, freePort, startProcess } from '../servers/process';
import { connectApi } from './api';
import { PACKAGE, installN8n, installPackage } from './install';

/** Keeps n8n on this machine. */
const OFFLINE = {
	N8N_LISTEN_ADDRESS: '127.0.0.1',
	N8N_WORKER_SERVER_ADDRESS: '127.0.0.1',
	N8N_DISABLED_MODULES: 'mcp-registry',
	...Object.fromEntries(
		[
			'DIAGNOSTICS',
			'VERSION_NOTIFICATIONS',
			'TEMPLATES',
			'DYNAMIC_BANNERS',
			'VERIFIED_PACKAGES',
			'LICENSE_AUTO_RENEW',
			'PERSONALIZATION',
		].map((name) => [`N8N_${name}_ENABLED`, 'false']),
	),
	N8N_SECURE_COOKIE: 'false',
};

export interface InstanceOptions {
	env?: Record<string, string>;
	heapMb?: number;
	/** Kept between runs if given. */
	home?: string;
	port?: number;
	nodeArgs?: string[];
	/** An installed copy of the package to use instead of the current build. */
	build?: string;
}

export function homeWithPackage(home = scratchFolder('n8n'), build = installPackage()): string {
	const folder = join(home, '.n8n', 'nodes', 'node_modules', PACKAGE);
	rmSync(folder, { recursive: true, force: true });
	cpSync(build, folder, { recursive: true });
	return home;
}

export async function startN8nProcess(
	command: 'start' | 'worker',
	home: string,
	options: InstanceOptions,
) {
	const port = options.port ?? (await freePort());
	const origin = `http://127.0.0.1:${port}`;
	const env = {
		...OFFLINE,
		NODE_ENV: 'production',
		N8N_LOG_LEVEL: 'info',
		NODE_PATH: '',
		NODE_OPTIONS: options.heapMb ? `--max-old-space-size=${options.heapMb}` : '',
		N8N_USER_FOLDER: home,
		N8N_PORT: String(port),
		N8N_RUNNERS_BROKER_PORT: String(await freePort()),
		...options.env,
	};
	const isReady = (log: string) =>
		command === 'worker'
			? log.includes('worker is now ready')
			: log.includes('Editor is now accessible') && answersOk(`${origin}/healthz/readiness`);
	const args = [...(options.nodeArgs ?? []), installN8n(), command];
	const server = await startProcess(process.execPath, args, isReady, {
		env,
		stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
	});
	return { ...server, origin, home };
}

/** A whole n8n with the packed package installed and an owner signed in. */
export async function startN8n(options: InstanceOptions = {}) {
	const files = options.env?.N8N_RESTRICT_FILE_ACCESS_TO ?? scratchFolder('n8n-files');
	const env = { N8N_RESTRICT_FILE_ACCESS_TO: files, ...options.env };
	const server = await startN8nProcess('start', homeWithPackage(options.home, options.build), {
		...options,
		env,
	});
	return { ...server, ...(await connectApi(server.origin)), files };
}

export type N8n = Awaited<ReturnType<typeof startN8n>>;
