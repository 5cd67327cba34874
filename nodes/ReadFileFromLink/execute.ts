import type { IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { joined } from '../../lib/lists';
import { withReservation, type Reservation } from '../run/budget';
import { execute } from '../run/execute';
import { redactedFailure } from '../run/failedItems';
import { each } from '../run/itemLoop';
import type { NodeRun } from '../run/nodeRun';
import { readInBatches } from './batches/batches';
import { readIntoItems } from './items';
import { planReads } from './plan';
import { previewOf } from './preview';
import type { FileResult } from './rows';
import { addRunLines } from './runLines';
import { properties } from './settings';

export function readFileFromLink(context: IExecuteFunctions): Promise<INodeExecutionData[][]> {
	return execute(context, { properties, failedItem: redactedFailure }, (run) =>
		withReservation(context, (reservation) => read(run, reservation)),
	);
}

async function read(run: NodeRun, reservation: Reservation): Promise<INodeExecutionData[][]> {
	const { context, settings } = run;
	const preview = previewOf(run);
	const plans = await planReads(run, preview?.isFirstFileOnly ?? false);
	const planned = plans.flatMap((plan) => (plan.failure ? [] : [plan.value]));
	for (const plan of planned) preview?.limit(plan);
	const outcomes =
		!preview && settings.raw('output') === 'subWorkflow'
			? await readInBatches(run, plans, reservation)
			: await each(run, plans, (plan) => readIntoItems(run, plan, reservation), {
					stopsAtFailure: true,
				});

	const results: FileResult[] = [];
	const parts: INodeExecutionData[][] = [];
	for (const { itemIndex, ...outcome } of outcomes) {
		if (outcome.failure) {
			parts.push([redactedFailure(context, outcome.failure, itemIndex)]);
			continue;
		}
		preview?.finish(outcome.value, itemIndex);
		results.push(outcome.value);
		parts.push(outcome.value.items);
	}
	const output = joined(parts);
	const hasConditions = planned.some(({ job }) => job.options.conditions.length > 0);
	addRunLines(context, results, hasConditions);
	const hasSecondOutput = settings.raw('options.onBadRow') === 'output';
	return hasSecondOutput ? [output, results.flatMap(({ leftOut }) => leftOut)] : [output];
}
