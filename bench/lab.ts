import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { PACKAGE } from '../test/support/n8n/install';
import { startN8n } from '../test/support/n8n/instance';
import { UNSAVED, type NodeSpec } from '../test/support/n8n/workflows';
import { serve } from '../test/support/servers/http';

export interface Timing {
	ms: number;
	addedMb?: number;
	/** From the probe, for this package's nodes. */
	items?: number;
	longestHoldMs?: number;
	nodeMs?: number;
	subWorkflowMs?: number;
}

export type Contender = () => Promise<Timing>;

/** A whole n8n, and a server on loopback for the files that it fetches. */
export async function openLab(heapMb = 4096) {
	const n8n = await startN8n({
		heapMb,
		env: { N8N_CUSTOM_EXTENSIONS: resolve('bench/peer') },
		nodeArgs: ['--expose-gc', '--require', resolve('bench/probe.cjs')],
	});
	const ask = async (message: object) => (
		n8n.child.send(message),
		(await once(n8n.child, 'message'))[0]
	);
	await ask({ watch: join(n8n.home, '.n8n', 'nodes', 'node_modules', PACKAGE) });

	const files = new Map<
		string,
		{ size?: number; chunks(): Iterable<Buffer | string>; type: string }
	>();
	const server = await serve((request, response) => {
		const { size, chunks, type } = files.get(request.url!.split('/')[1])!;
		server.requests.length = 0;
		response.writeHead(200, {
			'content-type': type,
			...(size !== undefined && { 'content-length': size }),
		});
		return pipeline(Readable.from(chunks()), response);
	});

	const status = `/proc/${n8n.child.pid}/status`;
	const megabytes = (field: string) =>
		process.platform === 'linux'
			? Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(status, 'utf8'))![1]) / 1024
			: NaN;

	return {
		n8n,
		/** Gives the link. Anything after a further slash is ignored. */
		host(
			name: string,
			content: Buffer | { size?: number; chunks(): Iterable<Buffer | string> },
			type = 'application/octet-stream',
		): string {
			files.set(name, {
				type,
				...(Buffer.isBuffer(content) ? { size: content.length, chunks: () => [content] } : content),
			});
			return `${server.origin}/${name}`;
		},

		/** A whole run through a webhook, not saved. Added memory is the rise of the process's peak. */
		async workflow(
			nodes: NodeSpec[],
			items?: object[],
			{ measuresMemory = false } = {},
		): Promise<Contender> {
			const { call } = await n8n.deploy(nodes, UNSAVED);
			return async () => {
				if (measuresMemory) await ask({ collect: true });
				await sleep(measuresMemory ? 500 : 50);
				if (process.platform === 'linux')
					writeFileSync(status.replace('status', 'clear_refs'), '5');
				const [before, start] = [megabytes('VmRSS'), performance.now()];
				const answer = await call(items);
				const ms = performance.now() - start;
				if (answer.status !== 200)
					throw new Error(`The run failed: ${answer.text}\n${n8n.log().slice(-1500)}`);
				const probed = nodes.some(({ type }) => type.startsWith(PACKAGE)) ? await ask({}) : {};
				return { ms, addedMb: megabytes('VmHWM') - before, ...probed };
			};
		},
		close: () => Promise.all([n8n.stop(), server.close()]),
	};
}

export type Lab = Awaited<ReturnType<typeof openLab>>;

export function timed(work: () => unknown): Contender {
	return async () => {
		const start = performance.now();
		await work();
		return { ms: performance.now() - start };
	};
}

/** Runs the contenders in turns, and gives the median of each figure. Several rounds get a warm-up. */
export async function race(
	contenders: (Contender | undefined)[],
	rounds: number,
): Promise<Timing[]> {
	const all: Timing[][] = contenders.map(() => []);
	for (let round = rounds > 1 ? -1 : 0; round < rounds; round++) {
		for (const [i, contender] of contenders.entries()) {
			const timing = await contender?.();
			if (timing && round >= 0) all[i].push(timing);
		}
	}
	const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];
	return all.map(
		(timings) =>
			Object.fromEntries(
				Object.keys(timings[0] ?? {}).map((key) => [
					key,
					median(timings.map((timing) => timing[key])),
				]),
			) as unknown as Timing,
	);
}
