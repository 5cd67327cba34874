// The S3 store used directly, and stand-ins for what only hosted services do.
import { request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { fileOf, withOpen, type OpenFile } from '../../lib/files/file';
import type { Network } from '../../lib/http/transport';
import { Retrier } from '../../lib/retrier';
import type { RenewKeys, S3Account } from '../../lib/stores/s3/account';
import { S3Store } from '../../lib/stores/s3/s3';
import type { WriteOptions } from '../../lib/stores/store';
import { site } from './sites';

/** Every host name leads to this machine. */
export const loopback: Network = {
	lookup: (_, options, done) =>
		options.all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4),
	routeTo: () => '',
	timeoutMs: 30_000,
	connections: 8,
};

export const retrier = (retries = 2) => new Retrier(new AbortController().signal, retries);

export const ANY_ACCOUNT: S3Account = {
	endpoint: '',
	region: 'us-east-1',
	accessKeyId: 'key',
	secretAccessKey: 'CANARY-secret',
	forcePathStyle: false,
};

/** A store that closes with the test, and short ways to use it. */
export function s3At(account: Partial<S3Account>, network = {}, renewKeys?: RenewKeys) {
	const store = new S3Store({ ...ANY_ACCOUNT, ...account }, { ...loopback, ...network }, renewKeys);
	onTestFinished(() => store.close());
	return {
		store,
		write: (path: string, content: string | Buffer, options: WriteOptions = {}) =>
			store.write(path, fileOf('f', Buffer.from(content)), retrier(), options),
		read: (path: string) => contentOf(store.open(path, retrier())),
		copy: (from: string, to: string, options: WriteOptions = {}) =>
			store.copy(from, to, retrier(), { maxBytes: Infinity, ...options }),
		async list(folder: string, subfolders = false) {
			const files = [];
			for await (const page of store.list(folder, retrier(), subfolders)) files.push(...page);
			return files;
		},
	};
}

export function contentOf(opening: Promise<OpenFile>): Promise<Buffer> {
	return withOpen(opening, (file) => buffer(file.bytes));
}

export function refuse(response: ServerResponse, status: number, code: string, more = '') {
	response.writeHead(status).end(`<Error><Code>${code}</Code>${more}</Error>`);
}

export interface Exchange {
	request: IncomingMessage;
	response: ServerResponse;
	body: Buffer;
	/** Lets the real server act, and sends its answer back unless that is to be lost. */
	pass(options?: { loseAnswer?: boolean }): Promise<void>;
}

/** Stands in front of a real server, and gives it the ways of another. */
export function frontOf(port: number, handle: (exchange: Exchange) => unknown) {
	return site(async (request, response) => {
		const body = await buffer(request);
		const { method, url: path, headers } = request;
		async function pass({ loseAnswer = false } = {}) {
			const answer = await new Promise<IncomingMessage>((resolve, reject) =>
				httpRequest({ host: '127.0.0.1', port, method, path, headers, agent: false }, resolve)
					.on('error', reject)
					.end(body),
			);
			const content = await buffer(answer);
			if (loseAnswer) response.destroy();
			else response.writeHead(answer.statusCode!, answer.headers).end(content);
		}
		await handle({ request, response, body, pass });
	});
}

export const isComplete = ({ method, url }: IncomingMessage) =>
	method === 'POST' && url!.includes('uploadId');
export const isCopy = ({ headers }: IncomingMessage) => 'x-amz-copy-source' in headers;

/** Lists `count` keys a thousand at a time. `change` may spoil a page. */
export function bucketOfKeys(
	count: number,
	change: (xml: string, start: number) => string = (xml) => xml,
) {
	return site((request, response) => {
		const start = Number(new URL(request.url!, 'http://s3').searchParams.get('continuation-token'));
		const end = Math.min(count, start + 1000);
		const entries = Array.from(
			{ length: end - start },
			(_, n) =>
				`<Contents><Key>in/${start + n}.csv</Key><LastModified>2026-01-02T03:04:05.678Z</LastModified>` +
				`<ETag>&quot;${start + n}&quot;</ETag><Size>7</Size><StorageClass>STANDARD</StorageClass></Contents>`,
		);
		const next = end < count ? `<NextContinuationToken>${end}</NextContinuationToken>` : '';
		const xml = `<ListBucketResult><IsTruncated>${end < count}</IsTruncated>${next}${entries.join('')}</ListBucketResult>`;
		response.end(change(xml, start));
	});
}

/** Hides whatever AWS identity this machine has, and switches off the look-up at the instance. */
export function withoutAwsSettings() {
	for (const name of Object.keys(process.env).filter((each) => /^(N8N_)?AWS_/.test(each)))
		vi.stubEnv(name, undefined);
	vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
	for (const name of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE'])
		vi.stubEnv(name, '/dev/null');
}
