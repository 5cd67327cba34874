import { onTestFinished } from 'vitest';
import { serve } from './servers/http';

/** An HTTP server that ends with the test. */
export async function site(...args: Parameters<typeof serve>) {
	const server = await serve(...args);
	onTestFinished(() => server.close());
	return server;
}

/** Serves fixed contents by name, and gives each one's link. */
export async function siteOf(files: Record<string, string | Buffer>, headers = {}) {
	const server = await site((request, response) => {
		const content = files[decodeURIComponent(request.url!.slice(1).split('?')[0])];
		response
			.writeHead(content === undefined ? 404 : 200, {
				'content-length': Buffer.byteLength(content ?? ''),
				...headers,
			})
			.end(content);
	});
	return { ...server, link: (name: string) => `${server.origin}/${encodeURIComponent(name)}` };
}

/** Links that come from items may only reach loopback with this option. */
export const LOOPBACK = { allowPrivateAddresses: true };
