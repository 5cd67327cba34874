import { posix } from 'node:path';
import type { IBinaryData, IBinaryKeyData, IExecuteFunctions } from 'n8n-workflow';
import type { Target } from '../../lib/copy/target';
import { FileError } from '../../lib/errors';
import { asBuffer, toStream } from '../../lib/files/bytes';
import { fileOf, type Bytes, type Source } from '../../lib/files/file';
import { safeFileName } from '../../lib/files/names';
import { asText, type Parameters } from './parameters';

export function binarySource(context: IExecuteFunctions, itemIndex: number, field: string): Source {
	const { id, data, fileName = '', mimeType } = context.helpers.assertBinaryData(itemIndex, field);
	const name = safeFileName(fileName) || 'file';
	return {
		name,
		place: `the binary field "${field}"`,
		id: id ?? data,
		async open() {
			if (!id) return fileOf(name, Buffer.from(data, 'base64'), mimeType);
			const { fileSize } = await context.helpers.getBinaryMetadata(id);
			const stream = (await context.helpers.getBinaryStream(id, 256 * 1024)).on('error', () => {});
			return {
				name,
				size: fileSize,
				contentType: mimeType,
				bytes: stream,
				close: async () => void stream.destroy(),
			};
		},
	};
}

/** What a binary target saved, under the name that the author chose. */
export function savedBinary(
	{ saved }: BinaryTarget,
	{ options }: Parameters,
): IBinaryKeyData | undefined {
	return saved && { [asText(options.outputBinaryField, 'Output Binary Field') || 'data']: saved };
}

export interface BinaryTarget extends Target {
	saved?: IBinaryData;
}

export function binaryTarget(context: IExecuteFunctions, path: string): BinaryTarget {
	const target: BinaryTarget = {
		path,
		fileName: posix.basename(path),
		stat: async () => undefined,
		async write(file) {
			let fault: unknown;
			async function* buffers(): Bytes {
				try {
					for await (const chunk of file.bytes) yield asBuffer(chunk);
				} catch (error) {
					// n8n wraps the stream's fault, which would lose whether to retry.
					throw (fault = error);
				}
			}
			const stream = toStream(buffers());
			try {
				target.saved = await context.helpers.prepareBinaryData(
					stream,
					path,
					file.contentType?.split(';')[0],
				);
			} catch (error) {
				stream.destroy();
				throw (
					fault ??
					new FileError(
						`n8n could not store the binary data: ${(error as Error).message}`,
						"Check n8n's binary data mode and the space it has.",
					)
				);
			}
		},
	};
	return target;
}
