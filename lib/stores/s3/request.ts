import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import type { Readable } from 'node:stream';
import { sign } from 'aws4';
import { Link } from '../../http/link';
import type { HeaderMap, Hop } from '../../http/transport';
import { isAws, type S3Account, type S3Keys } from './account';
import { encode, encodePath, splitPath } from './paths';

/** Can be sent any number of times. */
export interface Body {
	length: number;
	/** In base64. Buckets with Object Lock take no upload without it. */
	md5: string;
	open(): Buffer | Readable;
}

export interface S3Request {
	method: string;
	/** The bucket, a slash and the key. Empty for the endpoint itself. */
	path: string;
	query?: Record<string, string>;
	headers?: HeaderMap;
	body?: Body;
}

/** How one bucket is reached. */
export interface Route {
	endpoint: Link;
	region: string;
	/** Where the bucket is named. An endpoint may name it already. */
	bucketIn: 'path' | 'host' | 'endpoint';
}

/** Alibaba, Tencent, Huawei, Volcengine, CoreWeave and Tigris want the bucket in the host name. */
const HOST_FORM_DOMAINS =
	/(^|\.)((aliyuncs|myqcloud|myhuaweicloud|volces|cwobject)\.com|(storage|tigris)\.dev)$/;

export function textBody(text: string): Body {
	const bytes = Buffer.from(text);
	const md5 = hash('md5', bytes, 'base64');
	return { length: bytes.length, md5, open: () => bytes };
}

export function fitsHostName(account: S3Account, endpoint: Link, bucket: string): boolean {
	return !account.forcePathStyle && !isIP(endpoint.hostname) && /^[a-z\d-]+$/.test(bucket);
}

/** A server that ignores the host name would take the key's first folder for the bucket. */
export function usualPlaceOfBucket(
	account: S3Account,
	endpoint: Link,
	bucket: string,
): Route['bucketIn'] {
	const readsHostName = isAws(endpoint) || HOST_FORM_DOMAINS.test(endpoint.hostname);
	return readsHostName && fitsHostName(account, endpoint, bucket) ? 'host' : 'path';
}

function linkOf({ endpoint, bucketIn }: Route, path: string): Link {
	if (path === '') return endpoint;
	const { bucket, key } = splitPath(path);
	const origin = endpoint.origin.replace('://', bucketIn === 'host' ? `://${bucket}.` : '://');
	const folder = bucketIn === 'path' ? `${endpoint.path}${bucket}/` : endpoint.path;
	return Link.parse(origin + folder + encodePath(key));
}

export function signedHop(request: S3Request, route: Route, keys: S3Keys): Hop {
	const { method, path, query = {}, body } = request;
	const pairs = Object.entries(query).map(([name, value]) => `${name}=${encode(value)}`);
	const link = linkOf(route, path).withQuery(pairs.join('&'));
	const toSign = {
		service: 's3',
		region: route.region,
		method,
		host: link.host,
		path: link.secret.target,
		headers: {
			...request.headers,
			...(body && { 'content-length': String(body.length), 'content-md5': body.md5 }),
			// The signed MD5 covers the body, so a second hash of it would add only time.
			'X-Amz-Content-Sha256': 'UNSIGNED-PAYLOAD',
		},
		// It may hold bytes beyond ASCII, which aws4 would sign as other bytes than are sent.
		extraHeadersToIgnore: { 'content-disposition': true },
	};
	const headers = sign(toSign, keys).headers as HeaderMap;
	return { link, method, headers, body: body?.open(), allowPrivate: true };
}
