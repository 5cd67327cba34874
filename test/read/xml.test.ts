import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseStringPromise } from 'xml2js';
import { LIMITS } from '../../lib/limits';
import { latin1, read, refusalOf, rowsOf } from '../support/reading';
import { runs } from '../support/seeded';

// Required, as its build for import floods the output with warnings about source maps.
const { sanitizeXmlName } = createRequire(__filename)('n8n-workflow');

describe('the shape of a row', () => {
	const name = fc.constantFrom(
		'a',
		'b',
		'g:id',
		'x.y',
		'größe',
		'item',
		'__proto__',
		'constructor',
	);
	const word = fc.constantFrom(
		'007',
		' ',
		'é😀',
		'&amp;',
		'&lt;',
		'&#10;',
		'&#x1F600;',
		'&nbsp;',
		'>',
		"'",
	);
	const text = fc.array(word, { maxLength: 3 }).map((words) => words.join(''));
	const attributes = fc
		.uniqueArray(
			fc.tuple(
				name.filter((key) => key !== '__proto__'),
				text,
			),
			{ maxLength: 2, selector: ([key]) => key },
		)
		.map((pairs) => pairs.map(([key, value]) => ` ${key}="${value}"`).join(''));
	const element = (names, content) =>
		fc
			.tuple(names, attributes, fc.array(content, { maxLength: 4 }))
			.map(([tag, rest, parts]) =>
				parts.length > 0 ? `<${tag}${rest}>${parts.join('')}</${tag}>` : `<${tag}${rest}/>`,
			);
	const leaf = fc.oneof(
		text,
		fc.constantFrom(
			'\n\t',
			'<![CDATA[<&]]>',
			'<![CDATA[ ]]>',
			'<![CDATA[]]>',
			'<!-- c -->',
			'<?p i?>',
		),
	);
	const content = (depth: number) =>
		depth === 0 ? leaf : fc.oneof(leaf, element(name, content(depth - 1)));

	test('is the one that the XML node of n8n gives', async () => {
		const records = fc.array(element(fc.constant('item'), content(3)), {
			minLength: 1,
			maxLength: 4,
		});
		const chunks = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
		await fc.assert(
			fc.asyncProperty(
				records,
				chunks,
				fc.constantFrom('', 'list.item'),
				async (items, chunks, recordsPath) => {
					const xml = `<list>${items.join('\n')}</list>`;
					const { list } = await parseStringPromise(xml, {
						mergeAttrs: true,
						explicitArray: false,
						tagNameProcessors: [sanitizeXmlName],
						attrNameProcessors: [sanitizeXmlName],
					});
					const expected = [list.item]
						.flat()
						.map((item) => (typeof item === 'string' ? { value: item } : item));
					expect(JSON.stringify(await rowsOf(xml, { chunks, recordsPath }))).toBe(
						JSON.stringify(expected),
					);
				},
			),
			runs(300),
		);
	});

	test('has room for names that every object inherits', async () => {
		expect(await rowsOf('<rows><row><valueOf>1</valueOf></row></rows>')).toEqual([
			{ valueOf: '1' },
		]);
	});
});

describe('the records', () => {
	const feed = (items: number) =>
		`<rss><channel><title>T</title>${'<item><id>1</id></item>'.repeat(items)}</channel></rss>`;

	test.each([0, 1, 2])('are the %i elements at the path', async (items) => {
		expect(await rowsOf(feed(items), { recordsPath: 'rss.channel.item' })).toEqual(
			Array(items).fill({ id: '1' }),
		);
	});

	test('may lie in several parents, have dots in their names, or be the root', async () => {
		const xml = '<a><b.c><d n="1"/></b.c><b><d n="0"/></b><b.c><d n="2"/><dd/></b.c></a>';
		expect(await rowsOf(xml, { recordsPath: 'a.b.c.d' })).toEqual([{ n: '1' }, { n: '2' }]);
		expect(await rowsOf('<a><b>1</b></a>', { recordsPath: 'a' })).toEqual([{ b: '1' }]);
	});

	test.each([1, 2])('are asked for with the paths found, in a feed of %i', async (items) => {
		for (const recordsPath of ['', 'channel.item', 'rss.channel.items'])
			expect(await refusalOf(feed(items), { recordsPath })).toMatch(
				/"rss.channel.item".*'Records Path'/,
			);
	});

	test('are the root’s children without a path, also one or none', async () => {
		expect(await rowsOf('<orders><order><l n="1"/><l n="2"/></order></orders>')).toHaveLength(1);
		expect(await rowsOf('<export><person><id>1</id></person></export>')).toEqual([{ id: '1' }]);
		expect(await read('<urlset xmlns="x">\n</urlset>')).toEqual({
			rows: [],
			notes: 'the XML holds no records',
		});
		for (const chunks of [[5], [5000]])
			expect(await refusalOf('<r><a>1</a><a>2</a><b>3</b></r>', { chunks })).toContain('"r.a"');
	});

	test.each([
		'<?xml version="1.0"?><Error><Code>AccessDenied</Code><Message>SECRET</Message></Error>',
		'<Error><Code>SECRET</Code></Error>',
		'<response><error><text>SECRET</text></error></response>',
		'<response><message>SECRET</message></response>',
		'<response status="SECRET"/>',
		'<message>SECRET</message>',
		'<errors><error>SECRET</error><error>SECRET</error></errors>',
		'<rss><channel><title>SECRET</title></channel></rss>',
	])('are never a notice: %s', async (xml) => {
		const refusal = await refusalOf(xml, { name: 'feed.xml' });
		expect(refusal).toMatch(/notice|'Records Path'/);
		expect(refusal).not.toContain('SECRET');
	});

	test('are read from a feed that is labelled as a web page', async () => {
		expect(
			await rowsOf('\n <?xml version="1.0"?><table><row a="1"/></table>', {
				contentType: 'text/html',
			}),
		).toEqual([{ a: '1' }]);
	});
});

describe('faults', () => {
	test('what is named XML and is no table is held to be XML', async () => {
		expect(await refusalOf('<orders>', { name: 'a.xml' })).toContain('cut short');
		expect(await refusalOf('Not ready\nTry later\n', { name: 'a.xml' })).toContain('malformed');
		expect(await rowsOf('a,b\n1,2\n', { name: 'a.xml' })).toEqual([{ a: '1', b: '2' }]);
	});

	test('a document that is cut anywhere is refused', async () => {
		const xml = '<?xml version="1.0"?><r><a n="1">x&amp;<![CDATA[y]]></a><!-- c --><a/></r>';
		for (let length = 1; length < xml.length; length++)
			expect(await refusalOf(xml.slice(0, length), { fileType: 'xml' })).toContain('cut short');
	});

	test.each([
		'<a></b>',
		'<a n=1/>',
		'<a n="1" n="2"/>',
		'<a>x & y</a>\n<a>;</a>',
		'<a>&unheard;</a>',
		'<a>\x01</a>',
		'</r><r>',
		'<a>1 < 2</a>',
	])('%j is malformed', async (fault) =>
		expect(await refusalOf(`<r><a/>\n${fault}</r>`)).toContain('malformed at line 2'),
	);

	test('depth and record size are limited', async () => {
		const nested = (depth: number) => '<a>'.repeat(depth) + '</a>'.repeat(depth);
		expect(await rowsOf(nested(LIMITS.jsonDepth))).toHaveLength(1);
		expect(await refusalOf(nested(LIMITS.jsonDepth + 1))).toContain('levels deep');
		expect(await refusalOf(`<r><a/><a>${'x'.repeat(LIMITS.recordChars)}</a></r>`)).toContain(
			'longer than',
		);
	});
});

describe('entities', () => {
	const using = (declarations: string, use: string) =>
		`<!DOCTYPE r [${declarations}]><r><a n="${use}"/><a>${use}</a></r>`;

	test('of the document are expanded', async () => {
		const declarations =
			'<!-- <!ENTITY co "no"> --><!ENTITY co \'&to; &amp; Bo&#33;\'><!ENTITY to "Ada">';
		expect(await rowsOf(using(declarations, '&co;'))).toEqual([
			{ n: 'Ada & Bo!' },
			{ value: 'Ada & Bo!' },
		]);
	});

	test('are bounded', async () => {
		const levels = Array.from(
			{ length: 12 },
			(_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`,
		);
		for (const xml of [
			using(`<!ENTITY e0 "ha">${levels.join('')}`, '&e12;'),
			using('<!ENTITY e "&e;">', '&e;'),
			using(`<!ENTITY e "${'x'.repeat(50_000)}">`, '&e;'.repeat(1000)),
		])
			expect(await refusalOf(xml)).toContain('expand too far');
	});

	test('from outside are refused', async () => {
		expect(await refusalOf(using('<!ENTITY e SYSTEM "other.xml">', '&e;'))).toContain(
			'never fetched',
		);
		expect(await rowsOf('<!DOCTYPE r SYSTEM "r.dtd"><r><a/><a/></r>')).toHaveLength(2);
	});
});

test('the declared encoding is followed', async () => {
	const declaring = (name: string, text: string) =>
		`<?xml version="1.0" encoding="${name}"?><rows><row>${text}</row></rows>`;
	const files: [Buffer, string][] = [
		[latin1(declaring('ISO-8859-1', 'é')), 'é'],
		[latin1(declaring('Shift_JIS', '\x93\xfa')), '日'],
		[Buffer.from(`\ufeff${declaring('UTF-16', 'é')}`, 'utf16le'), 'é'],
		[Buffer.from(declaring('UTF-16', 'é'), 'utf16le').swap16(), 'é'],
		[Buffer.from(declaring('utf-16', 'é')), 'é'],
	];
	for (const [content, value] of files)
		expect(await rowsOf(content, { contentType: 'text/xml; charset=utf-8' })).toEqual([{ value }]);
	expect(await refusalOf(declaring('EBCDIC', ''))).toContain('"EBCDIC"');
	expect(await refusalOf(latin1(declaring('UTF-8', 'é')))).toContain('shift_jis');
});
