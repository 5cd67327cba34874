// The floor for JSON lines: a download and one JSON.parse per line, with no checks at all.
const { get } = require('node:http');

exports.BareLines = class {
	description = {
		displayName: 'Bare Lines',
		name: 'bareLines',
		group: [],
		version: 1,
		description: '',
		defaults: {},
		inputs: ['main'],
		outputs: ['main'],
		properties: [{ displayName: 'Link', name: 'link', type: 'string', default: '' }],
	};

	async execute() {
		const response = await new Promise((resolve) => get(this.getNodeParameter('link', 0), resolve));
		const [items, pairedItem] = [[], { item: 0 }];
		let rest = '';
		for await (const text of response.setEncoding('utf8')) {
			const lines = (rest + text).split('\n');
			rest = lines.pop();
			for (const line of lines) items.push({ json: JSON.parse(line), pairedItem });
		}
		return [items];
	}
};
