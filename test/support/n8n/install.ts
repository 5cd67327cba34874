import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../programs';
import { scratchFolder } from '../scratch';

const VERSION = '2.41.1';
export const PACKAGE = 'n8n-nodes-file-links';

export function npm(cwd: string, ...args: string[]): void {
	// `npm run` passes its own settings down, and they would apply to this other project.
	const env = Object.fromEntries(
		Object.entries(process.env).filter(
			([name]) =>
				!/^npm_(config_(local_prefix|allow_scripts|loglevel)|package_|lifecycle_)/.test(name),
		),
	);
	execFileSync('npm', args, { cwd, env, stdio: ['ignore', 2, 2] });
}

/** The path of n8n's command, installed on first use. */
export function installN8n(): string {
	const folder = join(cacheFolder, `n8n-${VERSION}`);
	const done = join(folder, 'installed');
	if (!existsSync(done)) {
		mkdirSync(folder, { recursive: true });
		writeFileSync(
			join(folder, 'package.json'),
			JSON.stringify({ private: true, allowScripts: { sqlite3: true } }),
		);
		console.error(
			`Installing n8n ${VERSION} into ${folder}, once: about 3 GB and 5 minutes.\nStep 1 of 2: downloading`,
		);
		npm(folder, 'install', '--ignore-scripts', '--loglevel=http', `n8n@${VERSION}`);
		console.error('Step 2 of 2: building SQLite');
		npm(folder, 'rebuild', 'sqlite3', '--foreground-scripts');
		writeFileSync(done, '');
	}
	return join(folder, 'node_modules', 'n8n', 'bin', 'n8n');
}

/** The tarball that would be published, from the current build. */
export function pack(): string {
	const folder = scratchFolder('pack');
	npm(process.cwd(), 'pack', '--ignore-scripts', '--loglevel=error', '--pack-destination', folder);
	return join(folder, `${PACKAGE}-${JSON.parse(readFileSync('package.json', 'utf8')).version}.tgz`);
}

/** Unpacks the tarball and installs its dependencies by the steps of n8n's own installer. */
export function installPackage(): string {
	if (process.env.FILE_LINKS_INSTALLED) return process.env.FILE_LINKS_INSTALLED;
	const folder = scratchFolder('installed');
	execFileSync('tar', ['-xzf', pack(), '-C', folder, '--strip-components=1']);
	const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
	for (const field of ['devDependencies', 'peerDependencies', 'optionalDependencies'])
		delete manifest[field];
	writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
	npm(
		folder,
		'install',
		'--bin-links=false',
		'--install-strategy=shallow',
		'--ignore-scripts',
		'--package-lock=false',
		'--loglevel=error',
	);
	return (process.env.FILE_LINKS_INSTALLED = folder);
}
