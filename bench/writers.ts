// A table as a file of each format.
import { utils, write } from '@e965/xlsx';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { recordsOf, type Table } from './data';

export const jsonAtPath = (items: object[]) => Buffer.from(JSON.stringify({ data: { items } }));

export const jsonListOf = (table: Table) => Buffer.from(JSON.stringify(recordsOf(table)));

export const jsonLinesOf = (table: Table) =>
	Buffer.from(
		recordsOf(table)
			.map((record) => `${JSON.stringify(record)}\n`)
			.join(''),
	);

export const parquetOf = ([names, ...rows]: Table) =>
	Buffer.from(
		parquetWriteBuffer({
			columnData: names.map((name, c) => ({ name: String(name), data: rows.map((row) => row[c]) })),
		}),
	);

const element = (name: unknown, content: unknown) => `<${name}>${content}</${name}>`;

export function xmlOf([names, ...rows]: Table): Buffer {
	const item = (row: Table[number]) =>
		element('items', row.map((cell, c) => element(names[c], cell)).join(''));
	return Buffer.from(`<?xml version="1.0"?>\n${element('data', rows.map(item).join('\n'))}`);
}

export function htmlOf(table: Table): Buffer {
	const rows = table.map((row) => element('tr', row.map((cell) => element('td', cell)).join('')));
	return Buffer.from(element('html', element('body', element('table', rows.join('\n')))));
}

export function workbookOf(table: Table, bookType: 'xls' | 'xlsb' | 'ods'): Buffer {
	const book = utils.book_new(utils.aoa_to_sheet(table), 'Orders');
	return write(book, { type: 'buffer', bookType, compression: true });
}

export async function lockedZipOf(
	name: string,
	content: Buffer,
	password: string,
): Promise<Buffer> {
	const zip = new ZipWriter(new Uint8ArrayWriter(), { password, useWebWorkers: false });
	await zip.add(name, new Uint8ArrayReader(new Uint8Array(content)));
	return Buffer.from(await zip.close());
}
