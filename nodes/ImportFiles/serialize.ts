import { FileError } from '../../lib/errors';
import type { RedisAccount } from '../../lib/locks/lease';
import { inTurn } from '../../lib/locks/queue';
import { isQueueMode } from '../shared/queueMode';
import type { Run } from '../shared/run';
import { REDIS_CREDENTIAL } from './settings';

/** 'Always Serialize Jobs': runs of this node in this workflow go one at a time. */
export async function serialized<T>(run: Run, work: () => Promise<T>): Promise<T> {
	const { context } = run;
	if (run.settings.raw('serializeJobs', false) !== true) return await work();
	const node = context.getNode();
	const key = `${context.getWorkflow().id}:${node.id ?? node.name}`;
	if (node.credentials?.[REDIS_CREDENTIAL]) {
		const { withLease } = await import('../../lib/locks/lease.js');
		const account = await context.getCredentials<RedisAccount>(REDIS_CREDENTIAL);
		return await withLease(account, key, run.signal, (held) => {
			held.addEventListener('abort', () => run.stop(held.reason as FileError));
			return work();
		});
	}
	if (!isQueueMode()) return await inTurn(key, run.signal, work);
	throw new FileError(
		"In queue mode, 'Always Serialize Jobs' needs a Redis credential on this node",
		'Workers cannot see each other without it. The Redis that n8n itself uses will do.',
	);
}
