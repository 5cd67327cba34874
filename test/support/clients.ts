// The package's own Store for a test server, to be called without a node.
import { lookup } from 'node:dns';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { connectionLost } from '../../lib/errors';
import { fileOf, withOpen, type OpenFile } from '../../lib/files/file';
import { Retrier } from '../../lib/retrier';
import { FtpStore } from '../../lib/stores/ftp/ftp';
import { LocalStore } from '../../lib/stores/local/local';
import { S3Store } from '../../lib/stores/s3/s3';
import { SftpStore } from '../../lib/stores/sftp/sftp';
import type { ListedFile, Store, WriteOptions } from '../../lib/stores/store';
import type { TestStore } from './stores';

const TIMEOUT_MS = 30_000;

const MAKERS = {
	local: () => new LocalStore(async () => false),
	sftp: (account) => new SftpStore(account, TIMEOUT_MS),
	ftp: (account) => new FtpStore(account, TIMEOUT_MS, 8),
	s3: (account) =>
		new S3Store(account, {
			lookup: lookup as never,
			routeTo: () => '',
			timeoutMs: TIMEOUT_MS,
			connections: 8,
		}),
};

/** Calls the store with no retries, and closes it when the test ends. */
export function using(store: Store) {
	onTestFinished(() => store.close());
	const once = (signal = new AbortController().signal) => new Retrier(signal, 0);
	const full = store as Store & { check(): Promise<void> };
	return {
		check: () => full.check(),
		close: () => store.close(),
		stat: (path: string) => store.stat(path, once()),
		open: (path: string) => store.open(path, once()),
		read: (path: string) => withOpen(store.open(path, once()), (file) => buffer(file.bytes)),
		write(
			path: string,
			content: string | Buffer | OpenFile,
			options: WriteOptions = {},
			signal?: AbortSignal,
		) {
			const isFile = typeof content === 'object' && 'bytes' in content;
			return store.write(
				path,
				isFile ? content : fileOf('f', Buffer.from(content)),
				once(signal),
				options,
			);
		},
		move: (from: string, to: string, options: WriteOptions = {}) =>
			full.move(from, to, once(), options),
		remove: (path: string) => full.remove(path, once()),
		identify: (path: string) => full.identify(path, once()),
		async list(folder: string, subfolders = false) {
			const files: ListedFile[] = [];
			for await (const page of full.list(folder, once(), subfolders)) files.push(...page);
			return files.sort((a, b) => (a.path < b.path ? -1 : 1));
		},
	};
}

/** `changes` apply to the credential. */
export function clientOf(server: Pick<TestStore, 'kind' | 'credentials'>, changes = {}) {
	const [account] = Object.values(server.credentials());
	return using(MAKERS[server.kind]({ ...account, ...changes }));
}

/** A file of unknown size, whose bytes come from the generator. */
export function streamed(bytes: () => AsyncIterable<Uint8Array>): OpenFile {
	return { name: 'f', bytes: bytes(), close: async () => {} };
}

/** A file whose source is cut after these chunks. */
export function breaking(...chunks: Buffer[]): OpenFile {
	return streamed(async function* () {
		yield* chunks;
		throw connectionLost('the source');
	});
}

/** The message and advice of the error that the call must end in. */
export async function refusalOf(call: () => Promise<unknown>): Promise<string> {
	try {
		await call();
	} catch (error: any) {
		return `${error.message}. ${error.advice}`;
	}
	throw new Error('The call succeeded');
}
