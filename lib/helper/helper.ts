import pLimit from 'p-limit';
import { unlessAborted } from '../abort';
import { FileError } from '../errors';
import { toFault } from '../fault';
import type { Host } from '../host';
import type { JobName, JobOf, ResultOf } from '../jobs/jobs';
import type { NetworkSettings } from '../jobs/network';
import type { SessionSettings } from '../jobs/session';
import { HelperDied, HelperProcess } from './process';

/** What matters about a job when its helper dies. */
export interface Risks {
	/** It parses or unpacks a file, so it may well be the cause. */
	parses?: boolean;
	/** It sends a request that must not be sent twice. */
	isUnrepeatable?: boolean;
	/** Its results wait for other runs, so it must not keep those from their turn. */
	waitsForRuns?: boolean;
}

const SHARED_TRIES = 3;
/** Bounds the memory that the suspects of one death take together. */
const privateTurns = pLimit(2);
let shared: HelperProcess | undefined;
let lastId = 0;

function sharedProcess(): HelperProcess {
	if (!shared?.isAlive) shared = new HelperProcess('shared');
	return shared;
}

/** Runs the jobs of one node run outside n8n's process. */
export class Helper {
	private readonly id = ++lastId;
	private readonly processes = new Set<HelperProcess>();

	constructor(
		private readonly host: Host,
		private readonly settings: SessionSettings,
		private readonly signal: AbortSignal,
	) {
		signal.addEventListener('abort', () => {
			for (const helper of this.processes)
				helper.call('cancel', this.id, toFault(signal.reason)).catch(() => {});
		});
	}

	run<Name extends JobName>(name: Name, job: JobOf<Name>, risks?: Risks): Promise<ResultOf<Name>> {
		return this.stream<Name, ResultOf<Name>>(name, job, (result) => Promise.resolve(result), risks);
	}

	/**
	 * Gives a job's result to `use`, and gives it again from its start if the helper dies. Nobody
	 * can tell which job caused a death, so a suspect then runs alone, and fails if that helper dies too.
	 */
	async stream<Name extends JobName, T>(
		name: Name,
		job: JobOf<Name>,
		use: (result: ResultOf<Name>) => Promise<T>,
		risks: Risks = {},
	): Promise<T> {
		let attempt = 0;
		const runIn = async (start: () => HelperProcess): Promise<T> => {
			this.signal.throwIfAborted();
			const helper = this.join(start());
			return await use(
				(await helper.call('run', this.id, name, job as never, ++attempt)) as ResultOf<Name>,
			);
		};
		for (let tries = risks.parses ? 1 : SHARED_TRIES; tries > 0; tries--) {
			try {
				return await runIn(sharedProcess);
			} catch (error) {
				if (!(error instanceof HelperDied)) throw error;
				if (risks.isUnrepeatable) throw notRepeated(error);
			}
		}
		const runAlone = async (): Promise<T> => {
			let own: HelperProcess | undefined;
			try {
				return await runIn(() => (own = new HelperProcess('private')));
			} finally {
				if (own) await this.leave(own, false);
			}
		};
		return await (risks.waitsForRuns
			? runAlone()
			: unlessAborted(privateTurns(runAlone), this.signal));
	}

	/** Ends the run's connections. Never rejects. */
	async close(): Promise<void> {
		await Promise.all([...this.processes].map((helper) => this.leave(helper, true)));
	}

	private join(helper: HelperProcess): HelperProcess {
		if (this.processes.has(helper)) return helper;
		this.processes.add(helper);
		helper.admit(this.id, { host: this.host, signal: this.signal });
		helper.call('open', this.id, this.settings).catch(() => {});
		return helper;
	}

	private async leave(helper: HelperProcess, isLast: boolean): Promise<void> {
		await helper.call('close', this.id, isLast).catch(() => {});
		this.processes.delete(helper);
		helper.dismiss(this.id);
	}
}

/** Runs a job outside any node run. `host` needs to answer only what this job asks. */
export async function runOneJob<Name extends JobName>(
	name: Name,
	job: JobOf<Name>,
	host: Partial<Host>,
	network: NetworkSettings,
): Promise<ResultOf<Name>> {
	const helper = new Helper(host as Host, { retries: 0, network }, new AbortController().signal);
	return await helper.run(name, job).finally(() => helper.close());
}

function notRepeated({ message }: FileError): FileError {
	return new FileError(
		`${message}. Its POST may have been sent, so it was not sent again`,
		'Another file may have been the cause. Check what the server received, and then run again.',
	);
}
