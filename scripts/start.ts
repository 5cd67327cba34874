// Opens a whole n8n with the package and the examples. Its data is kept for the next start.
import { mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { OWNER } from '../test/support/n8n/api';
import { example, serveSampleApi } from '../test/support/n8n/examples';
import { startN8n } from '../test/support/n8n/instance';
import { cacheFolder } from '../test/support/programs';

async function main(): Promise<void> {
	const port = Number(process.env.N8N_PORT ?? 5678);
	const [home, files] = ['home', 'files'].map((name) => join(cacheFolder, 'playground', name));
	mkdirSync(files, { recursive: true });
	const api = await serveSampleApi(port + 10);
	const n8n = await startN8n({ home, port, env: { N8N_RESTRICT_FILE_ACCESS_TO: files } });

	const known = (await n8n.rest('GET', 'workflows')).map(({ name }: { name: string }) => name);
	for (const file of readdirSync('examples').filter((name) => name.endsWith('.json'))) {
		const workflow = example(basename(file, '.json'), {
			'https://api.example.com': api.origin,
			'~/.n8n-files': files,
		});
		if (!known.includes(workflow.name)) await n8n.rest('POST', 'workflows', workflow);
	}

	console.log(
		`n8n is open at ${n8n.origin}. Sign in as ${OWNER.email} with ${OWNER.password}. Ctrl+C stops it.`,
	);
	n8n.child.stdout?.pipe(process.stdout);
	n8n.child.on('exit', () => process.exit());
	for (const signal of ['SIGINT', 'SIGTERM'] as const)
		process.on(signal, () => n8n.stop('SIGTERM'));
}

main().catch((error: Error) => {
	console.error(error.message);
	process.exit(1);
});
