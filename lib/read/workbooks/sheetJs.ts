import * as XLSX from '@e965/xlsx';
import { FileError } from '../../errors';
import type { SampledFile } from '../formats';
import type { Cell } from '../table/cells';
import { numberRuleOf, type NumberRule } from './numberFormats';
import { PARSERS, type Parse } from './parsers';
import type { Sheet, SheetRow, Workbook } from './sheet';
import { damagedWorkbook, passwordProtected } from './whole';

/** Values and format codes only. Dates stay numbers, so that the rules of .xlsx apply. */
const OPTIONS: XLSX.ParsingOptions = {
	type: 'buffer',
	dense: true,
	cellNF: true,
	cellText: false,
	cellHTML: false,
	cellFormula: false,
};

function rowsIn(sheet: XLSX.WorkSheet | undefined): (XLSX.CellObject | undefined)[][] {
	return sheet?.['!data'] ?? [];
}

/** SheetJS has no code for the built-in East Asian formats. Only the text it shows tells a date. */
function lacksFormats(book: XLSX.WorkBook): boolean {
	const lacksFormat = (cell?: XLSX.CellObject): boolean => cell?.t === 'n' && !cell.z;
	return Object.values(book.Sheets).some((sheet) =>
		Object.values(rowsIn(sheet)).some((cells) => cells.some(lacksFormat)),
	);
}

/** Having each cell's text made is slow, so it takes a second pass, once the first is let go. */
function parseWithFormats(parse: Parse, hasBuiltInFormats: boolean): XLSX.WorkBook {
	function withoutTexts(): XLSX.WorkBook | undefined {
		const book = parse({ ...OPTIONS });
		return hasBuiltInFormats && lacksFormats(book) ? undefined : book;
	}
	return withoutTexts() ?? parse({ ...OPTIONS, cellText: true });
}

function formatOf({ z: code, w: shown = '' }: XLSX.CellObject): string {
	if (code) return String(code);
	if (/^\d+\/\d+\/\d+$/.test(shown)) return 'm/d/yy';
	return /^\d+:\d\d/.test(shown) ? 'h:mm' : 'General';
}

/** Visits the rows that exist, whatever range the sheet declares. */
function* rowsOf(
	sheet: XLSX.WorkSheet,
	valueOf: (cell?: XLSX.CellObject) => Cell | undefined,
): Iterable<SheetRow> {
	for (const [index, cells] of Object.entries(rowsIn(sheet)))
		yield { line: Number(index) + 1, cells: cells.map(valueOf) };
}

function sheetsOf(book: XLSX.WorkBook): Sheet[] {
	const from1904 = Boolean(book.Workbook?.WBProps?.date1904);
	const rules = new Map<string, NumberRule | undefined>();

	function valueOf(cell?: XLSX.CellObject): Cell | undefined {
		if (cell?.t === 'e') return XLSX.utils.format_cell({ t: 'e', v: cell.v, w: cell.w });
		if (typeof cell?.v !== 'number') return (cell?.v ?? undefined) as Cell | undefined;
		if (!Number.isFinite(cell.v)) return undefined;
		const format = formatOf(cell);
		if (!rules.has(format)) rules.set(format, numberRuleOf(format, from1904));
		return rules.get(format)?.(cell.v) ?? cell.v;
	}

	return book.SheetNames.map((name, i) => ({
		name,
		isHidden: Boolean(book.Workbook?.Sheets?.[i]?.Hidden),
		rows: () => [rowsOf(book.Sheets[name], valueOf)],
	}));
}

export async function openWithSheetJs(
	kind: keyof typeof PARSERS,
	file: SampledFile,
): Promise<Workbook> {
	const parse = await PARSERS[kind](file);
	try {
		const hasBuiltInFormats = kind === 'xls' || kind === 'xlsb';
		const book = parseWithFormats(parse, hasBuiltInFormats);
		const { Sheets, SheetNames } = book;
		// SheetJS passes over a sheet that it cannot parse.
		if (SheetNames.some((name) => !Sheets[name])) throw damagedWorkbook(kind);
		return { sheets: sheetsOf(book) };
	} catch (error) {
		if (error instanceof FileError) throw error;
		const isLocked = String(error).includes('password-protected');
		throw isLocked ? passwordProtected() : damagedWorkbook(kind);
	}
}
