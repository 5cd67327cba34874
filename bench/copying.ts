import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { download } from '../test/support/n8n/workflows';
import { scratchFolder } from '../test/support/scratch';
import { race, timed } from './lab';
import { MIB, openPlaces, rclone } from './places';
import { isWanted, memory, printHead, printRow, speedUp, time } from './table';

const LARGE = ['512 MiB', 1, 512 * MIB] as const;
const SMALL = ['300 x 64 KiB', 300, 64 * 1024] as const;

export async function benchCopying(): Promise<void> {
	const { lab, places, itemsOf, transfer, clear, close } = await openPlaces();
	const urls = join(scratchFolder('urls'), 'urls.csv');
	const jobs = [
		...['S3', 'SFTP', 'FTP', 'disk', 'HTTP', 'binary data'].flatMap((to) =>
			[LARGE, SMALL].map((load) => ({ load, to, from: 'link' })),
		),
		{ load: ['64 MiB', 1, 64 * MIB] as const, to: 'SFTP at 20 ms', from: 'link' },
		...['S3', 'SFTP', 'FTP'].flatMap((from) =>
			[LARGE, SMALL].map((load) => ({ load, to: 'disk', from })),
		),
	];
	const results: (() => Promise<void>)[] = [];
	for (const {
		load: [label, count, size],
		to,
		from,
	} of jobs) {
		const name = `${label}, ${from} to ${to}`;
		if (!isWanted(name)) continue;
		const [items, place, origin] = [itemsOf(count, size), places[to], places[from]];
		const folder = items[0].key.split('/')[0];
		if (origin) await (await transfer(origin, items))();
		writeFileSync(urls, items.map(({ url, key }) => `${url},${key}\n`).join(''));
		const args = origin
			? ['copy', `${origin.remote}/${folder}`, `${place.remote}/${folder}`]
			: ['copyurl', '--urls', urls, place.remote!];
		const [mine, peer] = await race(
			[
				await transfer(place, items, origin),
				place.remote ? timed(() => rclone(...args)) : undefined,
			],
			count > 1 ? 7 : 3,
		);
		await clear();
		// The built-in nodes go last, and once: they take minutes, and leave n8n's memory swollen.
		results.push(async () => {
			const hasBuiltIn = place.upload && !origin && !process.env.SKIP_BUILT_IN;
			const [theirs] = await race(
				[
					hasBuiltIn
						? await lab.workflow([download('={{ $json.url }}'), place.upload!], items)
						: undefined,
				],
				1,
			);
			printRow(
				name,
				time(mine),

				time({ ms: mine.longestHoldMs! }),
				time(peer),
				speedUp(mine, peer),
				time(theirs),
				speedUp(mine, theirs),
			);
		});
	}
	printHead(
		'Copying',
		'Work',
		'This package',
		'Longest hold',
		'rclone',
		'Speed-up',
		'Built-in nodes',
		'Speed-up',
	);
	for (const print of results) await print();
	await close();
}

export async function benchCopyingAtScale(): Promise<void> {
	printHead('Copying at scale', 'Work', 'Time', 'Added memory');
	const loads = [
		LARGE,
		['5.1 GiB', 1, 5222 * MIB],
		['4,000 x 4 KiB', 4000, 4096],
		['40,000 x 4 KiB', 40_000, 4096],
	] as const;
	for (const to of ['S3', 'SFTP']) {
		for (const [label, count, size] of loads.filter(([label]) => isWanted(`${label} to ${to}`))) {
			const { places, itemsOf, transfer, clear, close } = await openPlaces();
			await (
				await transfer(places[to], itemsOf(20, 100))
			)();
			const timing = await (await transfer(places[to], itemsOf(count, size)))();
			printRow(`${label} to ${to}`, time(timing), memory(timing));
			await clear();
			await close();
		}
	}
}
