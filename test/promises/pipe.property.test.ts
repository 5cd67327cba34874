import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pipe } from '../../lib/helper/pipe';
import { runs } from '../support/seeded';

test('messages cross whole and in order in any chunks, and later ones leave them unchanged', () => {
	const message = fc.oneof(
		fc.string({ unit: 'binary' }),
		fc.record({
			text: fc.string(),
			slots: fc.int32Array(),
			bytes: fc.uint8Array().map(Buffer.from),
		}),
		fc.tuple(fc.constantFrom(20_000, 1_500_000), fc.nat(255)).map((size) => Buffer.alloc(...size)),
	);
	const chunkSizes = fc.array(fc.constantFrom(1, 3, 700, 65_536), { maxLength: 6 });
	return fc.assert(
		fc.asyncProperty(fc.array(message, { maxLength: 6 }), chunkSizes, async (messages, sizes) => {
			const [sent, arriving] = [new PassThrough(), new PassThrough()];
			const copies: Buffer[] = [];
			sent.on('data', (chunk) => copies.push(Buffer.from(chunk)));
			const sender = new Pipe(sent);
			for (const each of messages) sender.send(each);
			await nextTurn();

			const received: unknown[] = [];
			new Pipe(arriving).onMessage((each) => received.push(each));
			const all = Buffer.concat(copies);
			for (let at = 0, turn = 0; at < all.length; turn++)
				arriving.write(Buffer.from(all.subarray(at, (at += sizes[turn % 7] ?? 50_000))));
			await nextTurn();
			const comparable = (each) => (Buffer.isBuffer(each) ? each.toString('latin1') : each);
			expect(received.map(comparable)).toEqual(messages.map(comparable));
		}),
		runs(40),
	);
});
