import { randomUUID } from 'node:crypto';
import { PACKAGE } from './install';

export interface NodeSpec {
	name: string;
	type: string;
	typeVersion: number;
	parameters: object;
	[setting: string]: unknown;
}

export function ours(type: string, parameters: object, rest: object = {}): NodeSpec {
	return { name: 'Node', type: `${PACKAGE}.${type}`, typeVersion: 1, parameters, ...rest };
}

export function builtIn(
	type: string,
	typeVersion: number,
	parameters: object = {},
	rest: object = {},
): NodeSpec {
	return { name: type, type: `n8n-nodes-base.${type}`, typeVersion, parameters, ...rest };
}

export const UNSAVED = { saveDataSuccessExecution: 'none' };

export function chain(nodes: NodeSpec[], settings: object = {}) {
	return {
		name: `Test ${randomUUID()}`,
		nodes: nodes.map((node, i) => ({ id: randomUUID(), position: [240 * i, 0], ...node })),
		connections: Object.fromEntries(
			nodes
				.slice(1)
				.map(({ name }, i) => [
					nodes[i].name,
					{ main: [[{ node: name, type: 'main', index: 0 }]] },
				]),
		) as Record<string, object>,
		settings: { executionOrder: 'v1', ...settings },
	};
}

/** A webhook and a Split Out, which turn a posted `{ items }` into input items. */
export function webhookStart(path: string, responseMode = 'lastNode'): NodeSpec[] {
	return [
		builtIn(
			'webhook',
			2,
			{ path, httpMethod: 'POST', responseMode, options: {} },
			{ webhookId: path },
		),
		builtIn('splitOut', 1, { fieldToSplitOut: 'body.items', options: {} }, { name: 'Items' }),
	];
}

export const batchTrigger = builtIn('executeWorkflowTrigger', 1.1, { inputSource: 'passthrough' });

export function batchesTo(id: string, batchSize = 5000) {
	return { output: 'subWorkflow', workflowId: { __rl: true, mode: 'id', value: id }, batchSize };
}

export const download = (url: string, responseFormat = 'file') =>
	builtIn('httpRequest', 4.2, { url, options: { response: { response: { responseFormat } } } });
export const extract = (operation: string, options = {}, binaryPropertyName = 'data') =>
	builtIn('extractFromFile', 1, { operation, binaryPropertyName, options });
