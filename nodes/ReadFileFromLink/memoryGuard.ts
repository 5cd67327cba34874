import type { IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { breathe } from '../../lib/breathe';
import { count } from '../../lib/wording';
import { hasRoom, outOfMemory, surelyHasRoom } from './heap';
import { SaveCost, roughSaveCost } from './saveCost';

/** n8n copies each item for the next node. */
const BYTES_TO_PASS_AN_ITEM_ON = 110;

/** What the rows of every run in this process will still need. It ends when they are collected. */
const claims = new Set<{ firstItem: WeakRef<object>; bytes: number }>();

function claimed(): number {
	let total = 0;
	for (const claim of claims) {
		if (claim.firstItem.deref()) total += claim.bytes;
		else claims.delete(claim);
	}
	return total;
}

/** How much of the cost of saving the run will come. The editor is also sent a copy. */
function savingWeight(context: IExecuteFunctions): number {
	if (context.getMode() === 'manual') return 1.5;
	const { saveDataSuccessExecution: chosen = 'DEFAULT', saveExecutionProgress } =
		context.getWorkflowSettings?.() ?? {};
	const setting = chosen === 'DEFAULT' ? process.env.EXECUTIONS_DATA_SAVE_ON_SUCCESS : chosen;
	return saveExecutionProgress === true || setting !== 'none' ? 1 : 0;
}

/** Stops a read while n8n can still hold, pass on and save the items that it has so far. */
export class MemoryGuard {
	private readonly weight: number;
	private claim?: { firstItem: WeakRef<object>; bytes: number };
	private cost?: SaveCost;
	private counted = 0;

	constructor(
		context: IExecuteFunctions,
		private readonly items: INodeExecutionData[],
	) {
		this.weight = savingWeight(context);
	}

	/** Call it after adding items. */
	async check(): Promise<void> {
		const { items } = this;
		if (items.length === this.counted) return;
		if (!this.claim) claims.add((this.claim = { firstItem: new WeakRef(items[0].json), bytes: 0 }));
		const { claim } = this;
		const added = items.length - this.counted;
		this.counted = items.length;
		claim.bytes +=
			added *
			(BYTES_TO_PASS_AN_ITEM_ON +
				(this.weight && this.weight * roughSaveCost(items[items.length - 1].json)));
		if (surelyHasRoom(claimed())) return;

		if (this.weight > 0) {
			const cost = (this.cost ??= new SaveCost());
			while (cost.add(items)) await breathe();
			claim.bytes = items.length * BYTES_TO_PASS_AN_ITEM_ON + this.weight * cost.bytes;
		}
		if (await hasRoom(claimed)) return;
		this.release();
		throw outOfMemory(
			`The file has too many rows for n8n's memory (stopped at ${count(items.length, 'row')}). Set 'Output' to batches`,
			"'Batches to a Sub-Workflow' reads files of any size. 'Columns' and 'Row Limit' also save memory.",
		);
	}

	release(): void {
		if (this.claim) claims.delete(this.claim);
	}
}
