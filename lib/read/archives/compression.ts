import type { Bytes } from '../../files/file';
import { gunzipped } from '../../files/gzip';
import { isGzip, isZstandard } from '../../files/signatures';
import { damaged } from '../refusals';

export function isCompressed(head: Buffer): boolean {
	return isGzip(head) || isZstandard(head);
}

/** The content of a gzip or Zstandard file. */
export async function* decompressed(head: Buffer, bytes: Bytes): Bytes {
	if (isZstandard(head)) return yield* (await import('./zstandard.js')).unzstd(bytes);
	yield* gunzipped(bytes, () => damaged('gzip file'));
}

export function withoutCompression(name: string): string {
	return name.replace(/\.t(gz|zst)$/i, '.tar').replace(/\.(gz|gzip|zst|zstd)$/i, '');
}
