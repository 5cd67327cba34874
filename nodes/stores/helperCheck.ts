import type { JobOf } from '../../lib/jobs/jobs';

const TIMEOUT_MS = 15_000;

/** Signs in from the helper process, as a run would. A test needs nothing of n8n but the account. */
export async function checkInHelper<Name extends 'checkStore' | 'checkRedis'>(
	name: Name,
	job: JobOf<Name>,
	account?: object,
): Promise<void> {
	const { runOneJob } = await import('../../lib/helper/helper.js');
	const network = { timeoutMs: TIMEOUT_MS, connections: 1 };
	await runOneJob(name, job, { account: async () => account ?? {} }, network);
}
