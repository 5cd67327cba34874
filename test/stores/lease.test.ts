import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withLease } from '../../lib/locks/lease';
import { lacks } from '../support/programs';
import { startRedis } from '../support/servers/databases';
import { relayTo } from '../support/servers/relay';

describe.skipIf(lacks('redis-server'))('a lease in Redis', () => {
	let redis: Awaited<ReturnType<typeof startRedis>>;
	beforeAll(async () => void (redis = await startRedis()));
	afterAll(() => redis.stop());
	const { signal } = new AbortController();

	test('is renewed while its holder works, and passes on in arrival order', async () => {
		const events: string[] = [];
		const hold = async (n: number) => {
			await sleep(200 * n);
			const work = async (held: AbortSignal) => (
				events.push(`+${n}`),
				await sleep(n ? 10 : 2000),
				events.push(held.aborted ? 'lost' : `-${n}`)
			);
			await withLease(redis.credential, 'order', signal, work, 1500);
		};
		await Promise.all([0, 1, 2, 3].map(hold));
		expect(events.join('')).toBe('+0-0+1-1+2-2+3-3');
	});

	test('tells a holder that is cut off before the next one starts', async () => {
		const relay = await relayTo(redis.port);
		const events: string[] = [];
		const work = async (held: AbortSignal) => {
			relay.faults.isStalled = true;
			const next = withLease(
				redis.credential,
				'cut',
				signal,
				async () => events.push('next'),
				1500,
			);
			await once(held, 'abort');
			events.push(held.reason.message);
			await next;
			relay.faults.isStalled = false;
			await relay.close();
		};
		await withLease({ ...redis.credential, port: relay.port }, 'cut', signal, work, 1500);
		expect(events).toEqual([expect.stringContaining('lost its turn'), 'next']);
	});

	test('names a wrong password', async () => {
		await expect(
			withLease({ ...redis.credential, password: 'x' }, 'k', signal, async () => {}),
		).rejects.toThrow('refused the request');
	});
});
