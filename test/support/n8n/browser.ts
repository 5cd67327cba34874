import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { program } from '../programs';
import type { N8n } from './instance';

/** n8n's editor in Chromium, signed in, with no way off this machine. */
export async function openEditor(n8n: N8n) {
	const browser = await chromium.launch({
		executablePath: program('chromium'),
		args: [
			'--disable-gpu',
			'--disable-quic',
			'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
		],
	});
	const context = await browser.newContext({
		viewport: { width: 1500, height: 950 },
		baseURL: n8n.origin,
	});
	const [name, value] = n8n.cookie().split('=');
	await context.addCookies([{ name, value, url: n8n.origin }]);
	const page = await context.newPage();
	page.setDefaultTimeout(15_000);
	const byId = (id: string) => page.locator(`[data-test-id="${id}"]`);

	return {
		page,
		byId,
		async open(workflow: object) {
			await page.goto(`/workflow/${(await n8n.rest('POST', 'workflows', workflow)).id}`);
			await byId('canvas-node').first().waitFor();
		},
		openNode: (node: string) =>
			page.locator(`[data-test-id="canvas-node"][data-node-name="${node}"]`).dblclick(),
		closeNode: () => byId('ndv-close-button').click(),
		async choose(parameter: string, label: string) {
			await byId(`parameter-input-${parameter}`).click();
			await page
				.getByRole('option')
				.filter({ has: page.getByText(label, { exact: true }) })
				.click();
		},
		/** Fills in the open credential form, and saves it. */
		async fillCredential(values: object) {
			for (const [field, value] of Object.entries(values)) {
				if (field === 'tls' || field === 'forcePathStyle') continue;
				await byId(`parameter-input-${field}`)
					.locator('input, textarea')
					.first()
					.fill(String(value));
			}
			// The form takes typed values a moment later.
			await page.waitForTimeout(500);
			await byId('credential-save-button').click();
		},
		/** Saves the page in both themes, if FILE_LINKS_SCREENSHOTS names a folder. */
		async screenshot(title: string) {
			const folder = process.env.FILE_LINKS_SCREENSHOTS;
			if (!folder) return;
			mkdirSync(folder, { recursive: true });
			for (const colorScheme of ['dark', 'light'] as const) {
				await page.emulateMedia({ colorScheme });
				await page.waitForTimeout(400);
				await page.screenshot({ path: join(folder, `${title}.${colorScheme}.png`) });
			}
		},
		close: () => browser.close(),
	};
}
