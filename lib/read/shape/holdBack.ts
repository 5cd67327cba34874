import { deserialize, serialize } from 'node:v8';
import { Spool } from '../../files/spool';
import type { PackedRows } from '../packedRows';

class Backlog {
	readonly sizes: number[] = [];

	/** `next` is the first step that does not wait. */
	constructor(public next: IteratorResult<PackedRows>) {}

	async *gather(packs: AsyncIterator<PackedRows>, mayGo: () => boolean): AsyncIterable<Buffer> {
		for (; !this.next.done && !mayGo(); this.next = await packs.next()) {
			const bytes = serialize(this.next.value);
			this.sizes.push(bytes.length);
			yield bytes;
		}
	}
}

/**
 * Gives out no pack until `mayGo` allows it, or the packs end without a fault. Those that have to
 * wait do so in a spool, as they may be nearly the whole file.
 */
export async function* holdBack(
	packs: AsyncGenerator<PackedRows>,
	mayGo: () => boolean,
): AsyncIterable<PackedRows> {
	try {
		const backlog = new Backlog(await packs.next());
		if (!backlog.next.done && !mayGo()) {
			const spool = await Spool.of({ name: 'rows', bytes: backlog.gather(packs, mayGo) });
			try {
				let at = 0;
				for (const size of backlog.sizes) yield deserialize(await spool.read(at, (at += size)));
			} finally {
				await spool.close();
			}
		}
		if (!backlog.next.done) yield backlog.next.value;
		yield* packs;
	} finally {
		await packs.return(undefined);
	}
}
