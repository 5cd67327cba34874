import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE, npm, pack } from '../support/n8n/install';
import { scratchFolder } from '../support/scratch';

/** n8n lends its n8n-workflow through NODE_PATH. Here nothing else comes with it. */
const lent = scratchFolder('lent');
const [ownCopy] = /.*n8n-workflow(?=\/dist)/.exec(
	createRequire(resolve('package.json')).resolve('n8n-workflow'),
)!;
symlinkSync(ownCopy, join(lent, 'n8n-workflow'));

function node(folder: string, ...args: string[]): string {
	return execFileSync(process.execPath, args, {
		encoding: 'utf8',
		env: { ...process.env, NODE_PATH: lent, FILE_LINKS_PACKAGE: folder },
	});
}

/** Reads a file, and prints the rows and the helper's command line. */
const MAIN_JOB = `
	const { runNode } = require('./test/support/engine');
	const { helperIds } = require('./test/support/helper');
	const items = [{ json: {}, binary: { data: { data: btoa('a,b\\n1,2'), fileName: 'f.csv' } } }];
	runNode('readFileFromLink', { source: 'binary' }, { items }).then(({ rows }) => {
		const ps = ['-ww', '-o', 'args=', '-p', helperIds().join()];
		const helper = String(require('node:child_process').execFileSync('ps', ps));
		console.log(JSON.stringify({ rows, helper }));
	});
`;

function install(...args: string[]): string {
	const project = scratchFolder('user');
	writeFileSync(join(project, 'package.json'), '{}');
	npm(project, 'install', '--loglevel=error', ...args);
	return join(project, 'node_modules', PACKAGE);
}

test.each([
	['the tarball, with scripts ignored', () => install('--ignore-scripts', pack())],
	['a git URL', () => install(`git+file://${process.cwd()}`)],
])('installed from %s, it runs its main job in the helper', (_name, installIt) => {
	const folder = installIt();
	expect(node(folder, '--import', 'tsx', 'scripts/demo.ts')).toContain(
		'14 rows read from orders.csv.gz',
	);
	const job = JSON.parse(node(folder, '--import', 'tsx', '-e', MAIN_JOB));
	expect(job.rows).toEqual([{ a: '1', b: '2' }]);
	expect(job.helper).toContain(join(folder, 'dist/lib/helper/main.js'));

	const files = (readdirSync(folder, { recursive: true }) as string[]).filter(
		(path) => !path.startsWith('node_modules'),
	);
	expect(files.filter((path) => /^(test|bench|scripts)|\.test\.|\.ts$/.test(path))).toEqual([]);
	expect(readdirSync(join(folder, '..'))).not.toContain('n8n-workflow');

	const scripts = files
		.filter((path) => /^dist.*\.js$/.test(path))
		.map((path) => join(folder, path));
	const loaded = scripts.flatMap((path) =>
		[
			...readFileSync(path, 'utf8').matchAll(
				/(?:require|import)\(['"](?!node:)((?:@[\w.-]+\/)?\w[\w.-]*)/g,
			),
		].map((match) => match[1]),
	);
	const { dependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
	expect([...new Set(loaded)].sort()).toEqual(
		[...Object.keys(dependencies), 'n8n-workflow'].sort(),
	);
	expect(
		Object.values(dependencies).filter((version) => !/^\d+\.\d+\.\d+$/.test(String(version))),
	).toEqual([]);
	// The helper's two entry points start work when they are loaded, and have run above.
	const modules = scripts.filter((path) => !/helper\/(main|watchman)\.js$/.test(path));
	expect(node(folder, '-p', 'process.argv.slice(1).map(require).length', ...modules).trim()).toBe(
		String(modules.length),
	);

	const atStart =
		'require("n8n-workflow"); const known = new Set(Object.keys(require.cache)); require(process.argv[1]); Object.keys(require.cache).filter((path) => !known.has(path)).join("\\n")';
	expect(
		node(folder, '-p', atStart, folder)
			.trim()
			.split('\n')
			.filter((path) => !path.startsWith(folder) || path.includes('node_modules', folder.length)),
	).toEqual([]);
});

test("nothing that n8n's process can load brings undici, which sets a global dispatcher", () => {
	const { n8n } = JSON.parse(readFileSync('package.json', 'utf8'));
	const reached = new Set([...n8n.nodes, ...n8n.credentials].map((path) => resolve(path)));
	const libraries = new Set<string>();
	for (const path of reached) {
		const calls = readFileSync(path, 'utf8').matchAll(/(?:require|import)\(['"]([^'"]+)/g);
		for (const [, name] of calls) {
			if (name.startsWith('.')) reached.add(createRequire(path).resolve(name));
			else libraries.add(name);
		}
	}
	expect(libraries).toContain('@aws-sdk/credential-providers');
	expect(libraries).not.toContain('undici');
});
