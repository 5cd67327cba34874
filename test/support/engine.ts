// Runs the built nodes on n8n-core's own engine, with no server.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { scratchFolder } from './scratch';

const home = scratchFolder('engine');
/** The only folder that n8n's file access settings allow. */
export const allowedFolder = scratchFolder('files');
export const binaryFolder = join(home, '.n8n', 'storage');
Object.assign(process.env, {
	N8N_USER_FOLDER: home,
	N8N_RESTRICT_FILE_ACCESS_TO: allowedFolder,
	N8N_LOG_LEVEL: 'silent',
});

// One `require` for all, so that the nodes and the engine share one n8n-workflow, as in n8n.
export const load = createRequire(join(process.cwd(), 'package.json'));
const { BinaryDataService, ExecutionLifecycleHooks, PollContext, WorkflowExecute } =
	load('n8n-core');
const { Expression, NodeHelpers, Workflow, createRunExecutionData } = load('n8n-workflow');
export const { Container } = load('@n8n/di');
// This evaluator needs no native code. The suites in a whole n8n use the isolated one.
Expression.registerLegacyEvaluator(load('@n8n/tournament').Tournament);

const classes = Object.values<any>(load(process.env.FILE_LINKS_PACKAGE ?? './index.js')).map(
	(Class) => new Class(),
);
export const nodeTypes = Object.fromEntries(
	classes.filter((type) => type.description).map((node) => [node.description.name, node]),
);
export const credentialTypes = Object.fromEntries(
	classes.filter((type) => type.properties).map((type) => [type.name, type]),
);

const binaryData = Container.get(BinaryDataService);
const isReady = binaryData.init();

export interface RunOptions {
	/** The JSON of each input item. */
	input?: object[];
	/** Whole input items, for binary data. */
	items?: object[];
	credentials?: Record<string, any>;
	onError?: 'stopWorkflow' | 'continueRegularOutput' | 'continueErrorOutput';
	/** "Execute step" on the node of this name: 'Node' or 'Next'. */
	step?: string;
	signal?: AbortSignal;
	workflowId?: string;
	timezone?: string;
	/** 'Retry On Fail', with this many tries. */
	maxTries?: number;
	subWorkflow?(items: any[], options: any): unknown;
}

function withDefaults(type: string, data: object): object {
	const { properties, extends: [parent] = [] } = credentialTypes[type];
	const own = NodeHelpers.getNodeParameters(properties, data, true, false, null, null);
	return { ...(credentialTypes[parent] ? withDefaults(parent, data) : data), ...own };
}

const referencesTo = (credentials: object) =>
	Object.fromEntries(Object.keys(credentials).map((name) => [name, { id: name, name }]));

const credentialsHelperFor = (credentials: Record<string, any>) => ({
	getDecrypted: async (_data, _reference, name) => withDefaults(name, credentials[name]),
	isCredentialUsableByNode: () => true,
	runPreAuthentication: async () => undefined,
	updateCredentialsOauthTokenData: async (_reference, name, data) =>
		Object.assign(credentials[name], data),
});

let executions = 0;

/** Runs Start → Node → Next, and gives what the node did. */
export async function runNode(type: string, parameters: object, options: RunOptions = {}) {
	await isReady;
	const { credentials = {}, onError, step } = options;
	const items = options.items ?? (options.input ?? [{}]).map((json) => ({ json }));
	const plain = {
		description: { name: 'plain', version: 1, properties: [], inputs: ['main'], outputs: ['main'] },
	};
	const types = {
		...nodeTypes,
		plain: {
			...plain,
			execute: async function (this: any) {
				return [this.getInputData()];
			},
		},
	};
	const node = (name: string, rest = {}) => ({
		id: name,
		name,
		type: 'plain',
		typeVersion: 1,
		position: [0, 0],
		parameters: {},
		...rest,
	});
	const to = (name: string) => ({ main: [[{ node: name, type: 'main', index: 0 }]] });
	const { maxTries } = options;
	const retry = maxTries && { retryOnFail: true, maxTries, waitBetweenTries: 1 };
	const definition = {
		id: options.workflowId ?? 'workflow',
		active: false,
		nodes: [
			node('Start'),
			node('Node', { type, parameters, onError, credentials: referencesTo(credentials), ...retry }),
			node('Next'),
		],
		connections: { Start: to('Node'), Node: to('Next') },
		settings: {
			executionOrder: 'v1',
			timezone: options.timezone ?? 'UTC',
			saveDataSuccessExecution: 'none',
		},
	};
	const workflow = new Workflow({
		...definition,
		nodeTypes: { getByName: (name) => types[name], getByNameAndVersion: (name) => types[name] },
	});

	const mode = step ? 'manual' : 'trigger';
	const executionId = String(++executions);
	const additionalData = {
		executionId,
		currentNodeExecutionIndex: 0,
		hooks: new ExecutionLifecycleHooks(mode, executionId, definition),
		webhookWaitingBaseUrl: 'http://127.0.0.1/waiting',
		formWaitingBaseUrl: 'http://127.0.0.1/form',
		credentialsHelper: credentialsHelperFor(credentials),
		executeWorkflow: async (_info, _data, call) => ({
			data: [[]],
			...((await options.subWorkflow?.(call.inputData, call)) as object),
		}),
	};
	const runData = createRunExecutionData({
		startData: { destinationNode: step && { nodeName: step, mode: 'inclusive' } },
		executionData: {
			nodeExecutionStack: [
				{ node: workflow.getNode('Start'), data: { main: [items] }, source: null },
			],
		},
	});
	const running = new WorkflowExecute(additionalData, mode, runData).processRunExecutionData(
		workflow,
	);
	options.signal?.addEventListener('abort', () => running.cancel());
	const { resultData } = (await running).data;

	const task = resultData.runData.Node?.[0];
	const [output = [], ...others] = task?.data?.main ?? [];
	const errorOutput = (onError === 'continueErrorOutput' && others.pop()) || [];
	return {
		leftOut: (others[0] ?? []).map(({ json }) => json) as any[],
		output: output as any[],
		errorOutput: errorOutput as any[],
		rows: output.map(({ json }) => json) as any[],
		hints: (task?.hints ?? []).map(({ message }) => message) as string[],
		error: (task?.error ?? resultData.error) as
			{ message: string; description?: string; context?: any } | undefined,
		/** All that n8n would store about the node's run. */
		get stored(): string {
			return JSON.stringify([task, resultData.error]);
		},
	};
}

export function contentOf(binary: object): Promise<Buffer> {
	return binaryData.getAsBuffer(binary);
}

/** A File Trigger whose polls share their static data, as those of a published workflow do. */
export function trigger(parameters: object, credentials = {}, staticData = {}) {
	const type = nodeTypes.fileTrigger;
	const node = { id: 'Node', name: 'Node', type: 'fileTrigger', typeVersion: 1, position: [0, 0] };
	const workflow = new Workflow({
		id: 'workflow',
		active: true,
		nodes: [{ ...node, parameters, credentials: referencesTo(credentials) }],
		connections: {},
		nodeTypes: { getByName: () => type, getByNameAndVersion: () => type },
		staticData,
	});
	const additionalData = { credentialsHelper: credentialsHelperFor(credentials) };
	async function poll(mode = 'trigger'): Promise<any[]> {
		const context = new PollContext(
			workflow,
			workflow.getNode('Node'),
			additionalData,
			mode,
			'init',
		);
		await workflow.expression.acquireIsolate();
		const output = await type.poll
			.call(context)
			.finally(() => workflow.expression.releaseIsolate());
		return output?.[0].map(({ json }) => json) ?? [];
	}
	return {
		poll,
		names: async () => (await poll()).map(({ name }) => name),
		saved: () => JSON.parse(JSON.stringify(workflow.staticData)),
	};
}
