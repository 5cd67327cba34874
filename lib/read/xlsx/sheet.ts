import type { Bytes } from '../../files/file';
import { LIMITS } from '../../limits';
import { isInexact } from '../reading';
import { damaged } from '../refusals';
import type { Fault } from '../table/cells';
import { dayNumberOf } from '../workbooks/dates';
import type { NumberRule } from '../workbooks/numberFormats';
import { rowTooLarge, type SheetCell, type SheetRow } from '../workbooks/sheet';
import { RichText, unescapeControls } from './richText';
import type { SharedStrings } from './sharedStrings';
import { parseXml } from './xml';

/** What a workbook's cells refer to. */
export interface CellContext {
	/** Day numbers count from 1904, as old Macs did. */
	from1904: boolean;
	/** The writer asks for all formulas to be calculated on opening. It may have saved 0 for them. */
	isUncalculated: boolean;
	/** By a cell's style number. */
	numberRules: (NumberRule | undefined)[];
	/** The workbook names its styles but lacks them, so a date cannot be told from a number. */
	lostStyles: boolean;
	strings: SharedStrings;
}

const NO_RESULT: Fault = {
	what: 'has a formula that was saved without its result',
	advice: 'Open the file in a spreadsheet program, let it calculate, and save it again.',
};

/** The index of the column in a reference such as `AB12`. */
function columnOf(reference: string): number {
	let column = 0;
	for (let i = 0; reference.charCodeAt(i) >= 0x41; i++)
		column = column * 26 + (reference.charCodeAt(i) & 31);
	return Math.min(column - 1, LIMITS.columns);
}

function valueOf(
	text: string,
	{ t: type = 'n', s: style }: Record<string, string>,
	context: CellContext,
): SheetCell {
	if (text === '') return text;
	if (type === 's') return context.strings.at(Number(text));
	if (type === 'b') return text === '1' || text === 'true';
	if (type !== 'n' && type !== 'd') return unescapeControls(text);
	if (context.lostStyles && Number(style) > 0) throw damaged('Excel file');
	const rule = context.numberRules[Number(style ?? 0)];
	if (type === 'd' && !rule) return text;
	const number = type === 'd' ? dayNumberOf(text, context.from1904) : Number(text);
	if (!Number.isFinite(number) || isInexact(text)) return text;
	return rule ? rule(number) : number;
}

export async function* sheetRows(bytes: Bytes, context: CellContext): AsyncIterable<SheetRow[]> {
	const inlineText = new RichText();
	let rows: SheetRow[] = [];
	let row: SheetRow = { line: 0, cells: [] };
	let cell: Record<string, string> = {};
	let value: string | undefined;
	let [column, rowChars] = [-1, 0];
	let [hasFormula, isInValue] = [false, false];
	// A formula's 0 is believed only if its column has other results, above it or just below.
	const calculatedColumns = new Set<number>();
	const doubtfulZeros: [SheetRow, number][] = [];

	function checkResult(): void {
		if (value === undefined || (value === '' && cell.t !== 'str')) row.fault = NO_RESULT;
		else if (context.isUncalculated && value === '0' && !cell.t) doubtfulZeros.push([row, column]);
		else calculatedColumns.add(column);
	}

	function endCell(): void {
		column = cell.r ? columnOf(cell.r) : column + 1;
		if (column < 0) throw damaged('Excel file');
		// Some writers put an inline text in the value as well.
		const text = inlineText.take();
		if (hasFormula && text === '') checkResult();
		const content = text || valueOf(value ?? '', cell, context);
		if (content !== '') row.cells[column] = content;
	}

	const pieces = parseXml(bytes, {
		open(name, attributes) {
			if (name === 'c') {
				cell = attributes();
				value = undefined;
				hasFormula = false;
			} else if (name === 'v') {
				isInValue = true;
				value = '';
			} else if (name === 'row') {
				row = { line: Number(attributes().r) || row.line + 1, cells: [] };
				column = -1;
				rowChars = 0;
			} else {
				hasFormula ||= name === 'f';
				inlineText.open(name);
			}
		},
		text(text) {
			if (isInValue) value += text;
			else inlineText.add(text);
		},
		close(name) {
			if (name === 'c') endCell();
			else if (name === 'v') isInValue = false;
			else if (name === 'row') rows.push(row);
			else inlineText.close(name);
		},
	});
	for await (const chars of pieces) {
		if ((rowChars += chars) > 4 * LIMITS.recordChars) throw rowTooLarge(row.line);
		for (const [doubted, place] of doubtfulZeros.splice(0))
			if (!calculatedColumns.has(place)) doubted.fault = NO_RESULT;
		yield rows;
		rows = [];
	}
}
