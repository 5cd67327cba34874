// The table logic of every tabular format. `detectLayout` judges a sample, and `TableBody` applies
// the result. Only the last records are held back, since they may be a footer.
import { FileError } from '../../errors';
import { count, quote } from '../../wording';
import { placeName } from '../notes';
import type { ReadContext, Rows } from '../reading';
import { TableBody } from './body';
import {
	BuiltRecord,
	recordsIn,
	textOf,
	type LineWord,
	type RecordBatch,
	type Records,
	type TableRecord,
} from './cells';
import { Held } from './held';
import { detectLayout } from './layout';

/** Judges the first records, and takes the titles and the header out of them. */
function openBody(
	{ records, sampleSize }: Held,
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
	batches: AsyncIterable<RecordBatch>,
	context: ReadContext,
	lineWord: LineWord,
): AsyncIterable<Rows> {
	const { options, notes } = context;
	const { skipLastRows = 0, detectLayout: guesses } = options;
	const held = new Held(context);
	let body: TableBody | undefined;

	for await (const batch of batches) {
		if (batch.length === 0) continue;
		notes.tallies.reach(held.firstLine);
		if (!Array.isArray(batch) && body && held.isReplacedBy(batch)) {
			yield* rowsOf(body, held.replaceBy(batch, body));
			continue;
		}
		if (body) yield* rowsOf(body, held.endRun(body));
		held.add(Array.isArray(batch) ? batch : recordsIn(batch));
		if (!body && held.sampleSize >= held.records.length - skipLastRows) continue;
		body ??= openBody(held, context, lineWord);
		yield* rowsOf(body, held.passOn(body));
	}

	if (body) yield* rowsOf(body, held.endRun(body));
	const { records } = held;
	const skipped = records.splice(Math.max(0, records.length - skipLastRows));
	if (skipped.length > 0) notes.remark(`skipped the last ${count(skipped.length, 'row')}`);
	for (const { line, text } of skipped)
		notes.leaveOut({
			kind: 'footer',
			line,
			reason: "'Skip Last Rows (Footer)' leaves it out",
			text,
		});
	if (body || records.length > 0) {
		body ??= openBody(held, context, lineWord);
		const end = guesses && options.skipLastRows === undefined ? held.footerStart : records.length;
		yield* rowsOf(body, body.take(records, end), body.takeLast(records.slice(end)));
	}
	notes.tallies.reach(Infinity);
}

async function* recordsOf(batches: AsyncIterable<Records>): AsyncIterable<TableRecord[]> {
	for await (const { cells, lines, faults } of batches)
		yield cells.map((row, i) => new BuiltRecord(row, lines[i], faults?.get(i)));
}

/** Finds the table among the rows of a sheet. */
export function readTable(
	batches: AsyncIterable<Records>,
	context: ReadContext,
	lineWord: LineWord,
): AsyncIterable<Rows> {
	return readRecords(recordsOf(batches), context, lineWord);
}
