import type { INodeExecutionData } from 'n8n-workflow';

/** From this length, V8 keeps a cell as a window on the whole piece of the file that it came from. */
const SHORTEST_WINDOW = 13;
/** Longer texts seldom repeat, and V8 hashes the longest ones by their length alone. */
const LONGEST_SHARED = 200;
const MOST_SHARED = 20_000;
const WORK_PER_STEP = 500_000;
const WORK_PER_VALUE = 40;

function copyOf(text: string): string {
	return text.length < SHORTEST_WINDOW ? text : (JSON.parse(JSON.stringify(text)) as string);
}

/** Makes rows smaller and leaves them equal: repeated texts are shared, and windows become copies. */
export class Compactor {
	private readonly texts = new Map<string, string>();

	/** Compacts as many items from `start` as take a few milliseconds, and gives their number. */
	add(items: INodeExecutionData[], start: number): number {
		let next = start;
		for (let work = 0; next < items.length && work < WORK_PER_STEP; next++) {
			const row = items[next].json;
			for (const key in row) {
				const value = row[key];
				work += WORK_PER_VALUE;
				if (typeof value !== 'string') continue;
				work += value.length;
				row[key] = value.length > LONGEST_SHARED ? copyOf(value) : this.shared(value);
			}
		}
		return next - start;
	}

	private shared(text: string): string {
		let known = this.texts.get(text);
		if (known === undefined) {
			if (this.texts.size >= MOST_SHARED) this.texts.clear();
			known = copyOf(text);
			this.texts.set(known, known);
		}
		return known;
	}
}
