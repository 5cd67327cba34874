import {
	UNSAVED,
	batchTrigger,
	batchesTo,
	builtIn,
	chain,
	ours,
} from '../test/support/n8n/workflows';
import { orderStream } from './data';
import { openLab } from './lab';
import { isWanted, memory, printHead, printRow, time } from './table';

export async function benchBatches(): Promise<void> {
	printHead('Batches, on a 768 MB heap', 'Rows', 'Time', 'Added memory', "This package's share");
	for (const rows of [500_000, 5_000_000].filter((count) => isWanted(`${count} rows`))) {
		const lab = await openLab(768);
		const id = await lab.n8n.publish(chain([batchTrigger, builtIn('noOp', 1)], UNSAVED));
		const run = async (count: number) => {
			// Made beforehand, so that making it does not count as the download's time.
			const chunks = [...orderStream(count)];
			const link = lab.host('r.csv', { chunks: () => chunks });
			return await (
				await lab.workflow([ours('readFileFromLink', { link, ...batchesTo(id) })], undefined, {
					measuresMemory: true,
				})
			)();
		};
		await run(10);
		const timing = await run(rows);
		printRow(
			rows.toLocaleString('en-US'),
			time(timing),
			memory(timing),
			`${Math.round((100 * (timing.nodeMs! - timing.subWorkflowMs!)) / timing.ms)}%`,
		);
		await lab.close();
	}
}
