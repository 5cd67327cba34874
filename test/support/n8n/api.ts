import { randomUUID } from 'node:crypto';
import { parse } from 'flatted';
import { request } from 'undici';
import { until } from '../servers/process';
import { chain, webhookStart, type NodeSpec } from './workflows';

export const OWNER = {
	email: 'owner@example.com',
	firstName: 'Local',
	lastName: 'Owner',
	password: 'FileLinks-1',
};

/** Drives n8n through the REST API that its editor uses. */
export async function connectApi(origin: string) {
	let cookie = '';
	async function send(method: string, path: string, body?: object) {
		const headers = { 'content-type': 'application/json', cookie };
		const response = await request(origin + path, {
			method,
			headers,
			body: body && JSON.stringify(body),
			headersTimeout: 0,
			reset: true,
		});
		cookie = String(response.headers['set-cookie'] ?? cookie).split(';')[0];
		return { status: response.statusCode, text: await response.body.text() };
	}
	async function rest(method: string, path: string, body?: object) {
		const { status, text } = await send(method, `/rest/${path}`, body);
		if (status >= 300) throw new Error(`${method} ${path}: ${status} ${text}`);
		return JSON.parse(text).data;
	}
	await rest('POST', 'owner/setup', OWNER).catch(() =>
		rest('POST', 'login', { emailOrLdapLoginId: OWNER.email, password: OWNER.password }),
	);

	async function publish(workflow: object): Promise<string> {
		const { id, versionId } = await rest('POST', 'workflows', workflow);
		await rest('POST', `workflows/${id}/activate`, { versionId });
		return id;
	}

	/** A saved run, once it has ended. */
	async function execution(id: string) {
		const saved = await until(
			async () => {
				const found = await rest('GET', `executions/${id}`);
				return ['new', 'running'].includes(found.status) ? undefined : found;
			},
			`execution ${id}`,
			180_000,
		);
		const { runData, error } = parse(saved.data).resultData;
		const of = (node = 'Node') => {
			const task = runData[node]?.[0];
			const [output = [], errorOutput = []] = task?.data?.main ?? [];
			return {
				task,
				output,
				errorOutput,
				rows: output.map(({ json }) => json),
				hints: (task?.hints ?? []).map(({ message }) => message),
			};
		};
		return { status: saved.status, error, of, ...of() };
	}

	const executionIds = async (workflowId: string): Promise<string[]> =>
		(
			await rest(
				'GET',
				`executions?limit=100&filter=${encodeURIComponent(JSON.stringify({ workflowId }))}`,
			)
		).results.map(({ id }) => id);

	/** A webhook is registered a moment after its workflow is published. */
	const post = (path: string, items: object[]) =>
		until(
			() =>
				send('POST', `/webhook/${path}`, { items }).then((answer) =>
					answer.status === 404 ? undefined : answer,
				),
			'the webhook',
		);

	/** Publishes the nodes behind a webhook. */
	async function deploy(nodes: NodeSpec[], settings: object = {}, responseMode?: string) {
		const path = randomUUID();
		const id = await publish(chain([...webhookStart(path, responseMode), ...nodes], settings));
		const call = (items: object[] = [{ n: 1 }]) => post(path, items);
		const lastRun = async () =>
			await execution(await until(async () => (await executionIds(id))[0], 'a saved run'));
		return { id, call, lastRun };
	}

	return {
		rest,
		publish,
		post,
		deploy,
		execution,
		executionIds,
		cookie: () => cookie,
		/** Gives the entry for a node's `credentials`. */
		async credential(type: string, data: object) {
			const { id, name } = await rest('POST', 'credentials', {
				name: `${type} ${randomUUID().slice(0, 8)}`,
				type,
				data,
			});
			return { [type]: { id, name } };
		},
		async run(nodes: NodeSpec[], items?: object[]) {
			const workflow = await deploy(nodes);
			await workflow.call(items);
			return await workflow.lastRun();
		},
		/** The editor's "Execute workflow" from a trigger, or its "Execute step" on a node. */
		async runInEditor(id: string, start: { trigger: string } | { step: string }) {
			const body =
				'step' in start
					? { destinationNode: { nodeName: start.step, mode: 'inclusive' } }
					: { triggerToStartFrom: { name: start.trigger } };
			return await execution((await rest('POST', `workflows/${id}/run`, body)).executionId);
		},
	};
}
