import type { IDataObject, INodeExecutionData } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import type { ReadEvent } from '../../lib/jobs/read';
import type { LeftOut } from '../../lib/read/notes';
import { unpackRows, type PackedRows } from '../../lib/read/packedRows';
import { addField, type Row } from '../../lib/read/reading';
import { costOf } from '../run/budget';
import type { ReadPlan } from './plan';

/** What one file gave. */
export interface FileResult {
	items: INodeExecutionData[];
	/** For the second output. */
	leftOut: INodeExecutionData[];
	rows: number;
	end: Extract<ReadEvent, { kind: 'end' }>;
}

const FAILURE_KEYS = ['error', 'message', 'details'];

/** n8n takes rows of two shapes for failed items, and would merge the input's link into one. */
function asData(row: Row): IDataObject {
	if (row.$error !== undefined && row.$json !== undefined) {
		throw new FileError(
			'n8n reserves rows with both a "$error" and a "$json" column',
			"Leave one of them out with 'Columns'.",
		);
	}
	// A key without a value changes the shape, and is in no saved or shown data.
	if (row.error && Object.keys(row).every((key) => FAILURE_KEYS.includes(key)))
		row._row = undefined;
	return row as IDataObject;
}

export function rowsOf(packed: PackedRows, { kept }: ReadPlan): IDataObject[] {
	const rows = unpackRows(packed);
	if (kept) for (const row of rows) addField(row, kept.prefix, kept.fields, 'Put Them Under');
	const names = 'names' in packed && !kept ? packed.names : undefined;
	const areHarmless = names && !names.includes('error') && !names.includes('$error');
	return areHarmless ? (rows as IDataObject[]) : rows.map(asData);
}

/** All rows share their kept fields here, but the next node that changes them makes a copy for each. */
export function costOfRows(packed: PackedRows, { kept }: ReadPlan): number {
	return costOf(packed) + packed.count * (kept?.costPerRow ?? 0);
}

export function leftOutItem(
	{ member, line, kind, reason, text }: LeftOut,
	fileName: string,
	{ parameters }: ReadPlan,
): INodeExecutionData {
	return {
		json: { file: member ?? fileName, line: line ?? null, kind, reason, text },
		pairedItem: { item: parameters.index },
	};
}

export function costOfLeftOut(parts: LeftOut[]): number {
	const chars = parts.reduce((sum, { reason, text }) => sum + reason.length + text.length, 0);
	return costOf({ count: parts.length, values: 6 * parts.length, chars });
}
