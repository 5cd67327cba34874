import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { unpackRows } from '../../lib/read/packedRows';
import { STYLE, xlsxOf, zipOf } from '../support/files';
import { read, refusalOf, rowsOf, startReading } from '../support/reading';

describe('Excel', () => {
	const styled = (style: number, value: number) => ({
		attributes: `s="${style}"`,
		xml: `<v>${value}</v>`,
	});

	test('gives dates as ISO text and formulas as their values', async () => {
		const row = {
			date: [styled(STYLE.date, 46_389), '2027-01-02'],
			moment: [styled(STYLE.dateTime, 46_389.75), '2027-01-02T18:00:00'],
			time: [styled(STYLE.time, 0.5), '12:00:00'],
			span: [styled(STYLE.duration, 1.5), '36:00:00'],
			money: [styled(STYLE.money, 2.5), 2.5],
			sum: [{ xml: '<f>1+2</f><v>3</v>' }, 3],
			joined: [{ attributes: 't="str"', xml: '<f>"a"&amp;"b"</f><v>ab</v>' }, 'ab'],
			rich: [
				{
					attributes: 't="inlineStr"',
					xml: '<is><r><t>a </t></r><r><t>&#128512;_x000A_b</t></r><rPh><t>no</t></rPh></is>',
				},
				'a 😀\nb',
			],
			empty: [null, ''],
			flag: [true, true],
			code: ['007', '007'],
		};
		const workbook = await xlsxOf({
			Data: [Object.keys(row), Object.values(row).map(([cell]) => cell)],
		});
		expect(await rowsOf(workbook)).toEqual([
			Object.fromEntries(Object.entries(row).map(([name, [, value]]) => [name, value])),
		]);
	});

	test('counts days from 1904 where the workbook says so', async () => {
		expect(
			await rowsOf(await xlsxOf({ A: [['d'], [styled(STYLE.date, 0)]] }, { from1904: true })),
		).toEqual([{ d: '1904-01-01' }]);
	});

	test('finds the table as in CSV', async () => {
		const { rows, notes } = await read(
			await xlsxOf({ A: [[null, 'Sales'], [], [null, 'id', 'n'], [null, 1, 2], [null, 3]] }),
		);
		expect(rows).toEqual([
			{ id: 1, n: 2 },
			{ id: 3, n: '' },
		]);
		expect(notes).toBe('skipped 1 row above the table ("Sales")');
		expect(
			await rowsOf(
				await xlsxOf({
					A: [
						[1.5, 2],
						[3, 4],
					],
				}),
			),
		).toEqual([
			{ column_1: 1.5, column_2: 2 },
			{ column_1: 3, column_2: 4 },
		]);
		expect(
			await refusalOf(
				await xlsxOf({
					A: [
						['a', 'b'],
						[1, { xml: '<f>A2</f>' }],
					],
				}),
			),
		).toContain('Row 2 has a formula');
	});

	test('reads the only sheet with data, or the one that is named', async () => {
		const sheets = {
			Cover: [['Made for the board in May']],
			Empty: [],
			'P&L': [['a'], [1]],
			Lists: [['b'], [2]],
		};
		expect(await rowsOf(await xlsxOf(sheets, { hidden: ['Lists'] }))).toEqual([{ a: 1 }]);
		expect(await refusalOf(await xlsxOf(sheets))).toContain('"P&L", "Lists"');
		expect(await rowsOf(await xlsxOf(sheets), { sheet: 'lists' })).toEqual([{ b: 2 }]);
		expect(await refusalOf(await xlsxOf(sheets), { sheet: 'X' })).toContain(
			'"Empty", "P&L", "Lists"',
		);
	});
});

describe('the parts of an .xlsx file', () => {
	const relations = (targets: Record<string, string>) =>
		`<Relationships>${Object.entries(targets)
			.map(([kind, path]) => `<Relationship Id="${kind}" Type="a/${kind}" Target="${path}"/>`)
			.join('')}</Relationships>`;

	/** One column of the given strings, in the given order, with the workbook at the ZIP's root. */
	function packageOf(
		strings: string[],
		order: number[],
		encode = (xml: string) => Buffer.from(xml),
	) {
		const parts = {
			'_rels/.rels': relations({ officeDocument: 'workbook.xml' }),
			'_rels/workbook.xml.rels': relations({ worksheet: 'a/b.xml', sharedStrings: 'c.xml' }),
			'workbook.xml': '<workbook><sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>',
			'a/b.xml': `<sheetData>${order.map((i) => `<row><c t="s"><v>${i}</v></c></row>`).join('')}</sheetData>`,
			'c.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
		};
		const encoded = Object.entries(parts).map(([path, xml]) => [path, encode(xml)]);
		return zipOf(Object.fromEntries(encoded), { compress: false });
	}

	test.each([
		['UTF-8', (xml) => Buffer.from(xml)],
		['UTF-16', (xml) => Buffer.from(`\ufeff${xml}`, 'utf16le')],
		['UTF-16 without a mark', (xml) => Buffer.from(xml, 'utf16le').swap16()],
	])('may lie anywhere, in %s', async (_name, encode) => {
		const workbook = await packageOf(['name', 'Zoë\r\na&#13;b_x000D_c'], [0, 1], encode);
		expect(await rowsOf(workbook)).toEqual([{ name: 'Zoë\na\rb\rc' }]);
	});

	test('may hold more strings than stay in memory, and long rows come a few at a time', async () => {
		const strings = Array.from({ length: 2000 }, (_, i) =>
			`é${i}`.padEnd(i < 600 ? 30_000 : 0, 'x'),
		);
		const order = strings.map((_, i) => (i * 7) % strings.length);
		const workbook = await packageOf(['text', ...strings], [0, ...order.map((i) => i + 1)]);
		const batches: unknown[][] = [];
		for await (const pack of startReading([workbook]).packs)
			batches.push(unpackRows(pack).map(({ text }) => text));
		expect(batches.flat().join() === order.map((i) => strings[i]).join()).toBe(true);
		expect(Math.max(...batches.map((texts) => texts.join().length))).toBeLessThan(4_000_000);
	});

	test('styles that are named but missing are damage, if a number needs them', async () => {
		const without = async (cell) => {
			const file = await xlsxOf({ a: [['n'], [cell]] });
			return Buffer.from(file.toString('latin1').replaceAll('xl/styles', 'xl/others'), 'latin1');
		};
		expect(await rowsOf(await without(5))).toEqual([{ n: 5 }]);
		const date = { attributes: `s="${STYLE.date}"`, xml: '<v>46389</v>' };
		expect(await refusalOf(await without(date))).toContain('damaged');
	});

	test('a string that is not there is damage', async () => {
		expect(await refusalOf(await packageOf(['a'], [0, 1]))).toContain('damaged');
	});
});

test('a formula that gives 0 is believed only where its column was calculated', async () => {
	const workbook = readFileSync('test/fixtures/workbooks/formulas.xlsx');
	expect(await rowsOf(workbook, { sheet: 'Saved' })).toEqual([
		{ n: 0, twice: 0 },
		{ n: 3, twice: 6 },
	]);
	expect(await refusalOf(workbook, { sheet: 'Unsaved' })).toContain('saved without its result');
});
