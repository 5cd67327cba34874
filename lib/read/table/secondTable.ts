import { FileError } from '../../errors';
import { formatNumber, quote } from '../../wording';
import { firstText, isLone, textOf, type TableRecord } from './cells';
import {
	columnsOf,
	commonKind,
	isCaption,
	isValue,
	isWord,
	looksLikeNames,
	namesValues,
} from './kinds';

/** How many records below a possible header show whether it is one. */
export const LOOK_AHEAD = 5;

/** Whether a record below a gap or a footer names the records that follow it. `sample` starts the first table. */
export function startsTable(records: TableRecord[], index: number, sample: TableRecord[]): boolean {
	const record = records[index];
	if (!looksLikeNames(record.cells) || isCaption(firstText(record.cells))) return false;
	const following = records.slice(index + 1, index + 1 + LOOK_AHEAD);
	const end = following.findIndex((next) => next.afterGap || isLone(next));
	const rows = end < 0 ? following : following.slice(0, end);
	if (rows.length === 0) return false;

	const above = columnsOf(sample.filter(({ line }) => line < record.line));
	const hasOwnWidth =
		record.width !== above.length && rows.every(({ width }) => width === record.width);
	if (hasOwnWidth && rows.length > 2 && record.width > 2) return true;
	if (!namesValues(record, rows)) return false;
	// Two short lines of two cells are more likely details, such as who printed the report and when.
	if (hasOwnWidth) return rows.length > 1 || record.width > 2;
	return above.every((cells, i) => !isValue(commonKind(cells)) || isWord(record.cell(i)));
}

export function secondTable(record: TableRecord, place: string, rowsAbove: number): FileError {
	return new FileError(
		`${place} seems to start a second table (${quote(textOf(record.cells))})`,
		`Set 'Row Limit' to ${formatNumber(rowsAbove)} for the first table, 'Skip Lines Above Header' to ${formatNumber(record.line - 1)} for the second, or 'Skip Last Rows (Footer)' for a footer. If it is a row, turn 'Detect Layout' off.`,
	);
}
