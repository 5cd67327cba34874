import { createGunzip } from 'node:zlib';
import type { FileError } from '../errors';
import { observed, through, toStream } from './bytes';
import type { Bytes } from './file';

/** zlib stops at zeros after a member, so whatever follows them would be lost without a word. */
export async function* gunzipped(bytes: Bytes, damaged: () => FileError): Bytes {
	const gunzip = createGunzip({ chunkSize: 64 * 1024 });
	let [length, dataEnd] = [0, 0];
	const input = toStream(
		observed(bytes, (chunk) => {
			const last = chunk.findLastIndex((byte) => byte !== 0);
			if (last >= 0) dataEnd = length + last + 1;
			length += chunk.length;
		}),
	);
	const hasLostData = (): boolean => dataEnd > gunzip.bytesWritten;
	try {
		yield* through(input.iterator({ destroyOnReturn: false }), gunzip, damaged);
		// Reads what zlib left, up to the first byte that is no padding. It may have left nothing.
		if ((await input.some(hasLostData)) || hasLostData()) throw damaged();
	} finally {
		input.destroy();
	}
}
