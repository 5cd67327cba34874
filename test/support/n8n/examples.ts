import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { serve } from '../servers/http';
import { PACKAGE } from './install';

export const LARGE_FILE_ROWS = 20_000;

/** Stands in for the api.example.com of the examples. */
export async function serveSampleApi(port?: number) {
	const orders = readFileSync('examples/orders.csv');
	const lines = Array.from(
		{ length: LARGE_FILE_ROWS },
		(_, id) => `${id},Customer ${id},${id % 500}.50,paid\n`,
	);
	const allOrders = gzipSync(`id,customer,total,status\n${lines.join('')}`);
	return await serve(
		(request, response) => {
			const url = `http://${request.headers.host}/files/orders.csv?signature=secret`;
			const json = (body: object) =>
				response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
			if (request.url!.startsWith('/reports'))
				return json(request.method === 'POST' ? { id: 17 } : { id: 17, url });
			if (request.url === '/attachments')
				return json({
					attachments: [1, 2, 3].map((id) => ({
						id,
						name: 'orders.csv',
						size: orders.length,
						url,
					})),
				});
			return response.end(request.url!.includes('all-orders') ? allOrders : orders);
		},
		undefined,
		port,
	);
}

/** An example as a user would set it up. Its sample API is on loopback, which links from data need leave for. */
export function example(
	name: string,
	replacements: Record<string, string>,
	credentials: Record<string, object> = {},
) {
	const text = Object.entries(replacements).reduce(
		(json, [from, to]) => json.replaceAll(from, to),
		readFileSync(`examples/${name}.json`, 'utf8'),
	);
	const workflow = JSON.parse(text);
	for (const node of workflow.nodes) {
		if (node.type.startsWith(PACKAGE)) node.parameters.options.allowPrivateAddresses = true;
		node.credentials = credentials[node.type.split('.')[1]];
	}
	return workflow;
}
