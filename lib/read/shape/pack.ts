import type { PackedRows } from '../packedRows';
import { entriesOf, type LazyRow, type Rows } from '../reading';
import { PACK, addValue, hasRoom } from './size';
import { TablePacker } from './tablePacker';

export const NO_ROWS: PackedRows = { json: '[]', count: 0, chars: 0, values: 0 };

function packTable(names: string[], rows: (unknown[] | LazyRow)[], start: number): PackedRows {
	const mostRows = Math.min(rows.length - start, Math.ceil(PACK.values / (names.length + 1)));
	const packer = new TablePacker(names, mostRows);
	for (let i = 0; i < mostRows && hasRoom(packer.size); i++) packer.add(rows[start + i]);
	return packer.finish();
}

/** Rows are measured before they are written out, as many may share one large value. */
function packRecords({ rows, json }: Rows, start: number): PackedRows {
	const size = { count: 0, chars: 0, values: 0 };
	while (start + size.count < rows.length && hasRoom(size))
		addValue(size, rows[start + size.count++]);
	const fits = json && size.count === rows.length && json.length <= PACK.chars;
	return { json: fits ? json : JSON.stringify(rows.slice(start, start + size.count)), ...size };
}

export function* packRows(batch: Rows): Iterable<PackedRows> {
	const table = batch.lazyRows ?? batch.cells;
	for (let at = 0; at < entriesOf(batch).length;) {
		const pack = table ? packTable(batch.columns ?? [], table, at) : packRecords(batch, at);
		at += pack.count;
		yield pack;
	}
}
