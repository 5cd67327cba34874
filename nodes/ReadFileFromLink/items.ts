import { FileError } from '../../lib/errors';
import type { ReadEvent } from '../../lib/jobs/read';
import { joined } from '../../lib/lists';
import { count, formatBytes } from '../../lib/wording';
import { breathe } from '../run/breathe';
import { HEAP_BYTES, type Reservation } from '../run/budget';
import { aboutFile } from '../run/failure';
import type { NodeRun } from '../run/nodeRun';
import type { ReadPlan } from './plan';
import { costOfLeftOut, costOfRows, leftOutItem, rowsOf, type FileResult } from './rows';

function noRoom(cause: 'itself' | 'otherRuns', rows: number): FileError {
	const beside = cause === 'otherRuns' ? ' beside the rows that other nodes and runs hold' : '';
	return new FileError(
		`The file has too many rows for n8n's memory${beside} (stopped at ${count(rows, 'row')}). Set 'Output' to batches`,
		`Batches to a sub-workflow work for files of any size. 'Keep Rows Where' and 'Columns' also save memory. n8n's heap is ${formatBytes(HEAP_BYTES)}, and --max-old-space-size in NODE_OPTIONS raises it.`,
	);
}

/** Reads one file into items. A file that fails gives its part of the budget back at once. */
export function readIntoItems(
	run: NodeRun,
	plan: ReadPlan,
	reservation: Reservation,
): Promise<FileResult> {
	const pairedItem = { item: plan.parameters.index };
	let { name } = plan;

	async function collect(events: AsyncIterable<ReadEvent>): Promise<FileResult> {
		let parts: FileResult['items'][] = [];
		let rows = 0;
		let leftOut: FileResult['leftOut'] = [];
		let taken = 0;
		const take = (bytes: number): void => {
			const cause = reservation.take(bytes);
			if (cause) throw noRoom(cause, rows);
			taken += bytes;
		};
		const startOver = (): void => {
			reservation.add(-taken);
			[parts, rows, leftOut, taken] = [[], 0, [], 0];
		};
		try {
			for await (const event of events) {
				if (event.kind === 'opened') {
					({ name } = event);
					startOver();
					continue;
				}
				take(costOfLeftOut(event.leftOut));
				for (const part of event.leftOut) leftOut.push(leftOutItem(part, name, plan));
				if (event.kind === 'end') return { items: joined(parts), leftOut, rows, end: event };
				take(costOfRows(event.rows, plan));
				parts.push(rowsOf(event.rows, plan).map((json) => ({ json, pairedItem })));
				rows += event.rows.count;
				await breathe();
			}
			throw run.signal.reason;
		} catch (error) {
			startOver();
			throw error;
		}
	}

	const risks = { parses: true, isUnrepeatable: plan.isUnrepeatable };
	return aboutFile(
		() => name,
		() => run.helper.stream('read', plan.job, collect, risks),
	);
}
