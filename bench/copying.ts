import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtIn, download } from '../test/support/n8n/workflows';
import { scratchFolder } from '../test/support/scratch';
import { startProcess } from '../test/support/servers/process';
import { zipOf } from '../test/support/files';
import { csvOf, orders } from './data';
import { DISK, OTHER_COLUMN, sharedLab } from './lab';
import { openPlaces, rclone, transfer, type Place } from './places';
import { onlyOnce, timed } from './race';
import { MIB, filesLabel, number, raceTable } from './report';
import { isWanted, sized } from './settings';
import { host, linkItems, openSite } from './site';

type Load = [count: number, size: number];
const LARGE: Load = [1, sized(256 * MIB)];
const SMALL: Load = [sized(300), 64 * 1024];

const both = (from: string, to: string) => [LARGE, SMALL].map((load) => ({ load, from, to }));
const COPIES = [
	...['S3', 'SFTP', 'FTP', 'disk', 'HTTP', 'binary data'].flatMap((to) => both('link', to)),
	{ load: [1, sized(32 * MIB)] as Load, from: 'link', to: 'SFTP at 20 ms' },
	...['S3', 'SFTP', 'FTP'].flatMap((from) => both(from, 'disk')),
];

function rcloneCopy(items: { url: string; key: string }[], to: Place, from?: Place) {
	const folder = items[0].key.split('/')[0];
	if (from)
		return timed(() => rclone('copy', `${from.remote}/${folder}`, `${to.remote}/${folder}`));
	const urls = join(scratchFolder('urls'), 'urls.csv');
	writeFileSync(urls, items.map(({ url, key }) => `${url},${key}\n`).join(''));
	return timed(() => rclone('copyurl', '--urls', urls, to.remote!));
}

export async function benchCopying(): Promise<void> {
	const [lab, places] = await Promise.all([sharedLab(), openPlaces()]);
	const row = raceTable('Copying', 'rclone', ...OTHER_COLUMN);
	for (const { load, from, to } of COPIES) {
		const name = `${filesLabel(...load)}, ${from} to ${to}`;
		if (!isWanted(name)) continue;
		const [items, place, origin] = [await linkItems(...load), places[to], places[from]];
		if (origin) await (await lab.workflow([transfer(origin)], { items }))();
		const nodes = [transfer(place, origin)];
		await row(
			name,
			await lab.workflow(nodes, { items }),
			place.remote ? rcloneCopy(items, place, origin) : undefined,
			await lab.inOtherBuild(nodes, { items }),
		);
	}
}

export async function benchChecksums(): Promise<void> {
	const [lab, places] = await Promise.all([sharedLab(), openPlaces()]);
	const row = raceTable('Copying with a checksum', 'Without one');
	const items = await linkItems(...LARGE);
	for (const [checksum, to] of [
		['sha256', 'disk'],
		['md5', 'disk'],
		['sha256', 'S3'],
	]) {
		const name = `${filesLabel(...LARGE)}, link to ${to}, ${checksum}`;
		if (!isWanted(name)) continue;
		await row(
			name,
			await lab.workflow([transfer(places[to], undefined, { checksum })], { items }),
			await lab.workflow([transfer(places[to])], { items }),
		);
	}
}

export async function benchLimitedConnections(): Promise<void> {
	const [lab, places, site] = await Promise.all([sharedLab(), openPlaces(), openSite()]);
	const relay = await startProcess(
		process.execPath,
		['--import', 'tsx', 'bench/throttle.ts', String(site.port), String(20e6)],
		(log) => log.includes('\n'),
	);
	const origin = relay.log().trim();
	const [{ url, key }] = await linkItems(...LARGE);
	const [path, saved] = [new URL(url).pathname, join(DISK, key)];
	const items = [{ url: origin + path, key }];
	await raceTable('At 20 MB/s per connection', '`rclone copyurl`', '`rclone copyto`')(
		`${filesLabel(...LARGE)}, link to disk`,
		await lab.workflow([transfer(places.disk)], { items }),
		onlyOnce(timed(() => rclone('copyurl', origin + path, saved))),
		timed(() =>
			rclone('copyto', `:http,url='${origin}':${path.slice(1)}`, saved, '--multi-thread-cutoff=1M'),
		),
	);
	await relay.stop();
}

/** The inputs are small, as the built-in nodes take minutes for those of the other sections. */
export async function benchBuiltInCopying(): Promise<void> {
	const [lab, places] = await Promise.all([sharedLab(), openPlaces()]);
	const row = raceTable('Copying beside the built-in nodes', 'Built-in nodes');
	const fetchEach = download('={{ $json.url }}');
	for (const to of ['S3', 'SFTP', 'binary data']) {
		for (const load of [
			[1, sized(32 * MIB)],
			[sized(30), 64 * 1024],
		] as Load[]) {
			const name = `${filesLabel(...load)}, link to ${to}`;
			if (!isWanted(name)) continue;
			const items = await linkItems(...load);
			const theirs = await lab.workflow([fetchEach, places[to].upload ?? []].flat(), { items });
			await row(
				name,
				await lab.workflow([transfer(places[to])], { items }),
				to === 'SFTP' ? onlyOnce(theirs) : theirs,
			);
		}
	}

	const count = sized(300);
	const name = `ZIP of ${number(count)} CSV files, unpacked to disk`;
	if (!isWanted(name)) return;
	const members = Array.from({ length: count }, (_, n) => [`${n}.csv`, csvOf(orders(600))]);
	const items = [{ url: await host('many.zip', await zipOf(Object.fromEntries(members))) }];
	await row(
		name,
		await lab.workflow([transfer(places.disk, undefined, { unpack: true })], {
			items,
			expected: count,
		}),
		await lab.workflow(
			[
				fetchEach,
				builtIn('compression', 1.1, { operation: 'decompress', outputPrefix: 'file_' }),
				builtIn('splitOut', 1, { fieldToSplitOut: '$binary', options: {} }),
				builtIn('readWriteFile', 1, {
					operation: 'write',
					fileName: `=${DISK}/{{ Object.values($binary)[0].fileName }}`,
					dataPropertyName: '={{ Object.keys($binary)[0] }}',
				}),
			],
			{ items },
		),
	);
}
