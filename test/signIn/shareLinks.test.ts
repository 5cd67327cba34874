import { describe, expect, onTestFinished, test } from 'vitest';
import { Link } from '../../lib/http/link';
import { linkOrShareSource } from '../../lib/http/shareApi';
import { downloadForm } from '../../lib/http/shareLinks';
import { clientWith, fetched, requestFor } from '../support/links';
import { redirect } from '../support/servers/http';
import { sendJson, startInternet, type Answering } from '../support/servers/internet';
import { CONNECTED, appSignIn } from './support';

const CSV = 'a\n1\n';

async function read(link: string, type: string, answer: Answering, fields = {}) {
	const { proxy, seen, close } = await startInternet(answer);
	onTestFinished(close);
	const signIn = await appSignIn(type, { ...CONNECTED, ...fields });
	const lookup: any = (_host, _options, done) => done(new Error('No look-ups in tests'));
	const client = clientWith({ routeTo: () => proxy, lookup }, signIn);
	const request = requestFor(link, { link: downloadForm(Link.parse(link), signIn) });
	const file = await fetched(linkOrShareSource(client, request));
	const sent = seen.map(({ url, headers }) => [url.href, headers.authorization]);
	return { name: file.name, content: String(file.content), seen, sent };
}

describe('Google', () => {
	const FILES = 'https://www.googleapis.com/drive/v3/files';
	const SHEET = 'application/vnd.google-apps.spreadsheet';
	const drive = (link: string, facts: object) =>
		read(link, 'googleDriveOAuth2Api', ({ url }, response) => {
			if (url.searchParams.has('fields')) return sendJson(response, facts);
			if (url.host === 'docs.google.com')
				return redirect(response, 'https://doc-0.googleusercontent.com/Tab.csv', 307);
			response.end(CSV);
		});

	test.each([
		'https://drive.google.com/file/d/ID-1/view?usp=sharing&resourcekey=0-k',
		'https://drive.google.com/open?id=ID-1&resourcekey=0-k',
		'https://drive.google.com/uc?export=download&id=ID-1&resourcekey=0-k',
	])('%s is read through the API, under its own name', async (link) => {
		const { name, content, sent, seen } = await drive(link, { name: '../Q1.csv' });
		expect([name, content]).toEqual(['Q1.csv', CSV]);
		expect(sent).toEqual([
			[
				`${FILES}/ID-1?fields=name,mimeType,shortcutDetails&supportsAllDrives=true`,
				'Bearer SECRET',
			],
			[`${FILES}/ID-1?alt=media&supportsAllDrives=true`, 'Bearer SECRET'],
		]);
		for (const { headers } of seen) expect(headers['x-goog-drive-resource-keys']).toBe('ID-1/0-k');
	});

	test.each([
		['https://docs.google.com/spreadsheets/d/ID/edit?gid=0#gid=7', {}],
		['https://drive.google.com/open?id=ID#gid=7', { name: 'Book', mimeType: SHEET }],
		[
			'https://drive.google.com/file/d/SHORTCUT/view?gid=7',
			{ shortcutDetails: { targetId: 'ID', targetMimeType: SHEET } },
		],
	])('%s exports its tab, and the file host gets no token', async (link, facts) => {
		const { name, sent } = await drive(link, facts);
		expect(name).toBe('Tab.csv');
		expect(sent.slice(-2)).toEqual([
			['https://docs.google.com/spreadsheets/d/ID/export?format=csv&gid=7', 'Bearer SECRET'],
			['https://doc-0.googleusercontent.com/Tab.csv', undefined],
		]);
	});

	test.each([
		['folder', 'Google Drive folder'],
		['presentation', 'has no file of its own'],
	])('a %s is refused by name', async (kind, message) => {
		const facts = { mimeType: `application/vnd.google-apps.${kind}` };
		await expect(drive('https://drive.google.com/open?id=ID', facts)).rejects.toThrow(message);
	});

	test("another app's credential leaves the public form, unsigned", async () => {
		const link = 'https://drive.google.com/file/d/ID/view';
		const { sent } = await read(link, 'googleCloudStorageOAuth2Api', (_, r) => r.end(CSV));
		expect(sent).toEqual([
			['https://drive.usercontent.google.com/download?id=ID&export=download&confirm=t', undefined],
		]);
	});
});

describe('Microsoft', () => {
	const SIGNED = 'https://files.test/_layouts/15/download.aspx?tempauth=t';
	const answer: Answering = ({ url }, response) =>
		url.pathname.includes('/shares/')
			? redirect(response, SIGNED)
			: response.setHeader('content-disposition', 'attachment; filename=Q1.csv').end(CSV);
	const site = { subdomain: 'acme' };

	test.each([
		['https://1drv.ms/x/c/abc/EZ?e=a1', 'microsoftOneDriveOAuth2Api', 'graph.microsoft.com/v1.0'],
		[
			'https://onedrive.live.com/redir?resid=1!2&authKey=3',
			'microsoftOneDriveOAuth2Api',
			'graph.microsoft.com/v1.0',
		],
		[
			'https://acme-my.sharepoint.com/:x:/g/personal/a/EZ?e=a1',
			'microsoftOAuth2Api',
			'graph.microsoft.com/v1.0',
		],
		[
			'https://acme.sharepoint.com/sites/a/Shared%20Documents/Q1.csv',
			'microsoftSharePointOAuth2Api',
			'acme.sharepoint.com/_api/v2.0',
		],
	])('%s is read with %s', async (link, type, api) => {
		const { name, sent, seen } = await read(link, type, answer, site);
		const id = btoa(link).replace(/=+$/, '').replaceAll('/', '_').replaceAll('+', '-');
		expect(sent).toEqual([
			[`https://${api}/shares/u!${id}/driveItem/content`, 'Bearer SECRET'],
			[SIGNED, undefined],
		]);
		expect([name, seen[0].headers.prefer]).toEqual(['Q1.csv', 'redeemSharingLinkIfNecessary']);
	});

	test.each([
		['https://other.sharepoint.com/:x:/s/a/EZ', '?download=1', undefined],
		['https://acme.sharepoint.com/_api/v2.0/drive/items/1/content', '', 'Bearer SECRET'],
	])('%s is not looked up', async (link, added, authorization) => {
		const { sent } = await read(link, 'microsoftSharePointOAuth2Api', answer, site);
		expect(sent).toEqual([[link + added, authorization]]);
	});
});
