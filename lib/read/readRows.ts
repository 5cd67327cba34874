import { readRows as readBatches } from './layers';
import type { PackedRows } from './packedRows';
import type { ReadableFile, ReadContext } from './reading';
import { holdBack } from './shape/holdBack';
import { joinSmallPacks } from './shape/joinPacks';
import { NO_ROWS, packRows } from './shape/pack';
import { Shaper } from './shape/shaper';

async function* packsOf(
	pages: AsyncIterable<ReadableFile>,
	shaper: Shaper,
	context: ReadContext,
): AsyncGenerator<PackedRows> {
	const { options, notes, signal } = context;
	const foundPaths: ReadContext['foundPaths'] = () => shaper.fields.paths;
	for await (const page of pages) {
		for await (const batch of readBatches(page, { ...context, foundPaths })) {
			signal.throwIfAborted();
			for (const rows of shaper.shape(batch, page.name)) yield* packRows(rows);
			// An empty pack lets the caller take what was left out before it piles up.
			if (notes.hasLeftOut) yield NO_ROWS;
			if (shaper.isFull && shaper.fields.areAllFound) return shaper.finish();
		}
		if (!shaper.isFull) notes.settle(options);
	}
	shaper.finish();
}

/**
 * A file's rows as the options ask for them, whatever its format. Each page is parsed by itself,
 * while counts, limits and row numbers run on. Leaving early stops the reading. The caller closes
 * the pages.
 */
export async function* readRows(
	pages: AsyncIterable<ReadableFile>,
	context: ReadContext,
): AsyncIterable<PackedRows> {
	const shaper = new Shaper(context);

	// JSON states no columns, so only a record that has a typed name shows that it is not mistyped.
	yield* holdBack(joinSmallPacks(packsOf(pages, shaper, context)), () => shaper.fields.areAllFound);
}
