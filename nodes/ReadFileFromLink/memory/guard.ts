import type { IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { breathe } from '../../../lib/breathe';
import { MIB } from '../../../lib/limits';
import { count } from '../../../lib/wording';
import { Compactor } from './compact';
import { assertRoom, hasRoom, isRoomy, outOfMemory } from './heap';
import { SaveCost, roughSaveCost } from './saveCost';
import { savingWeight } from './saving';

/** n8n copies each item for the next node. */
const BYTES_TO_PASS_AN_ITEM_ON = 110;

/** What a run's rows will still need. It ends when they are collected, after n8n has saved them. */
interface Claim {
	holder: WeakRef<object>;
	bytes: number;
}

const claims = new Set<Claim>();
/** A claim this small is not worth keeping beyond its node. */
const NEGLIGIBLE_BYTES = MIB;

function claimed(): number {
	let total = 0;
	for (const claim of claims) {
		if (claim.holder.deref()) total += claim.bytes;
		else claims.delete(claim);
	}
	return total;
}

/** n8n stores a sub-workflow's input before it starts, whatever the settings for saving. */
export async function assertRoomForBatch(
	batch: INodeExecutionData[],
	advice: string,
): Promise<void> {
	const passingOn = batch.length * BYTES_TO_PASS_AN_ITEM_ON;
	if (isRoomy(passingOn + batch.length * roughSaveCost(batch[0].json))) return;
	const cost = new SaveCost();
	for (let at = 0; at < batch.length; at += cost.add(batch, at)) await breathe();
	await assertRoom(passingOn + cost.bytes, advice);
}

/** One file's part of a run's claim. */
export class Share {
	readonly items: INodeExecutionData[] = [];
	compacted = 0;
	/** So many items were counted value by value, and came to `exactBytes`. */
	counted = 0;
	exactBytes = 0;
	/** An upper bound for the others. */
	roughBytes = 0;
}

/** Stops a read while n8n can still hold, pass on and save the items that the run has so far. */
export class MemoryGuard {
	private readonly weight: number;
	private readonly claim: Claim = { holder: new WeakRef(this), bytes: 0 };
	/** The shares with items that are not yet compacted and counted. */
	private readonly unsettled = new Set<Share>();
	private readonly compactor = new Compactor();
	private cost?: SaveCost;

	constructor(context: IExecuteFunctions) {
		this.weight = savingWeight(context);
		claims.add(this.claim);
	}

	async add(share: Share, batch: INodeExecutionData[]): Promise<void> {
		if (batch.length === 0) return;
		for (const item of batch) share.items.push(item);
		const saving = this.weight && this.weight * roughSaveCost(batch[0].json);
		this.update(
			share,
			share.exactBytes,
			share.roughBytes + batch.length * (BYTES_TO_PASS_AN_ITEM_ON + saving),
		);
		this.unsettled.add(share);
		if (isRoomy(claimed())) return;

		await this.settle();
		if (await hasRoom(claimed)) return;
		const rows = count(share.items.length, 'row');
		this.drop(share);
		throw outOfMemory(
			`The file has too many rows for n8n's memory (stopped at ${rows}). Set 'Output' to batches`,
			"'Batches to a Sub-Workflow' reads files of any size. 'Columns' and 'Row Limit' also save memory.",
		);
	}

	/** For a file that failed. Its rows go at once, so that the other files and runs get their room. */
	drop(share: Share): void {
		share.items.length = share.compacted = share.counted = 0;
		this.unsettled.delete(share);
		this.update(share, 0, 0);
	}

	/** Ties the claim to the run's output, which outlives the node. */
	end(output: INodeExecutionData[]): void {
		if (output.length === 0 || this.claim.bytes < NEGLIGIBLE_BYTES) claims.delete(this.claim);
		else this.claim.holder = new WeakRef(output[0].json);
	}

	/** Waits for a crowded heap, as it takes longer than reading the rows did. */
	private async settle(): Promise<void> {
		for (const share of this.unsettled) {
			while (this.compactMore(share) || (this.weight > 0 && this.countMore(share))) await breathe();
			this.unsettled.delete(share);
		}
	}

	private compactMore(share: Share): boolean {
		share.compacted += this.compactor.add(share.items, share.compacted);
		return share.compacted < share.items.length;
	}

	private countMore(share: Share): boolean {
		const cost = (this.cost ??= new SaveCost());
		const [before, left] = [cost.bytes, share.items.length - share.counted];
		const done = cost.add(share.items, share.counted);
		share.counted += done;
		const bytes = done * BYTES_TO_PASS_AN_ITEM_ON + this.weight * (cost.bytes - before);
		this.update(
			share,
			share.exactBytes + bytes,
			done < left ? share.roughBytes * (1 - done / left) : 0,
		);
		return done < left;
	}

	private update(share: Share, exactBytes: number, roughBytes: number): void {
		this.claim.bytes += exactBytes + roughBytes - share.exactBytes - share.roughBytes;
		Object.assign(share, { exactBytes, roughBytes });
	}
}
