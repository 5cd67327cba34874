// The one list of formats. The node's File Type options are made from it, so neither this file nor
// a `matches` function may load a library.
import type { Member } from './archives/members';
import type { ReadableFile, ReadContext, ReadOptions, Rows } from './reading';
import type { TextType } from './textType';
import { workbookKindOf } from './workbooks/kinds';

/** A file with its packing removed, and what a look at its start has shown. */
export interface SampledFile extends ReadableFile {
	/** The first bytes. `bytes` still starts with them. */
	head: Buffer;
	/** What to decode `bytes` with, if they are text. */
	encoding: string;
	/** The start of the text. Absent for a binary file. */
	sample?: string;
	textType?: TextType;
	/** The members of a ZIP file, counted toward the size limit. Read them instead of `bytes`. */
	parts?: Member[];
}

/** Gives the rows that come before a fault, and then throws it. */
export type RowReader = (file: SampledFile, context: ReadContext) => AsyncIterable<Rows>;

export interface Format<Id extends string = string> {
	/** Stored in workflows as File Type. */
	id: Id;
	label: string;
	extensions: string[];
	/** Any text can be read as this format, if File Type says so. */
	isText: boolean;
	matches(file: SampledFile, options: ReadOptions): boolean;
	load(): Promise<RowReader>;
}

export type FileType = (typeof FORMATS)[number]['id'];

/** Keeps the id as a type of its own. */
function format<Id extends string>(entry: Format<Id>): Format<Id> {
	return entry;
}

async function loadDelimited(): Promise<RowReader> {
	return (await import('./csv/delimited.js')).readDelimited;
}

/** The first that matches reads the file. */
export const FORMATS = [
	format({
		id: 'xlsx',
		label: 'Excel or Other Workbook',
		extensions: ['xlsx', 'xlsm', 'xls', 'xlsb', 'ods'],
		isText: false,
		matches: (file, options) => workbookKindOf(file, options) !== undefined,
		load: async () => (await import('./workbooks/read.js')).readWorkbook,
	}),
	format({
		id: 'parquet',
		label: 'Parquet',
		extensions: ['parquet'],
		isText: false,
		// PARE marks an encrypted file, which the reader refuses by name.
		matches: ({ head, sample }) =>
			/^PAR[1E]/.test(head.toString('latin1', 0, 4)) && (sample === undefined || head[4] === 0x15),
		load: async () => (await import('./parquet/read.js')).readParquet,
	}),
	format({
		id: 'xml',
		label: 'XML',
		extensions: ['xml', 'rss', 'atom'],
		isText: true,
		matches: (file) => file.textType === 'xml',
		load: async () => (await import('./xml/readXml.js')).readXml,
	}),
	format({
		id: 'jsonl',
		label: 'JSON Lines',
		extensions: ['jsonl', 'ndjson'],
		isText: true,
		matches: (file, { recordsPath }) => file.textType === 'jsonl' && recordsPath.trim() === '',
		load: async () => (await import('./json/jsonLines.js')).readJsonLines,
	}),
	format({
		id: 'json',
		label: 'JSON',
		extensions: ['json', 'geojson'],
		isText: true,
		matches: (file) => file.textType === 'json' || file.textType === 'jsonl',
		load: async () => (await import('./json/json.js')).readJson,
	}),
	format({
		id: 'tsv',
		label: 'Tab-Separated',
		extensions: ['tsv', 'tab'],
		isText: true,
		matches: (file) => file.textType === 'tsv',
		load: loadDelimited,
	}),
	format({
		id: 'csv',
		label: 'CSV',
		extensions: ['csv', 'psv'],
		isText: true,
		matches: (file) => file.textType === 'csv',
		load: loadDelimited,
	}),
];
