import { FileError } from '../../errors';
import { quote } from '../../wording';
import type { ReadOptions } from '../reading';
import {
	countFilled,
	extentOf,
	isAllLabels,
	kindOf,
	textOf,
	valueColumnsOf,
	type Cell,
	type TableRecord,
} from './cells';
import { countTitles, hasCaption } from './titles';

export interface Layout {
	titles: TableRecord[];
	header: TableRecord[];
	body: TableRecord[];
}

function isYear(cell: Cell): boolean {
	return /^(1[89]|2[01])\d\d$/.test(String(cell));
}

/** Names such as `name,1,2,3`, or the `0,1,2` that data frames write. */
function isNumbering(numbers: Cell[], all: Cell[]): boolean {
	const counts = numbers.every((cell, i) => String(cell) === String(Number(numbers[0]) + i));
	return (
		counts && numbers.length >= 3 && (String(numbers[0]) === '0' || kindOf(all[0]) !== 'number')
	);
}

function isPlainlyData([{ cells }, ...body]: TableRecord[]): boolean {
	const columns =
		body.length > 0 ? valueColumnsOf(body) : valueColumnsOf([{ cells } as TableRecord]);
	const named = [...columns].filter(([column]) => kindOf(cells[column]) !== 'missing');
	if (named.length === 0) return repeatsBelow(cells, body);
	const alike = named.filter(([column, kind]) => kindOf(cells[column]) === kind);
	if (alike.length < 0.8 * named.length) return false;
	const names = alike.map(([column]) => cells[column]);
	const holdsYears = body.length > 0 && alike.every(([column]) => isYear(body[0].cells[column]));
	return !(names.every(isYear) && !holdsYears) && !isNumbering(names, cells);
}

/** In a table of words, a first line is data if most of its words recur in their columns. */
function repeatsBelow(cells: Cell[], body: TableRecord[]): boolean {
	const others = body.filter((record) => cells.some((cell, i) => record.cells[i] !== cell));
	const recurring = cells.filter(
		(cell, i) => cell !== '' && others.filter((record) => record.cells[i] === cell).length >= 2,
	);
	return recurring.length >= 2 && 2 * recurring.length >= cells.length;
}

/** A second line of names or units above columns of values. */
function continuesHeader(header: TableRecord, [second, ...body]: TableRecord[]): boolean {
	if (!second || second.afterGap || String(second.cells) === String(header.cells)) return false;
	const above = [...valueColumnsOf(body).keys()].map((column) => second.cells[column] ?? '');
	const labels = above.filter((cell) => kindOf(cell) === 'label').map(String);
	const hasValues = above.some((cell) => !['label', 'missing'].includes(kindOf(cell)));
	if (hasValues) return false;
	// Units stand only over the values, and leave out even the first cell that every row has.
	const lacksFirst = second.cells[0] === '' && body.every(({ cells }) => cells[0] !== '');
	if (lacksFirst && countFilled(above) === countFilled(second.cells)) return true;
	if (labels.length === 0) return false;
	const hasHoles = countFilled(header.cells) < extentOf(second.cells) - 1;
	return labels.length >= 2 || hasHoles || /^[([].*[)\]]$/.test(labels[0]);
}

/** Group names that each span several columns, as merged cells leave them. */
function isGroupRow(above: TableRecord | undefined, header: TableRecord): boolean {
	if (!above || header.afterGap || hasCaption(above.cells)) return false;
	const filled = countFilled(above.cells);
	const start = above.cells.findIndex((cell) => cell !== '');
	return filled >= 2 && extentOf(above.cells) - start > filled && isAllLabels(header.cells);
}

/** Splits the first records into titles, header and body. Throws where that would be a guess. */
export function findLayout(sample: TableRecord[], options: ReadOptions, lineWord: string): Layout {
	const { headerRows, skipLines } = options;
	const at = (start: number, rows: number): Layout => ({
		titles: sample.slice(0, start),
		header: sample.slice(start, start + rows),
		body: sample.slice(start + rows),
	});
	if (headerRows === 0) return at(0, 0);

	let start = skipLines === undefined ? countTitles(sample) : 0;
	const above = sample[start - 1] as TableRecord | undefined;
	const hasGroups = isGroupRow(above, sample[start]);
	const isCellsAbove = above !== undefined && above.cells.length > 1 && !sample[start].afterGap;
	// A header with few names looks like a title, until the line under it turns out to be data.
	if (hasGroups || (isCellsAbove && isPlainlyData(sample.slice(start)))) start--;
	if (headerRows !== undefined) return at(start, headerRows);

	const header = sample[start];
	const place = `${lineWord} ${header.line}`;
	if (hasGroups || continuesHeader(header, sample.slice(start + 1))) {
		throw new FileError(
			`${place} and the next one both look like column names. Set 'Header Rows'`,
			`The second reads ${quote(textOf(sample[start + 1].cells))}. Set 'Header Rows' to 2 to join the two, or to 1 if it is data.`,
		);
	}
	if (isPlainlyData(sample.slice(start))) {
		throw new FileError(
			`${place} looks like data, not column names. Set 'Header Row'`,
			`It reads ${quote(textOf(header.cells))}. Add the option 'Header Row', and turn it off if the file has no names, or leave it on to use these.`,
		);
	}
	return at(start, 1);
}
