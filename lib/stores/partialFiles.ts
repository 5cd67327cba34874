import { createHash, randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { codeOf } from '../errors';

const NAME = /^\.n8n-partial-([\da-f]{8})-(\d+)-[\da-f]{16}$/;
/** Long enough to cover a server's clock in another time zone. */
export const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const underWay = new Set<string>();

/** Lends a temporary name that says which process is writing it. */
export async function withPartialName(write: (name: string) => Promise<void>): Promise<void> {
	const name = `.n8n-partial-${MACHINE}-${process.pid}-${randomBytes(8).toString('hex')}`;
	underWay.add(name);
	await write(name).finally(() => underWay.delete(name));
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
	const [, machine, pid] = NAME.exec(name) ?? [];
	if (!machine) return false;
	if (Date.now() - modifiedMs > ABANDONED_AFTER_MS) return true;
	return (
		machine === MACHINE &&
		(Number(pid) === process.pid ? !underWay.has(name) : !isRunning(Number(pid)))
	);
}
