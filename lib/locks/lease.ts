import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '@redis/client';
import { bestEffort, unlessAborted } from '../abort';
import { FileError, networkError } from '../errors';

export interface RedisAccount {
	host: string;
	port: number;
	username?: string;
	password?: string;
	database: number;
	tls: boolean;
}

const LEASE_MS = 30_000;
const POLL_MS = 100;

/**
 * KEYS: the line of tickets, and when each expires. ARGV: a ticket, the lease's length, and
 * whether it may join. Renews the ticket, drops expired ones, and gives its place, or -1.
 */
const RENEW = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for _, ticket in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], 0, now)) do
  redis.call('LREM', KEYS[1], 0, ticket)
  redis.call('ZREM', KEYS[2], ticket)
end
if not redis.call('LPOS', KEYS[1], ARGV[1]) then
  if ARGV[3] ~= 'join' then return -1 end
  redis.call('RPUSH', KEYS[1], ARGV[1])
end
redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])
redis.call('PEXPIRE', KEYS[2], ARGV[2])
return redis.call('LPOS', KEYS[1], ARGV[1])`;

type Send = (...command: string[]) => Promise<unknown>;

function redisError(error: unknown, { host, port }: RedisAccount): FileError {
	return /^(WRONGPASS|NOAUTH|NOPERM|ERR)/.test((error as Error).message)
		? new FileError(
				`Redis at ${host}:${port} refused the request`,
				"Check the credential's user, password and database. Redis must be 6.2 or later.",
			)
		: networkError(error, `Redis at ${host}:${port}`).final();
}

export async function withRedis<T>(
	account: RedisAccount,
	signal: AbortSignal,
	work: (send: Send) => Promise<T>,
): Promise<T> {
	const { host, port, username, password, database, tls } = account;
	let wasReady = false;
	// A first connection that fails is reported. One that breaks later is made again.
	const socket = { host, port, connectTimeout: 10_000, reconnectStrategy: () => wasReady && 250 };
	const client = createClient({
		socket: tls ? { ...socket, tls } : socket,
		username: username || undefined,
		password: password || undefined,
		database,
	});
	client.on('error', () => {});
	const explain = (error: unknown): Promise<never> => Promise.reject(redisError(error, account));
	try {
		await unlessAborted(client.connect().catch(explain), signal);
		wasReady = true;
		return await work((...command) => client.sendCommand(command).catch(explain));
	} finally {
		if (client.isOpen) client.destroy();
	}
}

/**
 * Runs the work once all that arrived earlier under the same key has ended, in any process. The
 * work's signal fires if the lease may have passed to another, and before it does.
 */
export function withLease<T>(
	account: RedisAccount,
	key: string,
	signal: AbortSignal,
	work: (signal: AbortSignal) => Promise<T>,
	leaseMs = LEASE_MS,
): Promise<T> {
	const [line, expiries] = ['line', 'expiries'].map((name) => `n8n-file-links:{${key}}:${name}`);
	const ticket = randomUUID();
	const lost = new AbortController();
	const lose = (): void =>
		lost.abort(
			new FileError(
				"This run lost its turn under 'Always Serialize Jobs', and stopped writing",
				'Check the connection to Redis, and run again.',
			),
		);
	const either = AbortSignal.any([signal, lost.signal]);

	return withRedis(account, signal, async (send) => {
		// The margin leaves time to stop before Redis hands the lease on.
		const trustedMs = leaseMs * 0.8;
		let deadline = setTimeout(lose, trustedMs);
		let renewing: NodeJS.Timeout | undefined;
		let isOver = false;
		const isFirst = async (mode: 'join' | 'hold'): Promise<boolean> => {
			const asked = performance.now();
			const place = await send('EVAL', RENEW, '2', line, expiries, ticket, String(leaseMs), mode);
			clearTimeout(deadline);
			if (!isOver) deadline = setTimeout(lose, Math.max(0, asked + trustedMs - performance.now()));
			return place === 0;
		};
		try {
			while (!(await unlessAborted(isFirst('join'), either))) await sleep(POLL_MS);
			renewing = setInterval(
				() =>
					isFirst('hold').then(
						(holds) => holds || lose(),
						() => {},
					),
				leaseMs / 15,
			);
			return await work(either);
		} finally {
			isOver = true;
			clearTimeout(deadline);
			clearInterval(renewing);
			await bestEffort(() =>
				Promise.all([send('LREM', line, '0', ticket), send('ZREM', expiries, ticket)]),
			);
		}
	});
}
