// Reads Linux's figures for each process.
import { writeFileSync } from 'node:fs';
import { helperIds, megabytes } from '../test/support/helper';
import {
	UNSAVED,
	batchTrigger,
	batchesTo,
	builtIn,
	chain,
	ours,
	type NodeSpec,
} from '../test/support/n8n/workflows';
import { orderStream } from './data';
import { openLab, type Lab } from './lab';
import { openPlaces, transfer } from './places';
import { MIB, filesLabel, number, printHead, printRow, time } from './report';
import { isWanted, sized } from './settings';
import { host, linkItems } from './site';

/** Added memory is the rise of n8n's peak, and the whole peak of a new helper. */
async function measure(lab: Lab, name: string, node: NodeSpec, items?: object[]): Promise<void> {
	const pid = lab.n8n.child.pid!;
	const run = await lab.workflow([node], { items });
	await lab.endHelper();
	await lab.collectGarbage();
	// This sets the peak back to the present size.
	writeFileSync(`/proc/${pid}/clear_refs`, '5');
	const before = megabytes(pid, 'VmRSS');
	const { ms, nodeMs, subWorkflowMs } = (await run())!;
	const rise = Math.round(megabytes(pid, 'VmHWM')) - Math.round(before);
	const helper = Math.round(megabytes(helperIds(pid)[0], 'VmHWM'));
	printRow(
		name,
		time(ms),
		subWorkflowMs ? `${Math.round((100 * (nodeMs! - subWorkflowMs)) / ms)}%` : '',
		...[rise, helper, rise + helper].map((amount) => `${amount} MB`),
	);
}

async function measureCopies(lab: Lab): Promise<void> {
	const places = await openPlaces();
	const loads = [
		...['S3', 'SFTP', 'disk'].flatMap((to) =>
			[256, 2560].map((size) => ({ to, count: 1, size: sized(size * MIB) })),
		),
		...[1000, 10_000].map((count) => ({ to: 'S3', count: sized(count), size: 4096 })),
	];
	for (const { to, count, size } of loads) {
		const name = `${filesLabel(count, size)}, link to ${to}`;
		if (isWanted(name))
			await measure(lab, name, transfer(places[to]), await linkItems(count, size));
	}
}

async function measureBatches(lab: Lab): Promise<void> {
	const label = (rows: number) => `${number(rows)} CSV rows in batches`;
	const sizes = [sized(100_000), sized(1_000_000)].filter((rows) => isWanted(label(rows)));
	if (sizes.length === 0) return;
	const id = await lab.n8n.publish(chain([batchTrigger, builtIn('noOp', 1)], UNSAVED));
	const reader = async (rows: number) => {
		const link = await host('r.csv', Buffer.concat([...orderStream(rows)]));
		return ours('readFileFromLink', { link, ...batchesTo(id) });
	};
	// An idle n8n gives back V8's space for young objects, and any work at all takes it again.
	await (
		await lab.workflow([await reader(sized(100_000))])
	)();
	for (const rows of sizes) await measure(lab, label(rows), await reader(rows));
}

/** A process keeps the memory that it once needed, so this section has its own n8n. */
export async function benchMemory(): Promise<void> {
	const lab = await openLab(768);
	printHead(
		'Memory',
		'Work',
		'Time',
		'Outside the sub-workflow',
		"n8n's rise",
		'Helper',
		'Added in all',
	);
	await measureCopies(lab);
	await measureBatches(lab);
	await lab.n8n.stop();
}
