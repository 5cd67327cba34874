import { expect, test } from 'vitest';
import type { ColumnType } from '../../lib/read/reading';
import { xlsxOf, zipOf } from '../support/files';
import { readInFull, refusalOf } from '../support/reading';

const columnTypes = ['a', 'b'].map((column): ColumnType => ({
	column,
	type: 'number',
	decimalMark: '.',
	dateFormat: '',
}));
const LINES = '{"a":1,"b":1}\n{ "a": "x", "b": "y" }\n{"a"\n{"a":4,"b":4}\n{]\n';

test('the second output gets each bad row once, in order, as the file has it', async () => {
	const { rows, leftOut, rowsRead, remarks } = await readInFull(LINES, {
		columnTypes,
		onBadRow: 'output',
	});
	expect(rows.map(({ a }) => a)).toEqual([1, 4]);
	expect(leftOut).toEqual([
		{
			kind: 'badRow',
			line: 2,
			reason: expect.stringMatching(/"x" in the column "a"/),
			text: '{ "a": "x", "b": "y" }',
		},
		{ kind: 'badRow', line: 3, reason: 'Line 3 is not valid JSON', text: '{"a"' },
		{ kind: 'badRow', line: 5, reason: 'Line 5 is not valid JSON', text: '{]' },
	]);
	expect([rowsRead, remarks]).toEqual([5, ['3 bad rows skipped (first at line 2)']]);
});

test('a kept row with two faults counts once, and is not collected', async () => {
	const { rows, leftOut, remarks } = await readInFull(LINES, { columnTypes, onBadRow: 'keep' });
	expect([rows.length, leftOut, remarks]).toEqual([5, [], ['3 bad rows kept (first at line 2)']]);
});

test('bad rows past the row limit do not count', async () => {
	const { counts } = await readInFull(LINES, { onBadRow: 'skip', rowLimit: 3, maxBadRows: 1 });
	expect(counts.badRow).toBe(1);
});

test("the read stops past 'Max Bad Rows'", async () => {
	const given = { columnTypes, onBadRow: 'skip' } as const;
	expect((await readInFull(LINES, { ...given, maxBadRows: 3 })).rows).toHaveLength(2);
	expect(await refusalOf(LINES, { ...given, maxBadRows: 2 })).toMatch(
		/more bad rows than 'Max Bad Rows' allows \(2\). Line 5 is not/,
	);
});

test.each(['keep', 'skip', 'output'] as const)(
	'a file of only bad rows fails with %s',
	async (onBadRow) => {
		const given = { columnTypes, onBadRow, fileType: 'jsonl' } as const;
		expect(await refusalOf('{"a":"x","b":1}\n{]\n', given)).toMatch(
			/^Every row of the file is bad. Line 1 has "x"/,
		);
	},
);

test('a bad row names its archive member, and its text is cut short', async () => {
	const zip = await zipOf({
		'a.jsonl': `{"a":1}\n{${'x'.repeat(50_000)}\n`,
		'b.jsonl': '{"a":1}\n{]\n',
	});
	const { leftOut } = await readInFull(zip, { onBadRow: 'output' });
	expect(leftOut.map(({ member, line, text }) => [member, line, text.length])).toEqual([
		['a.jsonl', 2, 10_000],
		['b.jsonl', 2, 2],
	]);
});

test('a kept row with too many cells and a wrong type counts once', async () => {
	const { counts } = await readInFull('a,b\n1,2\n3,x,5\n6,7\n', { columnTypes, onBadRow: 'keep' });
	expect(counts.badRow).toBe(1);
});

test('a dash for no cents is not read as a minus', async () => {
	const inEuros = [{ ...columnTypes[0], decimalMark: ',' as const }];
	expect(await refusalOf('a;b\n5,-;x\n', { columnTypes: inEuros })).toMatch(/not a number/);
});

test('a bad row in one of several sheets names the workbook too', async () => {
	const workbook = await xlsxOf({
		May: [
			['a', 'b'],
			[1, 2],
			[3, 'x'],
		],
	});
	const given = { name: 'r.xlsx', sheet: '*', columnTypes, onBadRow: 'output' } as const;
	expect((await readInFull(workbook, given)).leftOut).toMatchObject([
		{ member: 'r.xlsx/May', line: 3 },
	]);
});

test('the run line tells of odd lines only up to the row limit', async () => {
	const odd = ',,\n,,\nx,1\n"a"b",2,3\n';
	const content = `name,n,m\n${'x,1,2\n'.repeat(20)}${odd}y,1,2\n${odd}z,1,2\n`;
	const remarksAt = async (rowLimit: number) => (await readInFull(content, { rowLimit })).remarks;
	expect(await remarksAt(20)).toEqual(["stopped at the 'Row Limit' of 20"]);
	expect(await remarksAt(23)).toEqual([
		'2 empty rows dropped',
		'1 line read with stray quotes (line 25)',
		'1 short row filled in (line 24)',
		"stopped at the 'Row Limit' of 23",
	]);
	expect(await remarksAt(Infinity)).toContain('4 empty rows dropped');
});
