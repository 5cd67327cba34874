import { expect, test } from 'vitest';
import { FileError } from '../lib/errors';
import { Job } from '../lib/job';
import { MIB } from '../lib/limits';

const cut = new FileError('Cut', 'Try again.', { afterMs: 0 });
const jobWith = (retries: number) => new Job(new AbortController().signal, retries);

function failing(times: number) {
	let left = times;
	return async () => (left-- > 0 ? Promise.reject(cut) : 'done');
}

test('nested attempts share one budget', async () => {
	const job = jobWith(3);
	await expect(job.attempt(() => job.attempt(failing(99)))).rejects.toThrow('Cut');
	expect(job.attempts).toBe(4);
});

test('parts that one outage breaks together cost one retry', async () => {
	const job = jobWith(1);
	expect(
		await Promise.all([0, 1, 2, 3].map((position) => job.attempt(failing(1), position))),
	).toEqual(Array(4).fill('done'));
	await expect(job.attempt(failing(1), 4)).rejects.toThrow('Cut');
});

test('faults far apart in a long file cost none, and the same one again does', async () => {
	const job = jobWith(1);
	for (let n = 1; n <= 10; n++) await job.recoverFrom(cut, n * 10 * MIB);
	await job.recoverFrom(cut, 100 * MIB);
	await expect(job.recoverFrom(cut, 100 * MIB)).rejects.toThrow('Cut');
});
