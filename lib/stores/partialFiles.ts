import { createHash, randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { codeOf } from '../errors';

const NAME = /^\.n8n-partial-([\da-f]{8})-(\d+)-([\da-f]{8})-[\da-f]{12}$/;
/** Long enough to cover a server's clock in another time zone. */
export const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
/** Tells this process from an earlier one with its id, as a restarted container has. */
const LAUNCH = randomBytes(4).toString('hex');

/** A temporary name that says which process is writing it. */
export function partialName(): string {
	return `.n8n-partial-${MACHINE}-${process.pid}-${LAUNCH}-${randomBytes(6).toString('hex')}`;
}

export function isPartial(name: string): boolean {
	return NAME.test(name);
}

function isRunning(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch (error) {
		return codeOf(error) === 'EPERM';
	}
}

/** Whether a file is a partial one whose writer is gone. A wrong yes only fails that writer's rename. */
export function isAbandoned(name: string, modifiedMs = Date.now()): boolean {
	const [, machine, pid, launch] = NAME.exec(name) ?? [];
	if (!machine) return false;
	if (Date.now() - modifiedMs > ABANDONED_AFTER_MS) return true;
	return (
		machine === MACHINE &&
		(Number(pid) === process.pid ? launch !== LAUNCH : !isRunning(Number(pid)))
	);
}
