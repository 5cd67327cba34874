// Workflows and credentials as they are stored: the examples, and what version 0.1.0 saved.
import { readFileSync, readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { credentialTypes, load, nodeTypes } from './support/engine';
import { runs } from './support/seeded';

const { NodeHelpers } = load('n8n-workflow');
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const filesIn = (folder: string) =>
	readdirSync(folder).flatMap((name) => (name.endsWith('.json') ? `${folder}/${name}` : []));

/** The settings of each node and credential type in 0.1.0, without their texts. */
const EARLIER: Record<string, any[]> = readJson('test/fixtures/0.1.0/settings.json');
const propertiesOf = (type: string) =>
	(nodeTypes[type]?.description ?? credentialTypes[type]).properties;

/** On opening, n8n drops what is unknown or hidden, and fills in the defaults. */
const opened = (properties: object[], values: object) =>
	NodeHelpers.getNodeParameters(properties, values, true, false, { typeVersion: 1 }, null);
const saved = (properties: object[], values: object) =>
	NodeHelpers.getNodeParameters(properties, values, false, false, { typeVersion: 1 }, null);

const ourNodes = (file: string) =>
	readJson(file).nodes.flatMap(({ type, parameters }) => {
		const [packageName, name] = type.split('.');
		return packageName === 'n8n-nodes-file-links' ? { name, parameters } : [];
	});

test.each([...filesIn('examples'), ...filesIn('test/fixtures/0.1.0/examples')])(
	'%s opens whole',
	(file) => {
		for (const { name, parameters } of ourNodes(file))
			expect(opened(propertiesOf(name), parameters)).toMatchObject(parameters);
	},
);

function labelsOf(properties: any[]): string[] {
	return properties.flatMap(({ displayName, options = [], values = [] }) => [
		displayName,
		...labelsOf([...options, ...values]),
	]);
}

test.each(filesIn('examples'))('the note of %s names real nodes and settings', (file) => {
	const { nodes, pinData } = readJson(file);
	const { content } = nodes.find(({ type }) => type.endsWith('.stickyNote')).parameters;
	const types = [...ourNodes(file).map(({ name }) => name), ...Object.keys(credentialTypes)];
	const named = (pattern: RegExp) => [...content.matchAll(pattern)].map(([, name]) => name);
	expect(content).toContain('What to fill in');
	expect(nodes.map(({ name }) => name)).toEqual(expect.arrayContaining(named(/\*\*(.+?)\*\*/g)));
	expect(labelsOf(types.flatMap(propertiesOf))).toEqual(
		expect.arrayContaining(named(/(?<!\w)'([A-Z].*?)'/g)),
	);
	// Without it, every second "Execute step" fails in a workflow that came through n8n's API.
	expect(pinData).toEqual({});
});

/** One line for each setting with its default, and one for each of its choices. */
function storedForms(properties: any[], prefix = ''): string[] {
	return properties.flatMap(({ name, type, default: value, options = [] }) => [
		`${prefix}${name} = ${JSON.stringify(value)}`,
		...options.flatMap((option) => {
			if (type === 'collection') return storedForms([option], `${prefix}${name}.`);
			if (option.values) return storedForms(option.values, `${prefix}${name}.${option.name}.`);
			return `${prefix}${name} offers ${JSON.stringify(option.value)}`;
		}),
	]);
}

function anyValue({ type, options = [], typeOptions }): fc.Arbitrary<unknown> {
	const listIfMany = (one) => (typeOptions ? fc.array(one, { minLength: 1, maxLength: 2 }) : one);
	const choices = options.map(({ value }) => value);
	if (type === 'options') return fc.constantFrom(...choices);
	if (type === 'multiOptions') return fc.subarray(choices);
	if (type === 'boolean') return fc.boolean();
	if (type === 'number') return fc.nat(9);
	if (type === 'collection') return anyValues(options);
	if (type === 'fixedCollection')
		return fc.record({ [options[0].name]: listIfMany(anyValues(options[0].values)) });
	return listIfMany(fc.constantFrom('text', '={{ $json.field }}'));
}

const isTypedIn = ({ type }) => !['hidden', 'credentials'].includes(type);

function anyValues(properties: any[]) {
	const fields = properties.filter(isTypedIn).map((each) => [each.name, anyValue(each)]);
	return fc.record(Object.fromEntries(fields), { requiredKeys: [], noNullPrototype: true });
}

describe.each(Object.entries(EARLIER))('%s of version 0.1.0', (type, earlier) => {
	test('keeps its stored names, defaults and choices', () => {
		const now = storedForms(propertiesOf(type));
		const wanted = storedForms(earlier.filter(isTypedIn)).map((form) =>
			// The one change of a default. An empty Source Path always failed.
			form === 'sourcePath = ""' ? 'sourcePath = "={{ $json.path }}"' : form,
		);
		expect(wanted.filter((form) => !now.includes(form))).toEqual([]);
	});

	test('opens with every value that it could save', async () => {
		const opensWhole = (typed: object) => {
			const stored = saved(earlier, opened(earlier, typed));
			// A POST cannot ask whether the file exists, so these two always failed, and are hidden now.
			fc.pre(stored.uploadMethod !== 'POST' || !(stored.skipIfExists || stored.ifExists));
			expect(opened(propertiesOf(type), stored)).toMatchObject(stored);
		};
		await fc.assert(fc.property(anyValues(earlier), opensWhole), runs(100));
	});
});
