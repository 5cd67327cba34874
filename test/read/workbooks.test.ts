import { readFileSync } from 'node:fs';
import * as XLSX from '@e965/xlsx';
import { describe, expect, test } from 'vitest';
import { numberRuleOf } from '../../lib/read/workbooks/numberFormats';
import { xlsxOf, zipOf } from '../support/files';
import { latin1, read, refusalOf, rowsOf } from '../support/reading';

const fixture = (name: string) => readFileSync(`test/fixtures/workbooks/${name}`);

const CELLS = {
	text: 'Zoë & <日本> 😀',
	spaces: 'a  b',
	lines: 'l1\nl2',
	code: '007',
	number: -1234.5,
	share: 0.25,
	zip: '00501',
	flag: true,
	day: '2027-01-02',
	moment: '2027-01-02T18:30:15',
	time: '12:00:00',
	span: '36:00:00',
};
const REPORT = {
	...CELLS,
	rich: 'a bold word',
	sum: 3,
	error: '#DIV/0!',
	merged: 'both',
	beside: '',
	last: 'end',
};

describe('every kind of workbook gives the same cells', () => {
	test.each([
		'report.xlsx',
		'report-1904.xlsx',
		'report-inline.xlsx',
		'report-libreoffice.xlsx',
		'report-libreoffice.xls',
		'report-1904-libreoffice.xls',
		'report-libreoffice.ods',
		'report-1904-libreoffice.ods',
	])('%s', async (name) => {
		expect(await rowsOf(fixture(name))).toEqual([REPORT]);
	});

	test.each([
		'cells-openpyxl.xlsx',
		'cells-openpyxl-1904.xlsx',
		'cells-openpyxl-iso.xlsx',
		'cells-xlwt.xls',
	])('%s', async (name) => {
		expect(await rowsOf(fixture(name))).toEqual([CELLS]);
	});

	test.each(['xlsb', 'xlml'] as const)('%s from SheetJS', async (bookType) => {
		const book = XLSX.read(fixture('cells-openpyxl.xlsx'), { cellNF: true });
		expect(await rowsOf(XLSX.write(book, { bookType, type: 'buffer' }))).toEqual([CELLS]);
	});

	test.each(['columns.xlsx', 'columns-libreoffice.ods'])('%s', async (name) => {
		expect(await rowsOf(fixture(name))).toEqual([
			{ zip: '00501', span: '36:00:00', moment: '2027-01-02T00:00:00' },
		]);
	});

	test('a date in a built-in East Asian format, in .xls', async () => {
		expect(await rowsOf(fixture('built-in-formats.xls'))).toEqual([
			{ day: '2027-01-02', money: 46_389 },
		]);
	});
});

test("a workbook's number formats do not apply to the next one", async () => {
	const sheet = XLSX.utils.aoa_to_sheet([['n'], [{ t: 'n', v: 1.5, z: '0.000' }]]);
	const usual = XLSX.write(XLSX.utils.book_new(sheet), { bookType: 'xls', type: 'buffer' });
	// The record that defines 0.000 now defines the built-in date format 14 instead.
	const odd = Buffer.from(usual);
	odd.writeUInt16LE(14, odd.indexOf(Buffer.from('0.000', 'utf16le')) - 5);
	const dated = XLSX.utils.aoa_to_sheet([['day'], [{ t: 'n', v: 46_389, z: 'm/d/yy' }]]);
	const next = XLSX.write(XLSX.utils.book_new(dated), { bookType: 'xls', type: 'buffer' });
	await rowsOf(odd);
	expect(await rowsOf(next)).toEqual([{ day: '2027-01-02' }]);
});

test('an .xls workbook whose formula has no end is refused', async () => {
	const file = fixture('report-libreoffice.xls');
	// An early record of two bytes becomes a formula.
	file[file.indexOf(Buffer.from('c10002000000', 'hex'))] = 0x21;
	expect(await refusalOf(file)).toContain('damaged');
});

test.each([
	['0.0 km', 1.5, 1.5],
	['#,##0.00 USD', 1.5, 1.5],
	['Standard', 1.5, 1.5],
	['General\\ "h"', 1.5, 1.5],
	['0.00E+00', 1.5, 1.5],
	['0', 7, 7],
	['00', 7, '07'],
	['000', 12_345, '12345'],
	['000', -7, '-007'],
	['000', 1.5, 1.5],
	['00000\\-0000', 5_011_234, '00501-1234'],
	['[$-409]d\\-mmm;@', 46_389, '2027-01-02'],
	['yyyy"年"m"月"d"日"', 46_389, '2027-01-02'],
	['[$-411]ggge"年"m"月"d"日"', 46_389, '2027-01-02'],
	['yyyymmdd', 46_389.5, '2027-01-02T12:00:00'],
	['yyyy-mm-ddThh:mm:ssZ', 46_389, '2027-01-02T00:00:00'],
	['h:mm AM/PM', 0.75, '18:00:00'],
	['mm:ss.000', 1.5 / 86_400, '00:00:01.500'],
	['[h]:mm', -1.5, '-36:00:00'],
	['d/m/yyyy', 59, '1900-02-28'],
	['d/m/yyyy', 61, '1900-03-01'],
	['d/m/yyyy', -363, '1899-01-01'],
	['d/m/yyyy', 20_270_102, 20_270_102],
])('the format %s makes %d into %j', (code, number, cell) => {
	expect(numberRuleOf(code, false)?.(number) ?? number).toBe(cell);
});

describe('Sheet', () => {
	const table = (id: number) => [
		['id', 'n'],
		[id, 5],
	];
	const sheets = {
		Cover: [['Made for the board in May']],
		'Sales (EU) 1': table(1),
		Empty: [],
		'Sales (US) 2': table(2),
		Lists: table(3),
		'Sales*': table(4),
	};
	const idsOf = async (sheet: string) =>
		(await rowsOf(await xlsxOf(sheets, { hidden: ['Lists'] }), { sheet })).map(({ id }) => id);

	test('takes a pattern, and an exact name wins', async () => {
		expect(await idsOf('*')).toEqual([1, 2, 4]);
		expect(await idsOf('sales (??)*')).toEqual([1, 2]);
		expect(await idsOf('*(EU)*')).toEqual([1]);
		expect(await idsOf('Sales*')).toEqual([4]);
		expect(await idsOf('L*')).toEqual([3]);
		await expect(idsOf('x*')).rejects.toThrow('There is no sheet "x*"');
	});

	test('names the sheet of each row and each fault, and those it passed over', async () => {
		const given = { sheet: '*', fileField: 'at' };
		const { rows, notes } = await read(await xlsxOf(sheets, { hidden: ['Lists'] }), given);
		expect(rows[1].at).toEqual({ name: 'file', sheet: 'Sales (US) 2', row: 1 });
		expect(notes).toBe('read 3 sheets; skipped "Lists", "Cover" (hidden, or notes)');
		expect(await refusalOf(fixture('formulas.xlsx'), given)).toContain('"Unsaved": Row 2 has');
	});

	test('a short list is not taken for notes', async () => {
		const lists = [
			{ Places: [['address'], ['12 High Street, Leeds'], ['9 Main Road, Cape Town']] },
			{ 'Customer info': [['name'], ['Ada'], ['Bo']] },
		];
		for (const list of lists)
			expect(await refusalOf(await xlsxOf({ ...list, B: table(1) }))).toContain("Set 'Sheet'");
	});
});

describe('OpenDocument', () => {
	const odsOf = (rows: string, manifest = '') =>
		zipOf({
			'META-INF/manifest.xml': `<manifest:manifest>${manifest}</manifest:manifest>`,
			'content.xml': `<office:document-content><office:spreadsheet><table:table table:name="A">${rows}</table:table></office:spreadsheet></office:document-content>`,
		});
	const row = (cells: string, repeats = 1) =>
		`<table:table-row table:number-rows-repeated="${repeats}">${cells}</table:table-row>`;
	const header = row(
		'<table:table-cell office:value-type="string" table:number-columns-repeated="2"><text:p>n</text:p></table:table-cell>',
	);
	const seven = (repeats: number) =>
		`<table:table-cell office:value-type="float" office:value="7" table:number-columns-repeated="${repeats}"/>`;

	test('repeats cells, and takes no time over empty ones', async () => {
		const blank = row('<table:table-cell table:number-columns-repeated="16384"/>', 1_000_000_000);
		expect(await rowsOf(await odsOf(header + row(seven(2), 2) + blank))).toEqual(
			Array(2).fill({ n: 7, n_2: 7 }),
		);
	});

	test('keeps the sign of a duration', async () => {
		const cell = `<table:table-cell office:value-type="time" office:time-value="-PT01H30M00S"><text:p>-01:30:00</text:p></table:table-cell>`;
		expect(await rowsOf(await odsOf(header + row(seven(1) + cell)))).toEqual([
			{ n: 7, n_2: '-01:30:00' },
		]);
	});

	test('refuses too many cells, a password and other documents', async () => {
		expect(await refusalOf(await odsOf(row(seven(16_384), 1_000_000)))).toContain('660,000 cells');
		expect(await refusalOf(await odsOf('', '<manifest:encryption-data/>'))).toContain('password');
		const text = await zipOf({ 'META-INF/manifest.xml': '<a/>', 'content.xml': '<office:text/>' });
		expect(await refusalOf(text)).toContain('OpenDocument file other than a spreadsheet');
	});
});

describe('Excel 2003 XML', () => {
	const cell = (type: string, text: string, attributes = '') =>
		`<Cell${attributes}><Data ss:Type="${type}">${text}</Data></Cell>`;
	const xml = `<?xml version="1.0" encoding="windows-1252"?>\r
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="d"><NumberFormat ss:Format="Short Date"/></Style><Style ss:ID="t"><NumberFormat ss:Format="h:mm"/></Style></Styles>
<Worksheet ss:Name="S"><Table ss:ExpandedRowCount="999999999">
<Row>${[...'abcdef'].map((name) => cell('String', name)).join('')}</Row>
<Row>${cell('String', 'caf\xe9&#10;&lt;b&gt;')}${cell('Number', '1.5', ' ss:Index="3"')}${cell('DateTime', '2027-01-02T00:00:00.000', ' ss:StyleID="d"')}${cell('DateTime', '1899-12-31T12:00:00.000', ' ss:StyleID="t"')}${cell('String', '<![CDATA[x <y> & z]]>')}</Row>
</Table></Worksheet></Workbook>`;

	test('follows its encoding, indexes and types', async () => {
		expect(await rowsOf(latin1(xml))).toEqual([
			{ a: 'café\n<b>', b: '', c: 1.5, d: '2027-01-02', e: '12:00:00', f: 'x <y> & z' },
		]);
	});

	test('may have its attributes in single quotes', async () => {
		expect(await rowsOf(latin1(xml.replaceAll('"', "'")))).toEqual(await rowsOf(latin1(xml)));
	});

	test('is refused if cut short', async () => {
		expect(await refusalOf(latin1(xml.slice(0, -15)))).toContain('cut short');
	});
});

describe('an HTML table named .xls', () => {
	const excel = { contentType: 'application/vnd.ms-excel' };
	const head = '<tr><th>id</th><th>a</th><th>b</th></tr>';

	test('keeps cells as typed, in the encoding that it names', async () => {
		const html = `<html><meta charset="windows-1252"><table>${head}
			<tr><td>00501<td>03/04/2026<td>Caf&eacute; \x80 <b>5</b>\n or<br> 6<script>a<b</script>
			<TR><TD>="007"</TD><TD><font>1e5</TD><TD>&nbsp;</TD></TR></table>`;
		expect(await rowsOf(latin1(html), excel)).toEqual([
			{ id: '00501', a: '03/04/2026', b: 'Café € 5 or\n6' },
			{ id: '007', a: '1e5', b: '' },
		]);
	});

	test('keeps cells in their columns past merged cells and nested tables', async () => {
		const html = `<table><tr><td>Statement</td></tr><tr><td><table>${head}
			<tr><td>1</td><td rowspan="2">x</td><td><table><tr><td>in</td><td>side</td></tr></table></td></tr>
			<tr><td>2</td><td>y</td></tr><tr><td colspan=2>3</td><td>z</td></tr></table></td></tr></table>`;
		expect(await rowsOf(html, excel)).toEqual([
			{ id: '1', a: 'x', b: 'in side' },
			{ id: '2', a: '', b: 'y' },
			{ id: '3', a: '', b: 'z' },
		]);
	});

	test.each([
		['<html><body>Your session has ended</body></html>', 'web page'],
		[`<html><table>${head}<tr><td><input type="password"></table></html>`, 'web page'],
		['<html><frameset><frame src="a_files/sheet001.htm"></frameset></html>', 'in other files'],
		[`<html><table>${head}<tr><td>1</td><td>2`, 'cut short'],
		[`<table>${'<tr><td colspan=19000>a'.repeat(200)}</table>`, '3,000,000 cells'],
	])('refusal %#', async (html, reason) => {
		expect(await refusalOf(html, excel)).toContain(reason);
	});
});

test('a password is named, in old and new workbooks', async () => {
	expect(await refusalOf(fixture('password.xlsx'))).toContain('password-protected');
	// In .xls, a FilePass record follows the first one. This is its oldest form, with a key and a hash.
	const container = XLSX.CFB.read(fixture('cells-xlwt.xls'), { type: 'buffer' });
	const stream = Buffer.from(XLSX.CFB.find(container, '/Workbook').content);
	const filePass = Buffer.from('2f00060000001234abcd', 'hex');
	const locked = Buffer.concat([stream.subarray(0, 20), filePass, stream.subarray(20)]);
	XLSX.CFB.utils.cfb_add(container, '/Workbook', locked);
	expect(await refusalOf(XLSX.CFB.write(container, { type: 'buffer' }))).toContain(
		'password-protected',
	);
});

test('an .xls workbook is refused by its number of cells, before they are made', async () => {
	const start = Buffer.from('0908100000061000'.padEnd(40, '0'), 'hex');
	const hundredNumbers = Buffer.concat([Buffer.from('bd005e02', 'hex'), Buffer.alloc(606)]);
	const sheet = Buffer.concat([start, ...Array(6601).fill(hundredNumbers)]);
	expect(await refusalOf(sheet)).toContain('more than 660,000 cells');
});

test('a workbook that is held whole has a limit, also unpacked', async () => {
	const xls = fixture('cells-xlwt.xls');
	expect(await refusalOf(Buffer.concat([xls, Buffer.alloc(33 << 20)]))).toContain(
		'holds more than',
	);
	const xlsb = await zipOf({ 'xl/workbook.bin': Buffer.alloc(33 << 20) });
	expect(await refusalOf(xlsb)).toContain('.xlsb workbook holds more than');
});

test.each(['long-xlwt.xls', 'long-libreoffice.xls'])(
	'%s, cut, gives all its rows or none',
	async (name) => {
		const whole = fixture(name);
		const all = await rowsOf(whole);
		expect(all).toHaveLength(400);
		for (let length = 700; length < whole.length; length += 700) {
			const outcome = await rowsOf(whole.subarray(0, length)).catch(({ message }) => message);
			expect([all, 'The .xls workbook is damaged or cut short']).toContainEqual(outcome);
		}
	},
);
