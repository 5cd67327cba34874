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
		// Made beforehand, so that making them does not count as the download's time.
		const [warmUp, file] = [50_000, rows].map((count) => [...orderStream(count)]);
		const lab = await openLab(768);
		const id = await lab.n8n.publish(chain([batchTrigger, builtIn('noOp', 1)], UNSAVED));
		const run = async (chunks: Buffer[]) => {
			const node = ours('readFileFromLink', {
				link: lab.host('r.csv', { chunks: () => chunks }),
				...batchesTo(id),
			});
			return await (
				await lab.workflow([node], undefined, { measuresMemory: true })
			)();
		};
		// An idle n8n gives back V8's space for young objects, and any work at all takes it again.
		await run(warmUp);
		const timing = await run(file);
		printRow(
			rows.toLocaleString('en-US'),
			time(timing),
			memory(timing),
			`${Math.round((100 * (timing.nodeMs! - timing.subWorkflowMs!)) / timing.ms)}%`,
		);
		await lab.close();
	}
}
