// Hands each kind of workbook to SheetJS, within its size limit.
import { buffer } from 'node:stream/consumers';
import { runInNewContext } from 'node:vm';
import * as XLSX from '@e965/xlsx';
import { MIB } from '../../limits';
import type { SampledFile } from '../formats';
import { noData } from '../refusals';
import { prepareOpenDocument } from './openDocument';
import {
	assertCellsWithin,
	damagedWorkbook,
	limiterOf,
	passwordProtected,
	wholeText,
} from './whole';
import { countXlsCells } from './xlsCells';

export type Parse = (options: XLSX.ParsingOptions) => XLSX.WorkBook;

/** SheetJS exports these for files that are unpacked already, but leaves them out of its types. */
const { parse_zip: parseZip, parse_xlscfb: parseRecords } = XLSX as unknown as Record<
	string,
	(container: unknown, options: XLSX.ParsingOptions) => XLSX.WorkBook
>;

const BUILT_IN_FORMATS = { ...XLSX.SSF.get_table() };
/** An .xls workbook has this long to be parsed, and as long again for each MB. */
const PARSE_MS = 5000;

const OTHER_DOCUMENTS = {
	WordDocument: 'a Word document',
	'PowerPoint Document': 'a PowerPoint presentation',
	'__properties_version1.0': 'an Outlook message',
};

/** The parts come from our own ZIP reader, which counts and checks what it unpacks. */
async function partsOf(kind: 'xlsb' | 'ods', file: SampledFile): Promise<Map<string, Buffer>> {
	const limited = limiterOf(kind);
	const parts = new Map<string, Buffer>();
	for (const part of file.parts ?? []) {
		const isRead = /\.(xml|bin|rels)$/i.test(part.path);
		parts.set(part.path, isRead ? await buffer(limited(part.open())) : Buffer.alloc(0));
	}
	return parts;
}

function parseParts(parts: Map<string, Buffer>, options: XLSX.ParsingOptions): XLSX.WorkBook {
	const container: unknown = XLSX.CFB.utils.cfb_new();
	for (const [path, content] of parts)
		XLSX.CFB.utils.cfb_add(container, path, content, { unsafe: true });
	return parseZip(container, options);
}

/** The stream of records that is the workbook itself. */
function recordsIn(content: Buffer): Buffer {
	const isBareSheet = content[0] === 0x09;
	if (isBareSheet) return content;
	// Without a container version, SheetJS would unpack the file as a ZIP archive, with no limit.
	if (!content[26]) throw damagedWorkbook('xls');
	const container: unknown = XLSX.CFB.read(content, { type: 'buffer' });
	const find = (name: string): { size: number; content: Buffer } | null =>
		XLSX.CFB.find(container, `/${name}`);
	if (find('EncryptedPackage')) throw passwordProtected();
	const stream = find('Workbook') ?? find('Book');
	// SheetJS would give the first rows of a cut file.
	if (stream && stream.content.length >= stream.size) return stream.content;
	const other = Object.entries(OTHER_DOCUMENTS).find(([name]) => find(name));
	throw other ? noData(other[1]) : damagedWorkbook('xls');
}

/** SheetJS has one table of number formats for all files, and renews it for every kind but .xls. */
function forgetFormats(): void {
	const formats = XLSX.SSF.get_table();
	for (const id of Object.keys(formats)) delete formats[id];
	Object.assign(formats, BUILT_IN_FORMATS);
}

function parseXls(content: Buffer, options: XLSX.ParsingOptions): XLSX.WorkBook {
	const records = recordsIn(content);
	assertCellsWithin('xls', countXlsCells(records));
	forgetFormats();
	// A damaged formula can send SheetJS into an endless loop.
	const timeout = Math.ceil(PARSE_MS * (1 + records.length / MIB));
	return runInNewContext('parse()', { parse: () => parseRecords(records, options) }, { timeout });
}

function doubleQuoted(attribute: string, singleQuoted?: string): string {
	return singleQuoted === undefined ? attribute : `="${singleQuoted.replaceAll('"', '&quot;')}"`;
}

/** SheetJS reads XML by patterns. It needs a declaration, double quotes, and no tags in CDATA. */
function plainXml(xml: string): string {
	const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
	const body = xml
		.replace(/\r\n?/g, '\n')
		.replace(/<!\[CDATA\[([^]*?)(?:\]\]>|$)/g, (_, text: string) => escaped(text))
		.replace(/<[^<>']*'[^<>]*>/g, (tag) => tag.replace(/=\s*"[^"]*"|=\s*'([^']*)'/g, doubleQuoted));
	if (!/<\/(\w+:)?Workbook\s*>/.test(body.slice(-4096))) throw damagedWorkbook('xml');
	return `<?xml version="1.0"?>${body}`;
}

export const PARSERS = {
	async xls(file: SampledFile): Promise<Parse> {
		const content = await buffer(limiterOf('xls')(file.bytes));
		return (options) => parseXls(content, options);
	},

	async xlsb(file: SampledFile): Promise<Parse> {
		const parts = await partsOf('xlsb', file);
		return (options) => parseParts(parts, options);
	},

	async ods(file: SampledFile): Promise<Parse> {
		const { parts, hidden } = prepareOpenDocument(await partsOf('ods', file));
		return (options) => {
			const book = parseParts(parts, options);
			const Sheets = hidden.map((isHidden) => ({ Hidden: isHidden ? 1 : 0 }) as const);
			return { ...book, Workbook: { ...book.Workbook, Sheets } };
		};
	},

	async xml(file: SampledFile): Promise<Parse> {
		const content = Buffer.from(plainXml(await wholeText('xml', file.bytes, file.encoding)));
		return (options) => XLSX.read(content, options);
	},
};
