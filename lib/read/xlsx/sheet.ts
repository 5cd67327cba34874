import type { Bytes } from '../../files/file';
import { LIMITS } from '../../limits';
import { placeName } from '../notes';
import { isInexact, type ReadOptions } from '../reading';
import { damaged } from '../refusals';
import { tooManyColumns, type Cell, type Fault, type Records } from '../table/cells';
import { recordTooLarge } from '../text';
import { isoText } from './dates';
import { StringCollector, type Workbook } from './workbook';
import { parseXml } from './xml';

const NO_RESULT: Fault = {
	what: 'has a formula that was saved without its result',
	advice: 'Open the file in a spreadsheet program and save it again.',
};

/** The index of the column in a reference such as `AB12`. */
function columnOf(reference: string): number {
	let column = 0;
	for (let i = 0; reference.charCodeAt(i) >= 0x41; i++)
		column = column * 26 + (reference.charCodeAt(i) & 31);
	return column - 1;
}

function valueOf(
	text: string,
	{ t: type, s: style }: Record<string, string>,
	workbook: Workbook,
): Cell {
	if (text === '') return text;
	if (type === 'b') return text === '1' || text === 'true';
	if (type === 's') {
		const shared = workbook.strings[Number(text)] as string | undefined;
		if (shared === undefined) throw damaged('Excel file');
		return shared;
	}
	if (type && type !== 'n') return text;
	const number = Number(text);
	const dateStyle = workbook.dateStyles[Number(style ?? 0)];
	if (dateStyle) return isoText(number, dateStyle, workbook.from1904);
	return Number.isNaN(number) || isInexact(text) ? text : number;
}

export async function* sheetRecords(
	bytes: Bytes,
	workbook: Workbook,
	options: ReadOptions,
): AsyncIterable<Records> {
	const collector = new StringCollector();
	let batch: Records = { cells: [], lines: [] };
	let cells: Cell[] = [];
	let cell: Record<string, string> = {};
	let [line, lastLine, column, rowChars] = [0, 0, -1, 0];
	let [hasFormula, lacksResult] = [false, false];

	function endCell(): void {
		column = cell.r ? columnOf(cell.r) : column + 1;
		const text = collector.take();
		lacksResult ||= hasFormula && text === '' && cell.t !== 'str';
		const value = valueOf(text, cell, workbook);
		const trimmed = options.trim && typeof value === 'string' ? value.trim() : value;
		if (trimmed === '') return;
		if (column < 0) throw damaged('Excel file');
		if (column >= LIMITS.columns) throw tooManyColumns(placeName('Row', line));
		while (cells.length < column) cells.push('');
		cells[column] = trimmed;
	}

	function endRow(): void {
		if (line <= (options.skipLines ?? 0) || (cells.length === 0 && !lacksResult)) return;
		// A sheet leaves out its empty rows, which set titles and tables apart.
		if (line > lastLine + 1) batch.lines[batch.cells.push([]) - 1] = line - 1;
		if (lacksResult) (batch.faults ??= new Map()).set(batch.cells.length, NO_RESULT);
		batch.cells.push(cells);
		batch.lines.push((lastLine = line));
	}

	const pieces = parseXml(bytes, {
		open(name, attributes) {
			if (name === 'c') {
				cell = attributes();
				hasFormula = false;
			} else if (name === 'row') {
				line = Number(attributes().r ?? line + 1);
				[cells, column, rowChars, lacksResult] = [[], -1, 0, false];
			} else {
				hasFormula ||= name === 'f';
				collector.open(name);
			}
		},
		text: (text) => collector.add(text),
		close(name) {
			if (name === 'c') endCell();
			else if (name === 'row') endRow();
			else collector.close(name);
		},
	});
	for await (const chars of pieces) {
		if ((rowChars += chars) > 4 * LIMITS.recordChars)
			throw recordTooLarge(line, 'Check where the file came from.');
		yield batch;
		batch = { cells: [], lines: [] };
	}
}
