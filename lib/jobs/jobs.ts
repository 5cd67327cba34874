import type { Exchange, PlainRequest } from '../http/exchange';
import type { RedisAccount } from '../locks/redis';
import type { StoreKind } from '../stores/stores';
import { afterwards, noteVersion } from './afterwards';
import { copy } from './copy';
import { download } from './download';
import { list, move, remove, watch } from './folders';
import { read, readDownload } from './read';
import type { JobRunner, Session } from './session';
import { watchLink } from './watchLink';

/** Every kind of work. A job and its result are plain data, and a result may be a stream of it. */
export const JOBS = {
	copy,
	read,
	download,
	readDownload,
	noteVersion,
	afterwards,
	list,
	watch,
	move,
	remove,
	watchLink,
	async exchange(request: PlainRequest, { network }: Session): ReturnType<Exchange> {
		return await (await import('../http/exchange.js')).exchange(request, network);
	},
	/** Ends once the run has its lease, as no job starts before that. */
	awaitTurn: (): void => {},
	async checkStore(kind: StoreKind, session: Session): Promise<void> {
		await (await session.source.store(kind)).check?.();
	},
	async checkRedis(account: RedisAccount): Promise<void> {
		await (await import('../locks/lease.js')).checkRedis(account);
	},
} satisfies Record<string, JobRunner<never, unknown>>;

export type JobName = keyof typeof JOBS;
export type JobOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
