import { isIP } from 'node:net';
import { sign } from 'aws4';
import { FileError } from '../../errors';
import { Link } from '../../http/link';
import type { HeaderMap } from '../../http/transport';
import { quote } from '../../wording';

export interface S3Account {
	/** Empty for AWS. */
	endpoint: string;
	region: string;
	accessKeyId: string;
	secretAccessKey: string;
	sessionToken?: string;
	forcePathStyle: boolean;
}

export interface S3Request {
	method: string;
	/** The bucket, a slash and the key. Empty for the service itself. */
	path: string;
	query?: Record<string, string>;
	headers?: HeaderMap;
	body?: Buffer;
}

function encode(text: string): string {
	return encodeURIComponent(text).replace(
		/[!'()*]/g,
		(mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
	);
}

export function encodePath(path: string): string {
	return path.split('/').map(encode).join('/');
}

export function splitPath(path: string): { bucket: string; key: string } {
	const [, bucket, key] = /^\/?([^/]*)\/?([^]*)$/.exec(path) as RegExpExecArray;
	// The bucket may become part of the host name.
	if (/^\w[\w.-]*$/.test(bucket)) return { bucket, key };
	throw new FileError(
		`${quote(bucket)} is not the name of a bucket`,
		'Start the path with the bucket, as in my-bucket/reports.',
	);
}

function regionOf(account: S3Account): string {
	return encode(account.region.trim() || 'us-east-1');
}

export function endpointOf(account: S3Account): Link {
	const endpoint = account.endpoint.trim() || `s3.${regionOf(account)}.amazonaws.com`;
	return Link.parse(endpoint.includes('://') ? endpoint : `https://${endpoint}`).asFolder();
}

function linkOf(account: S3Account, path: string): Link {
	const endpoint = endpointOf(account);
	if (path === '') return endpoint;
	const { bucket, key } = splitPath(path);
	const { hostname } = endpoint;
	const isPathStyle =
		account.forcePathStyle ||
		isIP(hostname) ||
		!hostname.includes('.') ||
		!/^[a-z\d-]+$/.test(bucket);
	const base = isPathStyle
		? `${endpoint.origin}${endpoint.path}${bucket}/`
		: `${endpoint.origin.replace('://', `://${bucket}.`)}${endpoint.path}`;
	return Link.parse(base + encodePath(key));
}

export function signRequest(
	account: S3Account,
	request: S3Request,
): { link: Link; headers: HeaderMap } {
	const pairs = Object.entries(request.query ?? {}).map(
		([name, value]) => `${name}=${encode(value)}`,
	);
	const link = linkOf(account, request.path).withQuery(pairs.join('&'));
	const { accessKeyId, secretAccessKey, sessionToken } = account;
	const { headers } = sign(
		{
			service: 's3',
			region: regionOf(account),
			method: request.method,
			host: link.host,
			path: link.secret.target,
			// Hashing the body would cost as much as sending it.
			headers: { ...request.headers, 'X-Amz-Content-Sha256': 'UNSIGNED-PAYLOAD' },
		},
		{
			accessKeyId: accessKeyId.trim(),
			secretAccessKey: secretAccessKey.trim(),
			sessionToken: sessionToken?.trim() || undefined,
		},
	);
	return { link, headers: headers as HeaderMap };
}
