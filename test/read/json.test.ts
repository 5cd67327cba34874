import { describe, expect, test } from 'vitest';
import { read, refusalOf, rowsOf, type Given } from '../support/reading';

const READ: [name: string, content: string, rows: object[], given?: Given][] = [
	[
		'long integers exactly',
		'[{"id":9007199254740993,"n":7,"x":1.5e300,"m":-9007199254740993}]',
		[{ id: '9007199254740993', n: 7, x: 1.5e300, m: '-9007199254740993' }],
	],
	[
		'long integers in lines',
		'{"id":9007199254740993}\n{"id":9007199254740991}',
		[{ id: '9007199254740993' }, { id: 9007199254740991 }],
	],
	[
		'long digits in a string',
		'[{"t":"a, 9007199254740993,","id":9007199254740993}]',
		[{ t: 'a, 9007199254740993,', id: '9007199254740993' }],
	],
	['U+2028 in a line', '{"t":"a\u2028b"}\n', [{ t: 'a\u2028b' }], { fileType: 'jsonl' }],
	['lines with gaps and CRLF', '{"a":1}\r\n\r\n{"a":2}\r\n', [{ a: 1 }, { a: 2 }]],
	[
		'a list at a path',
		'{"x":"[","data":{"n":[1],"items":[{"a":1},{"a":2}]},"z":[{"b":1}]}',
		[{ a: 1 }, { a: 2 }],
		{ recordsPath: 'data.items' },
	],
	[
		'a path with an index',
		'{"d":[{"r":[{"a":0}]},{"r":[{"a":1}]}]}',
		[{ a: 1 }],
		{ recordsPath: '$.d[1].r' },
	],
	[
		'a path in every line',
		'{"r":[{"a":1}]}\n{"r":[{"a":2}]}\n',
		[{ a: 1 }, { a: 2 }],
		{ recordsPath: 'r' },
	],
	['an empty list', '{"r":[ ]}', [], { recordsPath: 'r' }],
	['a path in quotes', '{"d":{"r":[{"a":1}]}}', [{ a: 1 }], { recordsPath: ' "d.r" ' }],
	[
		'a whole object on request',
		'{"r":[{"a":1}],"e":[]}',
		[{ r: [{ a: 1 }], e: [] }],
		{ recordsPath: '$' },
	],
	['several objects with empty lists', '{\n"e":[]\n}\n{\n"e":[]\n}', [{ e: [] }, { e: [] }]],
	['an object as one row', '{\n"a": 1,\n"tags": ["x"]\n}', [{ a: 1, tags: ['x'] }]],
	['objects one after another', '{\n"a":1\n}\n{\n"a":2\n}', [{ a: 1 }, { a: 2 }]],
	[
		'records that are no objects',
		'[1,"x",null,[2]]',
		[{ value: 1 }, { value: 'x' }, { value: null }, { value: [2] }],
	],
	[
		'records that hold their own like',
		'[{"a":[{"a":1},{"a":2}]},{"a":",{\\"a\\":"}]',
		[{ a: [{ a: 1 }, { a: 2 }] }, { a: ',{"a":' }],
	],
	['JSON under a CSV name', '[{"a":1}]', [{ a: 1 }], { name: 'r.csv', contentType: 'text/csv' }],
	['CSV under a JSON name', 'a,b\n1,2\n', [{ a: '1', b: '2' }], { name: 'r.json' }],
	['a plain file under a gzip name', '[{"a":1}]', [{ a: 1 }], { name: 'r.json.gz' }],
	[
		'columns that some records lack',
		'[{"a":1},{"b":2,"c":3}]',
		[{ b: null }, { b: 2 }],
		{ columns: ['b'] },
	],
	['up to a limit before a fault', '[{"a":1},{"a":2},{"a":}]', [{ a: 1 }], { rowLimit: 1 }],
];

const REFUSED: [name: string, content: string, message: RegExp, given?: Given][] = [
	[
		'a missing path',
		'{"data":{"items":[{"a":1}]},"more":[{"b":1}]}',
		/'Records Path' is empty. Lists found: "data.items", "more"/,
	],
	[
		'an answer without records',
		'{"status":"ok","data":{"items":[]}}',
		/'Records Path' is empty. Lists found: "data.items"/,
	],
	[
		'a record nested too deep',
		`[{"a":${'['.repeat(300)}${']'.repeat(300)}}]`,
		/more than 200 levels/,
	],
	['a wrong path', '{"data":{"items":[{"a":1}]}}', /"rows".*"data.items"/, { recordsPath: 'rows' }],
	['a path on a root list', '[{"a":1}]', /Leave 'Records Path' empty/, { recordsPath: 'rows' }],
	[
		'a broken record',
		'[\n{"a":1},\n{"a":\nx},\n{"a":3}]',
		/^Line 4 \(record 2\) is not valid JSON/,
	],
	['a comma too many', '[{"a":1},]', /not valid JSON/],
	['a wrong bracket', '[{"a":1}}', /not valid JSON/],
	['a list cut short', '[{"a":1},\n{"a":2}', /^Line 2.*cut short/],
	['a list cut after a comma', '[{"a":1},', /not valid JSON/],
	['text after the list', '[{"a":1}] oops', /not valid JSON/],
	['a broken line', '{"a":1}\n{"a"\n{"a":3}\n', /^Line 2 is not valid JSON.*'On Bad Row'/],
	['an unknown column', '[{"a":1}]', /no column "b".*"a"/, { columns: ['b'] }],
];

describe.each([65_536, 1, 3])('in chunks of %i bytes', (size) => {
	test.each(READ)('reads %s', async (_name, content, rows, given = {}) => {
		expect(await rowsOf(content, { ...given, chunks: [size] })).toEqual(rows);
	});

	test.each(REFUSED)('refuses %s', async (_name, content, message, given = {}) => {
		expect(await refusalOf(content, { ...given, chunks: [size] })).toMatch(message);
	});
});

test('a broken line can be skipped or kept', async () => {
	const content = '{"a":1}\n{"a"\n';
	expect(await read(content, { onBadRow: 'skip' })).toEqual({
		rows: [{ a: 1 }],
		notes: '1 bad row skipped (line 2)',
	});
	expect(await rowsOf(content, { onBadRow: 'keep' })).toEqual([{ a: 1 }, { value: '{"a"' }]);
});

test.each([true, false])(
	'a number that is too large stays text (fast lane: %s)',
	async (fastLane) => {
		expect(await rowsOf('[{"a":1e999,"b":[-2E+400,1e308]}]', { fastLane })).toEqual([
			{ a: '1e999', b: ['-2E+400', 1e308] },
		]);
	},
);

test.each([true, false])('__proto__ is an ordinary key (fast lane: %s)', async (fastLane) => {
	const content = '[{"__proto__":{"x":1}}]';
	expect(JSON.stringify(await rowsOf(content, { fastLane }))).toBe(content);
});
