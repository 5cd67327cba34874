import type { ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';
import { FileError, codeOf } from '../errors';
import type { Host } from '../host';
import { Channel } from './channel';
import { HEAP_VARIABLE, heapMb, launch, notStarted } from './launch';
import type { Commands } from './main';
import { PIPE_FD } from './pipe';

/** A start takes ten times as long as a small file, so the helper outlasts a trigger's usual minute. */
const IDLE_MS = 90_000;
const PING_EVERY_MS = 1000;
/** How many pings in a row a helper may miss. Others wait for a shared one, and nobody for a private one. */
const PATIENCE = { shared: 20, private: 600, cancelled: 3 };
const KEPT_ERROR_OUTPUT = 8000;

/** The end of a helper that had started. Its jobs may carry on in another. */
export class HelperDied extends FileError {}

/** The node runs that use a helper, as far as it has to know them. */
export interface Guest {
	host: Host;
	signal: AbortSignal;
}

/** One child process, from its start to its end. */
export class HelperProcess {
	isAlive = true;
	private readonly child: ChildProcess = launch();
	/** A process that could not be made has none, and ends with an error. */
	private readonly socket = (this.child.stdio?.[PIPE_FD] as Socket | undefined) ?? new Socket();
	private readonly channel: Channel;
	private readonly guests = new Map<number, Guest>();
	private errorOutput = '';
	private hasAnswered = false;
	private missedPings = 0;
	/** Pings while there are guests, and otherwise waits to end the process. */
	private timer?: NodeJS.Timeout;

	constructor(private readonly kind: 'shared' | 'private') {
		const { child } = this;
		this.channel = new Channel(this.socket, (name, [id, ...args]) => {
			const method = this.guests.get(id as number)?.host[name as keyof Host];
			if (!method) throw new FileError('The run has ended', 'Run the workflow again.');
			return (method as (...args: unknown[]) => unknown)(...args);
		});
		child.stderr?.setEncoding('utf8').on('data', (text: string) => {
			this.errorOutput = (this.errorOutput + text).slice(-KEPT_ERROR_OUTPUT);
		});
		(child.stderr as Socket | null)?.unref();
		this.socket.once('data', () => (this.hasAnswered = true));
		child.on('error', (error) => this.end(`the system answered ${codeOf(error)}`));
		child.on('close', (code, signal) =>
			this.end(signal ? `it was ended by ${signal}` : `it exited with code ${code}`),
		);
	}

	call<Name extends keyof Commands>(
		name: Name,
		...args: Parameters<Commands[Name]>
	): Promise<unknown> {
		return this.channel.call(name, ...args);
	}

	admit(id: number, guest: Guest): void {
		if (this.guests.set(id, guest).size > 1) return;
		clearTimeout(this.timer);
		// This timer also keeps n8n's process alive while there is work.
		this.timer = setInterval(() => this.ping(), PING_EVERY_MS);
	}

	dismiss(id: number): void {
		if (!this.guests.delete(id) || this.guests.size > 0 || !this.isAlive) return;
		if (this.kind === 'private') return this.end('it was idle');
		clearInterval(this.timer);
		this.timer = setTimeout(() => this.end('it was idle'), IDLE_MS).unref();
		this.child.unref();
		this.socket.unref();
	}

	/** Counts pings and not seconds, so that a pause of n8n itself is not held against the helper. */
	private ping(): void {
		const isCancelled = [...this.guests.values()].some(({ signal }) => signal.aborted);
		if (this.missedPings >= PATIENCE[isCancelled ? 'cancelled' : this.kind])
			return this.end('it stopped answering');
		if (this.missedPings++ > 0) return;
		this.call('ping').then(
			() => (this.missedPings = 0),
			() => {},
		);
	}

	private end(cause: string): void {
		if (!this.isAlive) return;
		this.isAlive = false;
		clearTimeout(this.timer);
		this.child.kill('SIGKILL');
		this.channel.close(this.explain(cause));
	}

	/** Once a job has run, the error output may hold a link, so it is shown only for a failed start. */
	private explain(cause: string): FileError {
		if (/out of memory/i.test(this.errorOutput)) {
			return new HelperDied(
				`The file needs more memory than the helper process has (${heapMb()} MB)`,
				`n8n itself is not affected. Have the file split or saved as CSV, or let n8n's administrator raise ${HEAP_VARIABLE}.`,
			);
		}
		// A signal comes from outside, and the next helper may well start.
		if (this.hasAnswered || this.child.signalCode || this.missedPings >= PATIENCE.cancelled) {
			return new HelperDied(
				`The helper process ended while it worked on the file: ${cause}`,
				'n8n itself is not affected. Run again, and if it happens again, check the file and the memory of the machine.',
			);
		}
		const [, detail = cause] = /^(?:\w*Error|\S*node\S*): (.+)/m.exec(this.errorOutput) ?? [];
		return notStarted(detail);
	}
}
