import { execFileSync } from 'node:child_process';
import {
	existsSync,
	mkdirSync,
	mkdtempSync,
	readdirSync,
	realpathSync,
	renameSync,
	rmSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const cacheFolder = join(
	process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
	'n8n-nodes-file-links',
);

interface Origin {
	/** From conda-forge. */
	packages: string[];
	/** From Debian, for what conda-forge lacks. */
	debian?: string[];
	/** Arguments that succeed only for a copy that will do. */
	probe?: string[];
}

const PROGRAMS = {
	minio: { packages: ['minio-server'] },
	sshd: { packages: ['openssh'] },
	python3: {
		packages: ['pyftpdlib', 'pyopenssl', 'python=3.11'],
		probe: ['-c', 'from pyftpdlib.handlers import TLS_FTPHandler'],
	},
	rclone: { packages: ['rclone'] },
	weed: { packages: ['seaweedfs'] },
	'redis-server': { packages: ['redis-server'] },
	initdb: { packages: ['postgresql'] },
	proftpd: { packages: [], debian: ['proftpd-core', 'proftpd-mod-crypto'] },
	vsftpd: { packages: [], debian: ['vsftpd'] },
	chromium: { packages: [] },
} satisfies Record<string, Origin>;

export type Program = keyof typeof PROGRAMS;

function onPath(name: string, probe?: string[]): string | undefined {
	const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
	return candidates.filter(existsSync).find((path) => {
		try {
			if (probe) execFileSync(path, probe, { stdio: 'ignore' });
			return true;
		} catch {
			return false;
		}
	});
}

/**
 * Unpacks packages and the libraries that they lack into the cache. Installing them would start
 * system services, and Debian allows only one FTP server at a time.
 */
function unpackFromDebian(prefix: string, packages: string[]) {
	if (!onPath('apt-get')) throw new Error(`${packages[0]} comes from Debian, and needs apt-get`);
	console.error(`Unpacking ${packages.join(' and ')} from Debian into ${prefix}`);
	mkdirSync(dirname(prefix), { recursive: true });
	const cwd = mkdtempSync(`${prefix}-`);
	const run = (command: string, ...args: string[]) =>
		execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
	try {
		const plan = run('apt-get', 'install', '--simulate', '--no-install-recommends', ...packages);
		run('apt-get', 'download', ...packages, ...(plan.match(/(?<=^Inst )lib\S+/gm) ?? []));
		for (const file of readdirSync(cwd)) run('dpkg-deb', '--extract', file, 'files');
		renameSync(join(cwd, 'files'), prefix);
	} finally {
		rmSync(cwd, { recursive: true });
	}
}

/** The environment in which a program from Debian finds its libraries. */
export function librariesOf(name: Program) {
	const prefix = join(program(name), '../../..');
	const folders = ['lib', 'usr/lib'].map((folder) => join(prefix, folder)).filter(existsSync);
	const inside = folders.flatMap((folder) => readdirSync(folder).map((sub) => join(folder, sub)));
	return { LD_LIBRARY_PATH: inside.join(delimiter) };
}

/** The program's path: from Debian, or else from PATH or conda-forge. Throws with the reason. */
export function program(name: Program): string {
	const { packages, debian, probe } = PROGRAMS[name] as Origin;
	if (debian) {
		const prefix = join(cacheFolder, 'programs', name);
		if (!existsSync(prefix)) unpackFromDebian(prefix, debian);
		return join(prefix, 'usr/sbin', name);
	}
	const found = onPath(name, probe);
	if (found) return found;
	if (packages.length === 0) throw new Error(`${name} is not on PATH`);
	const prefix = join(cacheFolder, 'programs', packages[0]);
	const installed = join(prefix, 'bin', name);
	if (existsSync(installed)) return installed;
	if (!onPath('micromamba'))
		throw new Error(`${name} is not on PATH, nor is micromamba to install it`);
	console.error(`Installing ${packages.join(' and ')} from conda-forge into ${prefix}`);
	execFileSync(
		'micromamba',
		['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages],
		{ stdio: ['ignore', 2, 2] },
	);
	return installed;
}

/** A program that comes with another. */
export function programBeside(name: Program, sibling: string): string {
	const beside = join(dirname(realpathSync(program(name))), sibling);
	return existsSync(beside) ? beside : sibling;
}

/** For `describe.skipIf`: says why, and fails instead under CI. */
export function lacks(...names: Program[]): boolean {
	try {
		names.forEach(program);
		return false;
	} catch (error) {
		if (process.env.CI === 'true') throw error;
		console.warn(`Skipping a suite: ${(error as Error).message}`);
		return true;
	}
}
