// Plays one fault schedule: whole file or clear error, no secret in either, and nothing left behind.
import { expect, vi } from 'vitest';
import { contentOf, runNode } from './engine';
import {
	LARGE_ROWS,
	SECRET_HEADERS,
	SECRET_POST,
	hasStall,
	isMendable,
	siteFor,
	type Schedule,
} from './schedules';
import { relayTo } from './servers/relay';
import { sourceIn, type TestStore } from './stores';

/** `expect.poll` would keep each schedule's rows until the whole test ends. */
const soon = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 20_000 });
/** About what signing in and asking for a file take. Of FTP, only this passes the relay. */
const TALK_BYTES = { ftp: 500, sftp: 5000, s3: 1500, http: 300, local: 0 };

/** The plan with only the parts that apply to its node and stores. */
function cast(drawn: Schedule, stores: TestStore[]) {
	const readable = stores.filter(({ kind }) => kind !== 'http');
	const isCopy = drawn.node === 'importFiles' || drawn.node === 'transferFile';
	const hasLink = drawn.from === undefined || drawn.node === 'importFiles';
	const source = hasLink ? undefined : readable[drawn.from! % readable.length];
	// One number more than there are stores stands for binary data.
	const target = isCopy
		? (stores[drawn.to % (stores.length + 1)] as TestStore | undefined)
		: undefined;
	const plan: Schedule = {
		...drawn,
		faults: source ? [] : drawn.faults,
		rangeFaults: source || drawn.rows < LARGE_ROWS ? [] : drawn.rangeFaults,
		sourceDrops: source?.port ? drawn.sourceDrops : undefined,
		// A drop would race with the clean-up after a cancel, and such a schedule could not be replayed.
		targetDrops: target?.port && drawn.cancelAt === undefined ? drawn.targetDrops : undefined,
	};
	return { plan, source, target, isCopy };
}

async function relayFor(port: number, kind: TestStore['kind'], size: number, drops: number[] = []) {
	const relay = await relayTo(port);
	const bytesAt = (share: number) =>
		Math.floor(share * (TALK_BYTES[kind] + (kind === 'ftp' ? 0 : size)));
	relay.faults.cuts = drops.map(bytesAt);
	return {
		...relay,
		at: (share: number, ring: () => void) => (relay.faults.alarm = { bytes: bytesAt(share), ring }),
	};
}

function nodeFor(plan: Schedule, from: any, kind: string, path?: string): [string, object] {
	const isLarge = plan.rows === LARGE_ROWS;
	const options = {
		retries: plan.retries,
		timeout: hasStall(plan) ? 2 : 60,
		...(isLarge && { connections: 4 }),
	};
	if (plan.node === 'importFiles') {
		const post = !isLarge && { bodyType: 'string', ...SECRET_POST };
		const file = { link: from.link, fileName: 'f', headers: SECRET_HEADERS, ...post };
		const to = { destinations: [kind], [`${kind}Paths`]: [path?.replace(/\/?$/, '/')] };
		return ['importFiles', { ...from, ...to, options, files: { file: [file] } }];
	}
	if (plan.node === 'transferFile') {
		const to = {
			destination: kind,
			folder: path,
			key: 'f',
			separateAccounts: from.source === kind,
		};
		return ['transferFile', { ...from, ...to, options: { ...options, headers: SECRET_HEADERS } }];
	}
	const workflowId = { __rl: true, mode: 'id', value: 'w' };
	const output = plan.node === 'batches' && { output: 'subWorkflow', workflowId };
	return ['readFileFromLink', { ...from, ...output, options }];
}

const asSecondAccount = (credentials: object) =>
	Object.fromEntries(
		Object.entries(credentials).map(([type, data]) => [
			type.replace('Links', 'LinksDestination'),
			data,
		]),
	);

const asFile = (rows: any[]) =>
	Buffer.from(`n,version\n${rows.map(({ n, version }) => `${n},${version}\n`).join('')}`);

export interface Kill {
	/** The share of the transfer at which `kill` is called. */
	at: number;
	kill(): void;
}

export async function play(drawn: Schedule, stores: TestStore[], folder: string, kill?: Kill) {
	const { plan, source, target, isCopy } = cast(drawn, stores);
	const site = await siteFor(plan);
	const size = site.versions[0].length;
	await Promise.all([
		source?.put(`${folder}-in/f`, site.versions[0]),
		target?.put(`${folder}/f`, 'old'),
	]);
	const inward = await relayFor(
		source?.port ?? site.port,
		source?.kind ?? 'http',
		size,
		plan.sourceDrops,
	);
	const outward = await relayFor(
		target?.port ?? site.port,
		target?.kind ?? 'http',
		size,
		plan.targetDrops,
	);
	try {
		const cancel = new AbortController();
		let isKilled = false;
		const watched = target?.port ? outward : inward;
		if (kill) watched.at(kill.at, () => ((isKilled = true), kill.kill()));
		else if (plan.cancelAt !== undefined) watched.at(plan.cancelAt, () => cancel.abort());
		// A relay would turn the site's resets into plain cuts, so it is used only to count bytes.
		const front = (text: string) =>
			inward.faults.alarm ? text.replace(`:${site.port}`, `:${inward.port}`) : text;
		const link = front(site.link);
		const from = source
			? sourceIn(source, `${folder}-in`, 'f')
			: { link, authentication: site.authentication };
		const path = target?.folder(folder).replace(`:${target.port}/`, `:${outward.port}/`);
		const [type, parameters] = nodeFor(plan, from, target?.kind ?? 'binary', path);
		const toTarget = target?.credentials(outward.port) ?? {};
		let delivered: any[] = [];
		const result = await runNode(type, parameters, {
			input: [type === 'transferFile' ? {} : { url: link }],
			credentials: {
				[site.credentialType]: { ...site.credential, baseUrl: front(site.origin) },
				...source?.credentials(inward.port),
				...(source === target ? asSecondAccount(toTarget) : toTarget),
			},
			onError: plan.onError,
			signal: cancel.signal,
			subWorkflow: (items) => void (delivered = delivered.concat(items.map(({ json }) => json))),
		});

		const isCancelled = cancel.signal.aborted;
		const isWhole = (content?: Buffer) => site.versions.some((version) => content?.equals(version));
		const failedItem = [...result.output, ...result.errorOutput].find(({ json }) => json.error);
		const failure = result.error?.message ?? failedItem?.json.error;
		const hasWorked = !failure && result.output.length > 0;
		const saved = await target?.get(`${folder}/f`);
		if (isMendable(plan)) expect(hasWorked, `success, not "${failure}"`).toBe(true);
		if (hasWorked) {
			const got = isCopy
				? (saved ?? (await contentOf(result.output[0].binary.data)))
				: asFile(plan.node === 'items' ? result.rows : delivered);
			expect(isWhole(got), 'the whole file').toBe(true);
		} else {
			expect(result.rows.filter(({ error }) => !error)).toEqual([]);
			if (!isCancelled) expect(failure, 'a message').toBeTruthy();
			if (!isCancelled && result.error) expect(result.error.description, failure).toBeTruthy();
			if (!isCancelled) expect(delivered).toEqual([]);
			// The store may have finished just as its answer was lost, or the run was cancelled or killed.
			const mayHaveFinished = Boolean(plan.targetDrops) || isCancelled || isKilled;
			const isSound = String(saved) === 'old' || (mayHaveFinished && isWhole(saved));
			if (target)
				expect(isSound, `the old content, not ${saved?.length} bytes after "${failure}"`).toBe(
					true,
				);
		}
		expect(result.stored.includes('CANARY'), 'a secret').toBe(false);
		if (target && !isKilled)
			await soon(async () => expect(await target.list(folder)).toEqual(['f']));
		// n8n's own client keeps its connection to the token endpoint.
		const isRefreshed = site.requests.some(({ url }) => url === '/token');
		const openSockets = async () =>
			(isRefreshed ? 0 : await site.connections()) + inward.openSockets() + outward.openSockets();
		await soon(async () => expect(await openSockets()).toBe(0));
		const hasUsedRanges = site.requests.some(({ headers }) => /\d$/.test(headers.range ?? ''));
		return { hasFailed: !hasWorked, isMendable: isMendable(plan), isKilled, hasUsedRanges };
	} finally {
		await Promise.all([site.close(), inward.close(), outward.close()]);
	}
}

export type Outcome = Awaited<ReturnType<typeof play>>;
