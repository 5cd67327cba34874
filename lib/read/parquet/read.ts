import { parquetSchema } from 'hyparquet';
import { FileError } from '../../errors';
import { assertSizeWithin } from '../../files/bytes';
import type { SampledFile } from '../formats';
import type { ReadContext, Rows } from '../reading';
import { neededColumns, prefilterOf } from '../shape/prefilter';
import { describeChunk } from './chunk';
import { decompressorFor } from './codecs';
import { fieldsOf } from './fields';
import { readFooter } from './footer';
import { GroupReader } from './group';
import { damagedParquet } from './refusals';
import { Source } from './source';
import { statisticsOf } from './statistics';

export async function* readParquet(file: SampledFile, context: ReadContext): AsyncIterable<Rows> {
	const { columns, conditions } = context.options;
	const source = new Source(file, columns.length > 0 || conditions.length > 0);
	try {
		yield* readGroups(source, context);
	} catch (error) {
		context.signal.throwIfAborted();
		throw error instanceof FileError ? error : damagedParquet();
	} finally {
		await source.close();
	}
}

async function* readGroups(source: Source, { options }: ReadContext): AsyncIterable<Rows> {
	const metadata = await readFooter(source.readDirectly, await source.size());
	const all = fieldsOf(parquetSchema(metadata));
	const leaves = all.flatMap((field) => field.columns).length;
	if (metadata.row_groups.some((group) => group.columns.length > leaves)) throw damagedParquet();
	const names = all.map(({ name }) => name);
	const fields = neededColumns(options, names).map((position) => all[position]);
	const columns = fields.map(({ name }) => name);
	const prefilter = prefilterOf(options, columns);
	yield { rows: [], cells: [], columns };

	const groups = metadata.row_groups.filter(({ num_rows }) => num_rows > 0);
	const isRejected = groups.map((group) =>
		prefilter?.rejectsGroup((position) => statisticsOf(group, fields[position])),
	);
	const stored = fields.flatMap((field) => field.columns);
	const chunks = groups.map((group, i) =>
		isRejected[i] ? [] : stored.map(({ index }) => describeChunk(group.columns[index])),
	);
	await source.expect(chunks);
	const decompress = await decompressorFor(chunks.flat().map(({ codec }) => codec));

	let unpacked = 0;
	for (const [i, group] of groups.entries()) {
		if (isRejected[i]) {
			const passedOver = { count: Number(group.num_rows), before: [] };
			yield { rows: [], cells: [], columns, passedOver };
			continue;
		}
		const reader = new GroupReader(
			group,
			fields,
			await source.readerFor(i),
			decompress,
			options.fastLane ? prefilter : undefined,
		);
		for await (const { pageBytes, ...batch } of reader.batches()) {
			assertSizeWithin((unpacked += pageBytes), options.maxBytes, 'Unpacked, the file');
			yield { rows: [], columns, ...batch };
		}
	}
}
