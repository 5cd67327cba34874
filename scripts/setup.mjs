// Installs and builds whatever is missing or stale. Plain JavaScript, since it runs before any install.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(...args) {
	// Standard output is kept for the command that follows.
	const { status } = spawnSync('npm', args, {
		stdio: ['ignore', 2, 2],
		shell: process.platform === 'win32',
	});
	if (status !== 0) process.exit(status ?? 1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
	npm('ci', '--ignore-scripts', '--include=dev', '--loglevel=error');
}

const sources = ['credentials', 'lib', 'nodes'].flatMap((folder) =>
	readdirSync(folder, { recursive: true }).map((name) => changedAt(join(folder, name))),
);
if (
	changedAt('dist/credentials/fileLinks.svg') === 0 ||
	changedAt('dist/lib/errors.js') < Math.max(...sources)
) {
	npm('run', '--silent', 'build');
}
