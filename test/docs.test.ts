import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../lib/limits';
import { credentialTypes, nodeTypes } from './support/engine';

const PAGES = {
	readFileFromLink: 'read-file-from-link',
	importFiles: 'import-files',
	transferFile: 'transfer-file',
};
const page = (name: string) => readFileSync(`docs/${name}.md`, 'utf8');

/** Each as `label = stored name`. */
function documented(name: string): string[] {
	const rows = [...page(name).matchAll(/^\| ([A-Z][^|`]*?) +\| `([\w.]+)` +\|/gm)];
	return rows.flatMap(([, labels, stored]) =>
		labels.split(', ').map((label) => `${label} = ${stored}`),
	);
}

function declared(properties: any[], prefix = ''): string[] {
	return properties.flatMap(({ displayName, name, type, options }) => {
		if (type === 'collection') return declared(options, `${name}.`);
		if (['hidden', 'notice', 'credentials'].includes(type)) return [];
		return [
			`${displayName} = ${prefix}${name}`,
			...(name === 'files' ? declared(options[0].values, 'files.file.') : []),
		];
	});
}

const settingsOf = (type: string) => declared(nodeTypes[type].description.properties);
const missingFrom = (all: string[], wanted: string[]) =>
	wanted.filter((setting) => !all.includes(setting));

test.each(Object.entries(PAGES))('the settings of %s are the documented ones', (type, name) => {
	expect(
		missingFrom([...documented(name), ...documented('links-and-stores')], settingsOf(type)),
	).toEqual([]);
	expect(missingFrom(settingsOf(type), documented(name))).toEqual([]);
	expect(
		missingFrom(Object.keys(PAGES).flatMap(settingsOf), documented('links-and-stores')),
	).toEqual([]);
});

test("the credentials' fields are the documented ones", () => {
	expect(new Set(documented('credentials'))).toEqual(
		new Set(Object.values(credentialTypes).flatMap(({ properties }) => declared(properties))),
	);
});

test('every limit is stated', () => {
	for (const limit of Object.values(LIMITS))
		expect(page('promises')).toContain(`| ${limit.toLocaleString('en-US')} `);
});

test('every link between the pages leads somewhere', () => {
	const files = [
		'README.md',
		...readdirSync('docs')
			.filter((name) => name.endsWith('.md'))
			.map((name) => `docs/${name}`),
	];
	const targets = files.flatMap((file) =>
		[...readFileSync(file, 'utf8').matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, target]) =>
			join(dirname(file), target),
		),
	);
	expect(targets.length).toBeGreaterThan(20);
	expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
