import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { certificate } from '../test/support/certificate';
import { builtIn, download, ours, type NodeSpec } from '../test/support/n8n/workflows';
import { program } from '../test/support/programs';
import { scratchFolder } from '../test/support/scratch';
import { startFtp } from '../test/support/servers/ftp';
import { serve } from '../test/support/servers/http';
import { startMinio } from '../test/support/servers/minio';
import { startOpenSsh } from '../test/support/servers/openssh';
import { relayTo } from '../test/support/servers/relay';
import { openLab, race, timed, type Contender } from './lab';

import { isWanted, memory, printHead, printRow, speedUp, time } from './table';

const MIB = 1024 * 1024;
const BLOCK = randomBytes(MIB);

interface Place {
	kind: string;
	folder: string;
	credentials?: object;
	/** The same folder for rclone. */
	remote?: string;
	/** The built-in node that uploads there. */
	upload?: NodeSpec;
}

const rclone = (...args: string[]) =>
	promisify(execFile)(program('rclone'), [
		...args,
		'--config',
		'/dev/null',
		'--transfers',
		'8',
		'--ignore-times',
		'--ca-cert',
		certificate().path,
	]);

/** The servers, each as our nodes, the built-in ones and rclone address it. */
async function openPlaces() {
	certificate();
	const lab = await openLab();
	const { credential } = lab.n8n;
	const [minio, sshd, ftp] = await Promise.all([startMinio(), startOpenSsh(), startFtp()]);
	const slowLine = await relayTo(sshd.port, 10);
	const sink = await serve(
		(request, response) => (
			(sink.requests.length = 0),
			request.resume().on('end', () => response.end())
		),
	);
	const { endpoint, accessKeyId, secretAccessKey } = minio.credential;

	const sftp = async (port: number): Promise<Place> => ({
		kind: 'sftp',
		folder: sshd.root,
		credentials: await credential('fileLinksSftpApi', { ...sshd.credential, port }),
		remote: `:sftp,host=127.0.0.1,port=${port},user=${sshd.credential.username},key_file='${sshd.userKey}',shell_type=none:${sshd.root}`,
		upload: builtIn(
			'ftp',
			1,
			{
				protocol: 'sftp',
				operation: 'upload',
				path: `=${sshd.root}/{{ $('Items').item.json.key }}`,
			},
			{ credentials: await credential('sftp', { ...sshd.credential, port }) },
		),
	});
	const ftpPassword = (await rclone('obscure', ftp.credential.password)).stdout.trim();
	const places: Record<string, Place> = {
		S3: {
			kind: 's3',
			folder: minio.bucket,
			credentials: await credential('fileLinksS3Api', minio.credential),
			remote: `:s3,provider=Minio,endpoint='${endpoint}',access_key_id=${accessKeyId},secret_access_key=${secretAccessKey}:${minio.bucket}`,
			upload: builtIn(
				's3',
				1,
				{
					operation: 'upload',
					bucketName: minio.bucket,
					fileName: "={{ $('Items').item.json.key }}",
				},
				{ credentials: await credential('s3', minio.credential) },
			),
		},
		SFTP: await sftp(sshd.port),
		'SFTP at 20 ms': await sftp(slowLine.port),
		FTP: {
			kind: 'ftp',
			folder: '/',
			credentials: await credential('fileLinksFtpApi', ftp.credential),
			remote: `:ftp,host=127.0.0.1,port=${ftp.port},user=user,pass=${ftpPassword},explicit_tls=true:`,
		},
		disk: { kind: 'local', folder: lab.n8n.files, remote: lab.n8n.files },
		HTTP: { kind: 'http', folder: `${sink.origin}/` },
		'binary data': { kind: 'binary', folder: '' },
	};

	/** `count` links of `size` bytes each, as input items. */
	function itemsOf(count: number, size: number) {
		function* chunks() {
			for (let left = size; left > 0; left -= MIB) yield BLOCK.subarray(0, left);
		}
		const link = lab.host(`bytes${size}`, { size, chunks });
		return Array.from({ length: count }, (_, n) => ({
			url: `${link}/${n}`,
			key: `${count}x${size}/${n}.bin`,
		}));
	}

	function transfer(to: Place, items: object[], from?: Place): Promise<Contender> {
		const source = from
			? { source: from.kind, sourcePath: `=${from.folder.replace(/\/$/, '')}/{{ $json.key }}` }
			: {};
		const parameters = {
			...source,
			destination: to.kind,
			folder: to.folder,
			options: { allowPrivateAddresses: true },
		};
		return lab.workflow(
			[
				ours('transferFile', parameters, {
					credentials: { ...from?.credentials, ...to.credentials },
				}),
			],
			items,
		);
	}

	async function clear() {
		for (const root of [sshd.root, ftp.root, lab.n8n.files]) {
			rmSync(root, { recursive: true });
			mkdirSync(root);
		}
	}
	const close = () =>
		Promise.all([
			lab.close(),
			minio.stop(),
			sshd.stop(),
			ftp.stop(),
			slowLine.close(),
			sink.close(),
		]);
	return { lab, places, itemsOf, transfer, clear, close };
}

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
