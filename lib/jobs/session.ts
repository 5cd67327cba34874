import { setMaxListeners } from 'node:events';
import { FileError } from '../errors';
import type { Host } from '../host';
import type { Network } from '../http/transport';
import type { Turn } from '../locks/lease';
import { Retrier } from '../retrier';
import { Connections } from './connections';
import { networkOf, type NetworkSettings } from './network';

export interface SessionSettings {
	network: NetworkSettings;
	retries: number;
	/** A place in a line in Redis. No job starts before it is first, and all stop if it is lost. */
	lease?: { key: string; ticket: string };
}

export type JobRunner<Job, Result> = (job: Job, session: Session, retrier: Retrier) => Result;

/** What the jobs of one node run share. */
export class Session {
	readonly network: Network;
	readonly source: Connections;
	readonly destination: Connections;
	private readonly stopper = new AbortController();
	private turn?: Promise<Turn>;

	constructor(
		readonly host: Host,
		readonly settings: SessionSettings,
	) {
		this.network = networkOf(host, settings.network);
		this.source = new Connections('source', host, this.network);
		this.destination = new Connections('destination', host, this.network);
		setMaxListeners(0, this.stopper.signal);
	}

	/** `attempt` is above 1 if the job was begun in a helper that has died. */
	async run(runner: JobRunner<never, unknown>, job: never, attempt = 1): Promise<unknown> {
		const { signal } = this.stopper;
		const { lease, retries } = this.settings;
		try {
			if (lease) await (this.turn ??= this.takeTurn(lease));
			signal.throwIfAborted();
			return await runner(job, this, new Retrier(signal, retries, attempt));
		} catch (error) {
			throw signal.aborted ? signal.reason : error;
		}
	}

	/** Ends all I/O. The first reason is the one that the jobs report. */
	stop(reason: unknown): void {
		this.stopper.abort(reason);
	}

	/** The run may go on in another session, unless this is its last. */
	async close(isLast: boolean): Promise<void> {
		this.stop(new FileError('The run has ended', 'Run the workflow again.'));
		await Promise.all([this.source.close(), this.destination.close()]);
		const turn = await this.turn?.catch(() => undefined);
		if (isLast) await turn?.release();
		else turn?.stopRenewing();
	}

	private async takeTurn({ key, ticket }: { key: string; ticket: string }): Promise<Turn> {
		const { takeTurn } = await import('../locks/lease.js');
		const turn = await takeTurn(await this.host.redisAccount(), key, ticket, this.stopper.signal);
		turn.lost.addEventListener('abort', () => this.stop(turn.lost.reason));
		return turn;
	}
}
