// The entry point of the helper process.
import { writeFile } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { fromFault, type Fault } from '../fault';
import type { Host } from '../host';
import { JOBS, type JobName } from '../jobs/jobs';
import { Session, type SessionSettings } from '../jobs/session';
import { MIB } from '../limits';
import { Channel } from './channel';
import { PIPE_FD } from './pipe';
import { removeWorkFolders } from './workFolder';

const [folderPrefix, heapMb] = process.argv.slice(2);
const sessions = new Map<number, Session>();

function hostOf(sessionId: number): Host {
	const method =
		(_: Host, name: string) =>
		(...args: unknown[]): Promise<unknown> =>
			channel.call(name, sessionId, ...args);
	return new Proxy({} as Host, { get: method });
}

const sessionOf = (id: number): Session => sessions.get(id) as Session;

const commands = {
	ping(): void {},
	open(id: number, settings: SessionSettings): void {
		sessions.set(id, new Session(hostOf(id), settings));
	},
	run: (id: number, name: JobName, job: never, attempt: number): unknown =>
		sessionOf(id).run(JOBS[name], job, attempt),
	cancel: (id: number, reason: Fault): void => sessionOf(id).stop(fromFault(reason)),
	close: (id: number, isLast: boolean): Promise<void> =>
		sessionOf(id)
			.close(isLast)
			.finally(() => sessions.delete(id)),
};

export type Commands = typeof commands;

const socket = new Socket({ fd: PIPE_FD });
const channel = new Channel(socket, (name, args) =>
	(commands[name as keyof Commands] as (...args: unknown[]) => unknown)(...args),
);

socket.on('close', () => {
	removeWorkFolders(folderPrefix);
	process.kill(process.pid, 'SIGKILL');
});
// Ctrl-C reaches the whole process group, while n8n lets its runs finish.
process.on('SIGINT', () => {});
// When a container runs out of memory, Linux should end this process and not n8n.
writeFile('/proc/self/oom_score_adj', '1000').catch(() => {});

const mostBytes = (2 * Number(heapMb) + 256) * MIB;
new Worker(join(__dirname, 'watchman.js'), {
	workerData: { parent: process.ppid, folderPrefix, mostBytes },
}).unref();
