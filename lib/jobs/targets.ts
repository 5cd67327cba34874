import { posix } from 'node:path';
import { bestEffort } from '../abort';
import { httpTarget } from '../copy/httpTarget';
import type { Target } from '../copy/target';
import { inBlocks } from '../files/bytes';
import type { Bytes } from '../files/file';
import type { Host } from '../host';
import { Retrier } from '../retrier';
import type { Store } from '../stores/store';
import { fromRequestSpec, type StoreFile, type TargetSpec } from './locations';
import type { Session } from './session';

const BINARY_CHUNK_BYTES = 512 * 1024;

/** Each chunk costs n8n a message and a write. */
async function* inLargeChunks(bytes: Bytes): Bytes {
	for await (const chunks of inBlocks(bytes, BINARY_CHUNK_BYTES)) yield Buffer.concat(chunks);
}

export function storeTarget(store: Store, spec: Extract<TargetSpec, StoreFile>): Target {
	const { path, options } = spec;
	return {
		destination: spec.store,
		path,
		fileName: posix.basename(path),
		isDirect: options.direct,
		identify: (retrier) => store.identify(path, retrier),
		stat: (retrier) => store.stat(path, retrier),
		write: (file, retrier, { exclusive }) =>
			store.write(path, file, retrier, { ...options, exclusive }),
	};
}

/** A helper that dies in a direct write leaves half a file, which must not count as an existing one. */
async function resumable(target: Target, store: Store, step: string, host: Host): Promise<Target> {
	const isOwn = await host.wasBegun(step);
	// The source may fail this time, and a later run would then skip the half.
	if (isOwn) await bestEffort((signal) => store.remove(target.path, new Retrier(signal, 0)));
	return {
		...target,
		stat: async (retrier) => (isOwn ? undefined : await target.stat(retrier)),
		async write(file, retrier, { exclusive }) {
			if (exclusive) await host.noteBegun(step);
			return await target.write(file, retrier, { exclusive: exclusive && !isOwn });
		},
	};
}

export async function targetOf(
	spec: TargetSpec,
	copyId: string,
	session: Session,
): Promise<Target> {
	const { destination, host } = session;
	switch (spec.kind) {
		case 'store': {
			const store = await destination.store(spec.store);
			const target = storeTarget(store, spec);
			const step = `write ${copyId} ${spec.store} ${spec.path}`;
			return target.isDirect ? await resumable(target, store, step, host) : target;
		}
		case 'http': {
			const request = fromRequestSpec(spec.request);
			return httpTarget(await destination.client(), request, spec.fileName, spec.formField);
		}
		case 'binary':
			return {
				destination: 'binary',
				path: spec.path,
				fileName: posix.basename(spec.path),
				stat: async () => undefined,
				write: async ({ bytes, contentType }) => ({
					binary: await host.saveBinary(inLargeChunks(bytes), spec.path, contentType),
				}),
			};
	}
}
