import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The process IDs of the helpers that this process, or the given one, has started. */
export function helperIds(parent = process.pid): number[] {
	const lines = execFileSync('ps', ['-eo', 'pid=,ppid=,args='], { encoding: 'utf8' }).split('\n');
	return lines
		.map((line) => line.trim().split(/\s+/))
		.filter(
			([, ppid, ...args]) => Number(ppid) === parent && args.join().includes('helper/main.js'),
		)
		.map(([pid]) => Number(pid));
}

export function signalHelpers(signal: NodeJS.Signals = 'SIGKILL', parent?: number): number[] {
	const ids = helperIds(parent);
	for (const id of ids) process.kill(id, signal);
	return ids;
}

/** A process's resident size or its peak, as Linux counts them. */
export function megabytes(pid: number, field: 'VmRSS' | 'VmHWM'): number {
	const status = readFileSync(`/proc/${pid}/status`, 'utf8');
	return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)![1]) / 1024;
}
