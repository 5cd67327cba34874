import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';

import { promisify } from 'node:util';
import { certificate } from '../test/support/certificate';
import { builtIn, ours, type NodeSpec } from '../test/support/n8n/workflows';
import { program } from '../test/support/programs';

import { startFtp } from '../test/support/servers/ftp';
import { serve } from '../test/support/servers/http';
import { startMinio } from '../test/support/servers/minio';
import { startOpenSsh } from '../test/support/servers/openssh';
import { relayTo } from '../test/support/servers/relay';
import { openLab, type Contender } from './lab';

export const MIB = 1024 * 1024;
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

export const rclone = (...args: string[]) =>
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
export async function openPlaces() {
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
