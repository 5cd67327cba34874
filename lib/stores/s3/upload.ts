import type { OpenFile } from '../../files/file';
import type { Retrier } from '../../retrier';
import { hasRoomFor } from './blocks';
import type { S3Client } from './client';
import { noResult } from './errors';
import { uploadParts, type Part } from './multipart';
import { PartReader, type HeldBody } from './parts';
import { put, type NewObject } from './publish';

async function* partsOf(
	reader: PartReader,
	first: HeldBody,
	partOf: (body: HeldBody) => Part,
): AsyncIterable<Part> {
	yield partOf(first);
	while (!reader.isDone) yield partOf(await reader.next());
}

/** Uploads a file in one request if it fits one part, else in several. */
export async function upload(
	client: S3Client,
	object: NewObject,
	file: OpenFile,
	retrier: Retrier,
): Promise<void> {
	const reader = new PartReader(file.bytes, file.size);
	const first = await reader.next();

	const partOf = (body: HeldBody): Part => ({
		start: reader.position - body.length,
		release: body.release,
		async send(request, signal) {
			const tag = (await client.call({ ...request, body }, signal)).answer.header('etag');
			if (!tag) throw noResult(client.place);
			return tag;
		},
	});

	try {
		if (reader.isDone) await put(client, object, { body: first }, retrier);
		else
			await uploadParts(client, object, partsOf(reader, first, partOf), retrier, () =>
				hasRoomFor(reader.partSize),
			);
	} finally {
		// A multipart upload may have ended before it took the first part.
		await first.release();
		await reader.close();
	}
}
