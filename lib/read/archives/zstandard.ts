import { readFile } from 'node:fs/promises';
import { ZstdDecoder } from '@tootallnate/zstd-wasm';
import { FileError } from '../../errors';
import type { Bytes } from '../../files/file';
import { damaged, unreadable } from '../refusals';

/** Four bytes can stand for 128 KB, so this much input gives at most 16 MB at once. */
const STEP_BYTES = 512;
const LEAST_CHUNK_BYTES = 64 * 1024;

/**
 * The decoder does not tell whether its input ended between two frames. So it is given one more,
 * which comes out as its content only if the file was whole.
 */
const LAST_CONTENT = Buffer.from('end');
const LAST_FRAME = Buffer.concat([Buffer.from('28b52ffd2003190000', 'hex'), LAST_CONTENT]);

/** From zstd_errors.h. The decoder gives them only in its message. */
const [WINDOW_TOO_LARGE, WRONG_DICTIONARY] = [16, 32];

let program: Promise<Buffer<ArrayBuffer>> | undefined;

function explain(error: unknown): FileError {
	const what = 'Zstandard file';
	const code = Number(/code -(\d+)/.exec(String(error))?.[1]);
	if (code === WINDOW_TOO_LARGE) {
		return unreadable(
			`a ${what} with a window of more than 128 MB`,
			'Have it packed with --long=27 or less.',
		);
	}
	if (code === WRONG_DICTIONARY) {
		return unreadable(`a ${what} that needs a dictionary`, 'Have it packed without one.');
	}
	return damaged(what);
}

/** Each file has a decoder and memory of its own, which go when the read ends, however it ends. */
export async function zstandardDecoder(): Promise<ZstdDecoder> {
	program ??= readFile(require.resolve('@tootallnate/zstd-wasm/zstd.wasm'));
	return await ZstdDecoder.create(await program);
}

export async function* unzstd(bytes: Bytes): Bytes {
	const decoder = await zstandardDecoder();
	let output: Buffer[] = [];
	let length = 0;

	function push(input: Uint8Array): void {
		try {
			decoder.push(input, (view) => {
				output.push(Buffer.from(view));
				length += view.length;
			});
		} catch (error) {
			throw explain(error);
		}
	}

	function take(): Buffer[] {
		const taken = output;
		[output, length] = [[], 0];
		return taken;
	}

	for await (const chunk of bytes) {
		for (let at = 0; at < chunk.length; at += STEP_BYTES) {
			push(chunk.subarray(at, at + STEP_BYTES));
			if (length >= LEAST_CHUNK_BYTES) yield* take();
		}
	}
	yield* take();
	push(LAST_FRAME);
	if (!Buffer.concat(take()).equals(LAST_CONTENT)) throw damaged('Zstandard file');
}
