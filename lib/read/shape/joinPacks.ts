import { isDeepStrictEqual } from 'node:util';
import { REPEAT, type PackedRows, type PackedTable, type RowsSize } from '../packedRows';

const SMALL = { values: 1024, chars: 16 * 1024 };
const MOST_JOINED = 32;

const namesOf = (pack: PackedRows): string[] | undefined =>
	'names' in pack ? pack.names : undefined;

function joinLists(lists: string[]): string {
	return `[${lists
		.map((list) => list.slice(1, -1))
		.filter(Boolean)
		.join(',')}]`;
}

function joinTables(tables: PackedTable[]): PackedTable {
	const slots = new Int32Array(tables.reduce((sum, table) => sum + table.slots.length, 0));
	let [text, at] = ['', 0];
	for (const table of tables) {
		const cellsBefore = at / 2;
		for (let i = 0; i < table.slots.length; i += 2) {
			const start = table.slots[i];
			const end = table.slots[i + 1];
			slots[at++] = start < 0 ? start : text.length + start;
			slots[at++] = end + (start === REPEAT ? cellsBefore : text.length);
		}
		text += table.text;
	}
	return {
		names: tables[0].names,
		slots,
		text,
		numbers: new Float64Array(tables.flatMap(({ numbers }) => [...numbers])),
		others: joinLists(tables.map(({ others }) => others)),
	};
}

/** The packs are all JSON, or all tables with the same columns. */
function* joined(packs: PackedRows[]): Iterable<PackedRows> {
	if (packs.length < 2) return yield* packs;
	const total = (key: keyof RowsSize): number => packs.reduce((sum, pack) => sum + pack[key], 0);
	const size = { count: total('count'), chars: total('chars'), values: total('values') };
	yield 'names' in packs[0]
		? { ...joinTables(packs as PackedTable[]), ...size }
		: { json: joinLists((packs as { json: string }[]).map(({ json }) => json)), ...size };
}

/** Conditions leave a few rows of each batch, and sending each few alone costs more than finding them. */
export async function* joinSmallPacks(
	packs: AsyncIterable<PackedRows>,
): AsyncGenerator<PackedRows> {
	const held: PackedRows[] = [];
	try {
		for await (const pack of packs) {
			// An empty pack is a signal to the caller, and must not wait.
			const waits = pack.count > 0 && pack.values < SMALL.values && pack.chars < SMALL.chars;
			const fits = held.length > 0 && isDeepStrictEqual(namesOf(pack), namesOf(held[0]));
			if (!waits || !fits || held.length === MOST_JOINED) yield* joined(held.splice(0));
			if (waits) held.push(pack);
			else yield pack;
		}
	} catch (error) {
		// The rows before a fault go out before it.
		yield* joined(held);
		throw error;
	}
	yield* joined(held);
}
