import { gzipSync } from 'node:zlib';
import { CFB } from '@e965/xlsx';
import { describe, expect, test } from 'vitest';
import { archiveFixture, FIXTURE_ROWS, tarOf, xlsxOf, zipOf } from '../support/files';
import { latin1, read, readInFull, refusalOf, rowsOf } from '../support/reading';

const padded = (start: string) => Buffer.concat([latin1(start), Buffer.alloc(600)]);
const JPEG = padded('\xff\xd8\xff\xe0');

describe.each([
	['ZIP', zipOf],
	['ZIP64', (contents) => zipOf(contents, { zip64: true })],
	['tar', tarOf],
	['tar.gz', async (contents) => gzipSync(await tarOf(contents))],
])('%s', (_name, archiveOf) => {
	test('reads the data files in order, and names the rest', async () => {
		const archive = await archiveOf({
			'b/März.csv': 'id,n\n1,2\n\n',
			'__MACOSX/b/._März.csv': '\0\x05',
			'README.txt': 'Hello',
			'a.json.gz': gzipSync('[{"id":3}]'),
		});
		expect(await read(archive, { fileField: 'at' })).toEqual({
			rows: [
				{ id: '1', n: '2', at: { name: 'b/März.csv', row: 1 } },
				{ id: 3, at: { name: 'a.json.gz', row: 1 } },
			],
			notes: 'read 2 members; skipped "README.txt"',
		});
	});

	test('leaves members out by what they are, and reports each', async () => {
		const data = {
			'license_usage.csv': 'id\n1\n',
			'README.txt': 'id\n2\n',
			'part-0000': 'id\n3\n',
			'export.001x.gz': gzipSync('id\n4\n'),
		};
		const papers = {
			'about.txt': 'Exported nightly, at two.\nAsk us if anything is missing.\n',
			'NOTES.md': '# Columns\n\nThese are the columns:\n\n| a | b |\n|---|---|\n',
			'EXAMPLE.md': '# Example\n\n- id: the key\n\n```\nid,n\n1,a\n```\n',
			'LIESMICH.txt': 'Datenexport\nStand: 30.11.2026\nKontakt: a@example.com\n',
			'rows.sha256': `${'ab'.repeat(32)}  a.csv\n${'cd'.repeat(32)}  b.csv\n`,
			photo: JPEG,
			'terms.pdf': '%PDF-1.7',
			'letter.docx': await zipOf({ 'word/document.xml': '<a/>' }),
			'index.html': '<html></html>',
			'rows.xsd': '<?xml version="1.0"?><xs:schema xmlns:xs="x"><a/><a/></xs:schema>',
			_SUCCESS: '',
		};
		const archive = await archiveOf({ ...papers, '.DS_Store': padded('\0\0\0\x01Bud1'), ...data });
		const { rows, leftOut } = await readInFull(archive, { onBadRow: 'output' });
		expect(rows.map(({ id }) => id)).toEqual(['1', '2', '3', '4']);
		expect(leftOut).toEqual(
			Object.keys(papers).map((text) => ({
				kind: 'member',
				text,
				reason: expect.stringMatching(/^It is /),
			})),
		);
	});

	test('stops at a member that may hold data and cannot be read', async () => {
		const beside = async (contents) =>
			refusalOf(await archiveOf({ 'a.csv': 'id\n1\n', ...contents }));
		expect(await beside({ 'b.csv': JPEG })).toMatch(/^In "b.csv".*an image/);
		expect(await beside({ b: archiveFixture('key.csv.gpg') })).toContain('PGP');
		expect(await refusalOf(await archiveOf({ 'a.txt': 'Nothing to report.' }))).toContain(
			'no data file',
		);
	});

	test('asks which members are meant if their columns differ', async () => {
		const tables = await archiveOf({ 'a.csv': 'id,n\n1,2\n', 'b.csv': 'id,n,m\n3,4,5\n' });
		expect(await refusalOf(tables)).toMatch(/different columns.*'Archive Members'/);
		expect(await rowsOf(tables, { entries: '*' })).toHaveLength(2);
		expect(await rowsOf(tables, { fileField: 'at' })).toHaveLength(2);
		const manifest = await archiveOf({
			'a.csv': 'id,n\n1,2\n',
			'b.json': '{"id":7,"made":"today"}',
		});
		expect(await refusalOf(manifest)).toContain('different columns');
		const alike = {
			'a.csv': 'id,n\n1,2\n',
			'b.csv': 'n,id\n3,4\n',
			'c.json': '[{"id":5}]',
			'd.xlsx': await xlsxOf({
				A: [
					['id', 'n'],
					[6, 7],
				],
			}),
		};
		expect(await rowsOf(await archiveOf(alike))).toHaveLength(4);
	});

	test('takes a pattern, and lists the members if none matches', async () => {
		const archive = await archiveOf({ 'x/a.csv': 'id\n1\n', 'x/B.CSV': 'id\n2\n' });
		expect(await rowsOf(archive, { entries: 'b*.csv' })).toEqual([{ id: '2' }]);
		expect(await refusalOf(archive, { entries: '*.json' })).toContain('"x/a.csv", "x/B.CSV"');
	});

	test('counts real bytes across members', async () => {
		const member = `id\n${'1\n'.repeat(30_000)}`;
		expect(await rowsOf(await archiveOf({ 'a.csv': member }), { maxBytes: 100_000 })).toHaveLength(
			30_000,
		);
		expect(
			await refusalOf(await archiveOf({ 'a.csv': member, 'b.csv': member }), { maxBytes: 100_000 }),
		).toContain("'Max File Size (MB)'");
	});

	test('names the member of a bad row, and refuses a cut archive', async () => {
		const archive = await archiveOf({ 'a.csv': `a,b\n1,2,3\n${'4,5\n'.repeat(999)}` });
		expect(await refusalOf(archive)).toMatch(/^In "a.csv": Line 2/);
		expect(
			await refusalOf(archive.subarray(0, archive.length >> 1), { onBadRow: 'skip' }),
		).toContain('damaged or cut short');
	});
});

test('a ZIP member must match its checksum', async () => {
	const zip = await zipOf({ 'a.csv': 'id\n11111\n' }, { compress: false });
	zip.write('2', zip.indexOf('11111'));
	expect(await refusalOf(zip)).toContain('damaged');
});

test('Thumbs.db is left out, though it opens as an old workbook does', async () => {
	const thumbs = CFB.utils.cfb_new();
	CFB.utils.cfb_add(thumbs, 'Catalog', Buffer.alloc(16));
	const zip = await zipOf({
		'Thumbs.db': CFB.write(thumbs, { type: 'buffer' }),
		'a.csv': 'id\n1\n',
	});
	expect(await read(zip)).toEqual({ rows: [{ id: '1' }], notes: '' });
});

test('ZIP members may not share their bytes', async () => {
	const zip = await zipOf(
		{ 'a.csv': `id\n${'1\n'.repeat(500)}`, 'b.txt': 'x' },
		{ compress: false },
	);
	zip.writeUInt32LE(1003, zip.lastIndexOf('PK\x01\x02') + 20);
	expect(await refusalOf(zip, { entries: 'a.csv' })).toContain('damaged');
});

test('an archive may be stored whole inside another', async () => {
	const inner = await zipOf({ 'a.csv': 'id\n1\n' });
	for (const outer of [zipOf({ inner }, { compress: false }), tarOf({ inner })])
		expect(await rowsOf(await outer, { fileField: 'at' })).toEqual([
			{ id: '1', at: { name: 'inner/a.csv', row: 1 } },
		]);
});

test('a tar archive that is cut between two members is refused', async () => {
	const tar = await tarOf({ 'a.csv': 'id\n1\n', 'b.csv': 'id\n2\n' });
	expect(await refusalOf(tar.subarray(0, 1024))).toContain('cut short');
});

describe.each([1, 512, 300_000])('%d zeros after a gzip member', (zeros) => {
	const start = Buffer.concat([gzipSync('id,n\n1,a\n'), Buffer.alloc(zeros)]);

	test.each([7, 65_536])('are padding only at the end, in chunks of %d', async (size) => {
		expect(await rowsOf(start, { chunks: [size] })).toEqual([{ id: '1', n: 'a' }]);
		const continued = Buffer.concat([start, gzipSync('2,b\n')]);
		expect(await refusalOf(continued, { chunks: [size] })).toContain('damaged');
	});
});

describe('archives from real writers', () => {
	const password = 'open sesame';
	const locked = ['locked-old.zip', 'locked-aes128.zip', 'locked-aes256.zip'];
	const readable = [
		'deflate.zip',
		'streamed.zip',
		'deflate64.zip',
		'rows.csv.zst',
		'parallel.csv.zst',
		'rows.tar.zst',
		...locked,
	];

	test.each([...readable, 'two-frames.csv.zst'])('%s is read', async (name) => {
		expect(await rowsOf(archiveFixture(name), { password, chunks: [7, 300] })).toEqual(
			FIXTURE_ROWS,
		);
	});

	test.each(readable)('%s is refused when it is cut or damaged', async (name) => {
		const whole = archiveFixture(name);
		const lenient = { password, onBadRow: 'skip', detectLayout: false } as const;
		for (const length of [20, whole.length >> 1, whole.length - 4, whole.length - 1])
			expect(await refusalOf(whole.subarray(0, length), lenient)).toContain('cut short');
		whole[whole.length >> 1] ^= 4;
		expect(await refusalOf(whole, lenient)).toMatch(/damaged|not UTF-8/);
	});

	test.each(locked)('%s asks for its password', async (name) => {
		expect(await refusalOf(archiveFixture(name))).toMatch(/needs a password.*'Archive Password'/);
		const refusal = await refusalOf(archiveFixture(name), { password: 'hunter2' });
		expect(refusal).toMatch(/password.* is wrong/);
		expect(refusal).not.toContain('hunter2');
	});

	test('a password may hold any letter', async () => {
		const archive = archiveFixture('locked-umlaut.zip');
		expect(await rowsOf(archive, { password: 'Sesam öffne' })).toEqual([{ id: '1', n: 'a' }]);
	});

	test('a hard link is read as the file it is, and a symbolic link is left out', async () => {
		const row = { id: '1', n: 'a' };
		const tar = archiveFixture('links.tar.gz');
		expect(await read(tar)).toEqual({
			rows: [row, row],
			notes: 'read 2 members; skipped "soft.csv"',
		});
		expect(await rowsOf(tar, { entries: 'hard.csv' })).toEqual([row]);
		expect(await read(archiveFixture('links.zip'))).toEqual({
			rows: [row],
			notes: 'skipped "soft.csv"',
		});
	});

	test('a gigabyte in a few bytes stops at the size limit', async () => {
		expect(await refusalOf(archiveFixture('gigabyte.zst.zst'), { maxBytes: 1e6 })).toContain(
			"'Max File Size (MB)'",
		);
	});

	test.each([
		['a.7z', 'a 7z archive'],
		['a.csv.bz2', 'a bzip2 file'],
		['a.csv.xz', 'an xz file'],
		['bzip2.zip', 'packed with bzip2'],
		['lzma.zip', 'packed with LZMA'],
		['wide-window.csv.zst', 'window of more than 128 MB'],
		['sparse-gnu.tar.gz', 'sparse'],
		['sparse-pax.tar.gz', 'sparse'],
		['password.csv.gpg', 'a PGP message'],
		['key.csv.gpg', 'a PGP message'],
		['key.csv.asc', 'a PGP message'],
		['signed.csv.gpg', 'a PGP message'],
	])('%s is refused by its name', async (name, what) => {
		expect(await refusalOf(archiveFixture(name), { name: 'r.csv' })).toContain(what);
	});
});

test('what cannot be read is refused by what it is', async () => {
	const files: [string | Buffer, string][] = [
		['%PDF-1.7\n1 0 obj', 'a PDF file'],
		[JPEG, 'an image (JPG)'],
		[latin1('Rar!\x1a\x07\x01\0'), 'a RAR archive'],
		[await zipOf({ 'word/document.xml': '<a/>' }), 'a Word document'],
	];
	for (const [content, what] of files)
		expect(await refusalOf(content, { name: 'r.csv' })).toContain(what);
});

describe('a notice', () => {
	const json = '{"error":"no report for ?sig=SECRET"}';
	const xml = '<messages><message>?sig=SECRET</message></messages>';

	test.each([
		{ name: 'r.csv' },
		{ name: 'r.xlsx' },
		{ name: 'r.csv.gz' },
		{ name: 'r.zip' },
		{ fileType: 'csv' as const },
	])('is refused and not quoted, with %j', async (given) => {
		for (const content of [json, xml]) {
			const refusal = await refusalOf(content, given);
			expect(refusal).toContain('looks like a notice');
			expect(refusal).not.toContain('SECRET');
		}
	});

	test('is data where the name or a setting says so', async () => {
		for (const given of [
			{ name: 'r.json' },
			{ name: 'r' },
			{ name: 'r.csv', fileType: 'json' as const },
		])
			expect(await rowsOf(json, given)).toEqual([JSON.parse(json)]);
		expect(await rowsOf('[{"a":1}]', { name: 'r.csv' })).toEqual([{ a: 1 }]);
		expect(await rowsOf('{"a":1}\n{"a":2}\n', { name: 'r.csv' })).toHaveLength(2);
		expect(await rowsOf(xml, { name: 'r.csv', fileType: 'xml' })).toHaveLength(1);
	});
});
