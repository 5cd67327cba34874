import { hash, randomBytes } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from '../../errors';

const PREFIX = '.n8n-partial-';
/** Machine, process ID, a random part, and the second it was begun, which version 0.1 left out. */
const NAME = /^\.n8n-partial-([\da-f]{8})-(\d+)-[\da-f]{16}(?:-(\d+))?$/;
/** Long enough to cover a server's clock in another time zone. */
export const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

/** Containers can share a host name and process IDs, but not a kernel's process namespace too. */
function processNamespace(): string {
	try {
		return readFileSync('/proc/sys/kernel/random/boot_id') + readlinkSync('/proc/self/ns/pid');
	} catch {
		return '';
	}
}

const MACHINE = hash('sha256', hostname() + processNamespace(), 'hex').slice(0, 8);
const underWay = new Set<string>();

/** A temporary name that says which process made it, and when. */
function partialName(): string {
	const second = Math.floor(Date.now() / 1000);
	return `${PREFIX}${MACHINE}-${process.pid}-${randomBytes(8).toString('hex')}-${second}`;
}

export async function withPartialName(write: (name: string) => Promise<void>): Promise<void> {
	const name = partialName();
	underWay.add(name);
	await write(name).finally(() => underWay.delete(name));
}

/** For a file that is being replaced. It is never swept, as it may be the only copy. */
export function asideName(): string {
	return `${partialName()}.old`;
}

export function isPartial(name: string): boolean {
	return name.startsWith(PREFIX);
}

function isRunning(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch (error) {
		return codeOf(error) === 'EPERM';
	}
}

/** Whether a file is a partial one whose writer is gone. */
export function isAbandoned(name: string, modifiedMs = Date.now()): boolean {
	const [, machine, pid, begun = 0] = NAME.exec(name) ?? [];
	if (!machine || underWay.has(name)) return false;
	if (machine === MACHINE && (Number(pid) === process.pid || !isRunning(Number(pid)))) return true;
	// The time in the name guards a live file on a server whose clock is days behind.
	return Date.now() - Math.max(modifiedMs, Number(begun) * 1000) > ABANDONED_AFTER_MS;
}
