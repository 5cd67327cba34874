// Runs Read File From Link on n8n's engine: npm run demo -- [link or file] [--json] [--set name=value]
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { runNode } from '../test/support/engine';
import { serve } from '../test/support/servers/http';

const ROWS_SHOWN = 20;

const { values, positionals } = parseArgs({
	allowPositionals: true,
	options: { json: { type: 'boolean' }, set: { type: 'string', multiple: true, default: [] } },
});

/** `options.rowLimit=5` becomes `{ options: { rowLimit: 5 } }`. */
function settingsOf(assignments: string[]): Record<string, unknown> {
	const options: Record<string, unknown> = {};
	const settings: Record<string, unknown> = { options };
	for (const assignment of assignments) {
		const [, isOption, name, text] = /^(options\.)?([^=]*)=?([^]*)$/.exec(assignment) as string[];
		(isOption ? options : settings)[name] = /^(true|false|\d+|\{.*\})$/.test(text)
			? JSON.parse(text)
			: text;
	}
	return settings;
}

async function main(): Promise<void> {
	const [given] = positionals;
	const isLink = /^https?:\/\//i.test(given ?? '');
	const content = isLink
		? ''
		: given
			? readFileSync(resolve(process.env.INIT_CWD ?? '', given))
			: gzipSync(readFileSync('examples/orders.csv'));
	const server = await serve((_, response) => response.end(content));
	const link = isLink
		? given
		: `${server.origin}/${encodeURIComponent(given ? basename(given) : 'orders.csv.gz')}?signature=secret`;
	const { rows, hints, error } = await runNode('readFileFromLink', {
		link,
		...settingsOf(values.set),
	});
	await server.close();

	if (error) {
		console.error(`${error.message}\n${error.description ?? ''}`);
		process.exitCode = 1;
	} else if (values.json) {
		console.log(JSON.stringify(rows, null, 1));
		console.error(hints.join('\n'));
	} else {
		console.table(rows.slice(0, ROWS_SHOWN));
		console.log(hints.join('\n'));
	}
}

main().catch((error: Error) => {
	console.error(error.message);
	process.exitCode = 1;
});
