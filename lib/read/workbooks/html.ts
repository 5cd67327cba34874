// SheetJS reads HTML by patterns: it leaves `&eacute;` as it is, joins cells that have no end tag,
// and drops the rows after a nested table. So HTML has a reader of its own.
import { LIMITS } from '../../limits';
import type { SampledFile } from '../formats';
import type { ReadOptions } from '../reading';
import { unreadable, webPage } from '../refusals';
import { encodingOf } from '../text';
import { HtmlTable } from './htmlTable';
import { scanHtml } from './htmlTokens';
import type { SheetRow, Workbook } from './sheet';
import { assertCellsWithin, damagedWorkbook, tooLarge, wholeText } from './whole';

const UNSHOWN = new Set(['script', 'style', 'title']);
const BLOCKS = new Set(['p', 'div', 'li']);

function spanOf(attribute: string | undefined): number {
	return Math.max(1, parseInt(attribute ?? '', 10) || 1);
}

/** The tables in the order that they start. */
function tablesOf(html: string): Set<HtmlTable> {
	const tables = new Set<HtmlTable>();
	const open: HtmlTable[] = [];
	let cells = 0;
	let [isShown, hasEnded, hasFrames] = [true, false, false];

	/** Rows and tables count as well, since they take memory without any cell. */
	function count(places: number): void {
		assertCellsWithin('html', (cells += places));
	}

	function startTable(): void {
		const table = new HtmlTable();
		tables.add(table);
		count(10);
		if (open.push(table) > LIMITS.jsonDepth)
			throw tooLarge('html', `is nested more than ${LIMITS.jsonDepth} deep`);
	}

	function endTable(): void {
		const table = open.pop();
		table?.endRow();
		if (!table || open.length === 0 || table.isGrid) return;
		tables.delete(table);
		open.at(-1)?.add(` ${table.rows.flat().join(' ')} `);
	}

	scanHtml(html, {
		open(name, attributes) {
			const table = open.at(-1);
			if (name === 'input' && attributes.get('type')?.toLowerCase() === 'password') throw webPage();
			isShown = !UNSHOWN.has(name);
			hasFrames ||= name === 'frameset';
			if (name === 'table') startTable();
			else if (name === 'tr') {
				count(1);
				table?.startRow();
			} else if (name === 'td' || name === 'th') {
				const [columns, rows] = [attributes.get('colspan'), attributes.get('rowspan')].map(spanOf);
				count(table?.startCell(columns, rows) ?? 0);
			} else if (name === 'br') table?.add('\n');
			else if (BLOCKS.has(name)) table?.add(' ');
		},
		close(name) {
			isShown = true;
			hasEnded ||= name === 'body' || name === 'html';
			if (name === 'table') endTable();
			else if (name === 'tr') open.at(-1)?.endRow();
			else if (name === 'td' || name === 'th') open.at(-1)?.endCell();
			else if (BLOCKS.has(name)) open.at(-1)?.add(' ');
		},
		text(text) {
			if (isShown) open.at(-1)?.add(text.replace(/[\t\n\f\r ]+/g, ' '));
		},
	});
	if (hasFrames) {
		const what = 'a workbook saved as a web page, with its sheets in other files';
		throw unreadable(what, 'Have it saved as .xlsx or CSV.');
	}
	if (tables.size === 0) throw webPage();
	if (open.length > 0 && !hasEnded) throw damagedWorkbook('html');
	while (open.length > 0) endTable();
	return tables;
}

/** A page may name its own encoding, which counts unless the settings or the server name one. */
function htmlEncodingOf({ head, contentType = '' }: SampledFile, options: ReadOptions): string {
	// A name that could be read as single bytes cannot be right about UTF-16.
	const named = /<meta\s[^<>]*charset=["']?(?!utf-16|unicode)([\w-]+)/i.exec(
		head.toString('latin1'),
	);
	return encodingOf(options.encoding, head, `${contentType};charset=${named?.[1] ?? ''}`);
}

function* rowsOf(tables: Set<HtmlTable>): Iterable<SheetRow> {
	let line = 0;
	for (const table of tables) {
		for (const cells of table.rows) yield { line: ++line, cells };
		line++;
	}
}

/** As in Excel, all tables make one sheet. An empty row sets each apart from the next. */
export async function openHtml(file: SampledFile, options: ReadOptions): Promise<Workbook> {
	const tables = tablesOf(await wholeText('html', file.bytes, htmlEncodingOf(file, options)));
	return { sheets: [{ name: 'Sheet1', isHidden: false, rows: () => [rowsOf(tables)] }] };
}
