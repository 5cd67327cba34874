// The table logic of every tabular format. `detectLayout` judges a sample, and `TableBody` applies
// the result. Only the last records are held back, since they may be a footer.
import { FileError } from '../../errors';
import { count, quote } from '../../wording';
import { placeName } from '../notes';
import type { ReadContext, Rows } from '../reading';
import { TableBody } from './body';
import {
	BuiltRecord,
	countFilled,
	holds,
	textOf,
	type LineWord,
	type Records,
	type TableRecord,
} from './cells';
import { detectLayout } from './layout';

const SAMPLE_RECORDS = 1000;
const FOOTER_RECORDS = 100;
/** Very wide or very long records end both sooner, so that memory stays bounded. */
const MOST_WEIGHT = 2_000_000;
const FEWEST_RECORDS = 6;

/** How many of `records` fit the bound, from their start. */
function countWithin(records: TableRecord[], most: number): number {
	let taken = 0;
	for (let weight = 0; taken < Math.min(most, records.length); taken++) {
		if (weight > MOST_WEIGHT && taken >= FEWEST_RECORDS) break;
		weight += records[taken].size + 50 * records[taken].width;
	}
	return taken;
}

function footerStart(records: TableRecord[]): number {
	return records.length - countWithin(records.slice(-FOOTER_RECORDS).reverse(), FOOTER_RECORDS);
}

/** Judges the first records, and takes the titles and the header out of them. */
function openBody(
	records: TableRecord[],
	sampleSize: number,
	context: ReadContext,
	lineWord: LineWord,
): TableBody {
	const { options, notes } = context;
	const layout = detectLayout(records.slice(0, sampleSize), options, lineWord);
	const { titles, header } = layout;
	for (const { fault, line } of header)
		if (fault) throw new FileError(`${placeName(lineWord, line)} ${fault.what}`, fault.advice);
	const body = new TableBody(layout, context, lineWord);
	for (const title of titles)
		body.leaveOut(
			/^(#|\/\/)/.test(title.text) ? 'comment' : 'title',
			title,
			'stands above the table',
		);
	if (titles.length > 0) {
		const lines = count(titles.length, lineWord.toLowerCase());
		notes.remark(`skipped ${lines} above the table (${quote(textOf(titles[0].cells))})`);
	}
	if (header.length === 0 && options.headerRows === undefined)
		notes.remark(`the first ${lineWord.toLowerCase()} is data, so the columns are numbered`);
	records.splice(0, titles.length + header.length);
	return body;
}

/** Gives the rows that the steps add even if one throws, since a row limit may end the read first. */
function* rowsOf(body: TableBody, ...steps: Iterable<Rows>[]): Iterable<Rows> {
	try {
		for (const step of steps) yield* step;
	} catch (error) {
		yield* body.output.take();
		throw error;
	}
	yield* body.output.take();
}

export async function* readRecords(
	batches: AsyncIterable<TableRecord[]>,
	context: ReadContext,
	lineWord: LineWord,
): AsyncIterable<Rows> {
	const { options, notes } = context;
	const { skipLastRows = 0, detectLayout: guesses } = options;
	let held: TableRecord[] = [];
	let body: TableBody | undefined;
	let afterGap = false;

	function hold(records: TableRecord[]): void {
		for (let i = 0; i < records.length; i++) {
			const record = records[i];
			const isEmpty = holds(record, 0, '') && !record.fault && countFilled(record.cells, 1) === 0;
			if (isEmpty && (guesses || record.width <= 1)) {
				if (record.width > 1) notes.tally('empty row|dropped');
				afterGap = true;
			} else {
				record.afterGap = afterGap;
				afterGap = false;
				held.push(record);
			}
		}
	}

	for await (const records of batches) {
		hold(records);
		if (!body) {
			const sampleSize = countWithin(held, SAMPLE_RECORDS);
			if (sampleSize >= held.length - skipLastRows) continue;
			body = openBody(held, sampleSize, context, lineWord);
		}
		const end = Math.max(0, footerStart(held) - skipLastRows);
		yield* rowsOf(body, body.take(held, end));
		held = held.slice(end);
	}

	const skipped = held.splice(Math.max(0, held.length - skipLastRows));
	if (skipped.length > 0) notes.remark(`skipped the last ${count(skipped.length, 'row')}`);
	for (const { line, text } of skipped)
		notes.leaveOut({
			kind: 'footer',
			line,
			reason: "'Skip Last Rows (Footer)' leaves it out",
			text,
		});
	if (!body && held.length === 0) return;
	const table = body ?? openBody(held, countWithin(held, SAMPLE_RECORDS), context, lineWord);
	const end = guesses && options.skipLastRows === undefined ? footerStart(held) : held.length;
	yield* rowsOf(table, table.take(held, end), table.takeLast(held.slice(end)));
}

/** Finds the table among the rows of a sheet. */
export function readTable(
	batches: AsyncIterable<Records>,
	context: ReadContext,
	lineWord: LineWord,
): AsyncIterable<Rows> {
	async function* records(): AsyncIterable<TableRecord[]> {
		for await (const { cells, lines, faults } of batches)
			yield cells.map((row, i) => new BuiltRecord(row, lines[i], faults?.get(i)));
	}
	return readRecords(records(), context, lineWord);
}
