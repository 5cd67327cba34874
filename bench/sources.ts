import { download, extract, ours } from '../test/support/n8n/workflows';
import { csvOf, orders } from './data';
import { race } from './lab';
import { openPlaces } from './places';
import { printHead, printRow, time } from './table';

export async function benchSources(): Promise<void> {
	const { lab, places, transfer, close } = await openPlaces();
	const files = [10, 100_000].map((rows) => ({
		url: lab.host(`${rows}.csv`, csvOf(orders(rows))),
		key: `${rows}.csv`,
	}));
	printHead('Reading CSV from each source', 'Source', '10 rows', '100,000 rows');
	for (const name of ['S3', 'SFTP', 'FTP', 'disk', 'binary data']) {
		const { kind, folder, credentials } = places[name];
		await (
			await transfer(places[name], files)
		)();
		const readers = files.map(({ url, key }) =>
			lab.workflow([
				...(kind === 'binary' ? [download(url)] : []),
				ours(
					'readFileFromLink',
					{ source: kind, sourcePath: `${folder.replace(/\/$/, '')}/${key}` },
					{ credentials },
				),
			]),
		);
		printRow(name, ...(await race(await Promise.all(readers), 5)).map(time));
	}

	const items = Array(2000).fill(files[0]);
	const routes = [
		[ours('readFileFromLink', { options: { maxFiles: 0, allowPrivateAddresses: true } })],
		[download('={{ $json.url }}'), extract('csv')],
	];
	const timings = await race(
		await Promise.all(routes.map((nodes) => lab.workflow(nodes, items))),
		1,
	);
	printHead('Reading many files', 'Work', 'This package', 'Built-in nodes');
	printRow('2,000 links of 10 rows', ...timings.map(time));
	await close();
}
