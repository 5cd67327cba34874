import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch';

/** A new self-signed certificate for loopback, with its key in the same file. */
export function makeCertificate(): string {
	const path = join(scratchFolder('tls'), 'loopback.pem');
	const subject = [
		'-subj',
		'/CN=localhost',
		'-addext',
		'subjectAltName=IP:127.0.0.1,DNS:localhost',
	];
	execFileSync(
		'openssl',
		[
			'req',
			'-x509',
			'-newkey',
			'rsa:2048',
			'-nodes',
			'-days',
			'2',
			...subject,
			'-keyout',
			path,
			'-out',
			path,
		],
		{ stdio: 'ignore' },
	);
	return path;
}

/** The certificate that child processes trust. Node reads the variable only as it starts. */
export function certificate() {
	if (!process.env.FILE_LINKS_CERTIFICATE) {
		const own = (process.env.FILE_LINKS_CERTIFICATE = makeCertificate());
		const others = process.env.NODE_EXTRA_CA_CERTS;
		process.env.NODE_EXTRA_CA_CERTS = `${own}.trusted`;
		writeFileSync(
			`${own}.trusted`,
			[own, others ?? []]
				.flat()
				.map((file) => readFileSync(file))
				.join('\n'),
		);
	}
	const path = process.env.FILE_LINKS_CERTIFICATE;
	const pem = readFileSync(path, 'utf8');
	return { path, key: pem, cert: pem };
}
