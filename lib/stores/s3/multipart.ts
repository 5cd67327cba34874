import { setTimeout as sleep } from 'node:timers/promises';
import { encodeXML } from 'entities/escape';
import { bestEffort } from '../../abort';
import { FileError } from '../../errors';
import type { Retrier } from '../../retrier';
import { ABANDONED_AFTER_MS } from '../folders/partialFiles';
import type { S3Client } from './client';
import { isRefused, noResult } from './errors';
import { splitPath } from './paths';
import { marked, publish, type NewObject } from './publish';
import { textBody, type S3Request } from './request';
import { childrenNamed, textIn } from './xml';

export const PARTS_AT_ONCE = 4;
/** A server may finish a request that was cut at its end. What it stores after the abort would stay. */
const SETTLE_MS = 500;

export interface Part {
	/** Where the part starts in the file. */
	start: number;
	/** Sends the part as this request, once, and gives its ETag. */
	send(request: S3Request, signal: AbortSignal): Promise<string>;
	/** Called when the part is no longer needed. */
	release?(): Promise<void>;
}

/** Sends parts side by side, and makes them one object. Any fault aborts the upload. */
export async function uploadParts(
	client: S3Client,
	unmarked: NewObject,
	parts: AsyncIterable<Part> | Iterable<Part>,
	retrier: Retrier,
	hasRoomForNext = (): boolean => true,
): Promise<void> {
	const object = marked(unmarked);
	const { path } = object;
	await bestEffort((deadline) =>
		abortUploads(client, path, (age) => age > ABANDONED_AFTER_MS, deadline),
	);
	const uploadId = await retrier.attempt(() => begin(client, object, retrier.signal));

	const failed = new AbortController();
	const signal = AbortSignal.any([retrier.signal, failed.signal]);
	const inFlight = new Set<Promise<void>>();
	const listed: string[] = [];
	async function send(part: Part, number: number): Promise<void> {
		const request = { method: 'PUT', path, query: { partNumber: String(number), uploadId } };
		const attempt = (): Promise<string> =>
			part.send(request, signal).catch((error: unknown) => {
				throw signal.aborted ? signal.reason : error;
			});
		const tag = encodeXML(await retrier.attempt(attempt, part.start));
		listed[number - 1] = `<Part><PartNumber>${number}</PartNumber><ETag>${tag}</ETag></Part>`;
	}

	try {
		let number = 0;
		for await (const part of parts) {
			const sending: Promise<void> = send(part, ++number)
				.catch((error: unknown) => failed.abort(error))
				.then(() => part.release?.())
				.then(() => void inFlight.delete(sending));
			inFlight.add(sending);
			while (inFlight.size >= (hasRoomForNext() ? PARTS_AT_ONCE : 1)) await Promise.race(inFlight);
			signal.throwIfAborted();
		}
		await Promise.all(inFlight);
		signal.throwIfAborted();
		const body = textBody(`<CompleteMultipartUpload>${listed.join('')}</CompleteMultipartUpload>`);
		await publish(client, object, { method: 'POST', path, query: { uploadId }, body }, retrier);
	} catch (error) {
		// A part that is still arriving at the server would outlive the abort.
		await bestEffort(() => Promise.all(inFlight));
		const isCut = signal.aborted || inFlight.size > 0;
		failed.abort(error instanceof FileError ? error.final() : error);
		await Promise.all(inFlight);
		if (isCut) await sleep(SETTLE_MS);
		throw await afterAborting(client, path, uploadId, error);
	}
}

async function begin(client: S3Client, object: NewObject, signal: AbortSignal): Promise<string> {
	const { path, headers } = object;
	const start = Date.now();
	try {
		const request = { method: 'POST', path, query: { uploads: '' }, headers };
		const uploadId = textIn((await client.call(request, signal)).xml, 'UploadId');
		if (!uploadId) throw noResult(client.place);
		return uploadId;
	} catch (error) {
		// The upload may have begun, with its id lost on the way back.
		if (signal.aborted) await sleep(SETTLE_MS);
		if (signal.aborted || (error instanceof FileError && error.retry)) {
			await bestEffort((deadline) =>
				abortUploads(client, path, (age) => age <= Date.now() - start + 1000, deadline),
			);
		}
		throw error;
	}
}

/** Aborts the upload, and gives the error that ended it. That says so if the parts stay behind. */
async function afterAborting(
	client: S3Client,
	path: string,
	uploadId: string,
	error: unknown,
): Promise<unknown> {
	let reason: string | undefined = 'S3 could not be asked to remove them';
	await bestEffort(async (deadline) => {
		try {
			await abort(client, path, uploadId, deadline);
			reason = undefined;
		} catch (refusal) {
			if (isRefused(refusal, 403))
				reason = 'removing them needs the permission s3:AbortMultipartUpload';
		}
	});
	if (!reason || !(error instanceof FileError)) return error;
	return new FileError(
		`${error.message}. The parts uploaded so far stay stored and billed, since ${reason}`,
		`${error.advice} A lifecycle rule on the bucket can remove incomplete multipart uploads.`,
		error.retry,
		error.facts,
	);
}

async function abort(
	client: S3Client,
	path: string,
	uploadId: string,
	signal: AbortSignal,
): Promise<void> {
	const send = async (): Promise<void> =>
		(await client.send({ method: 'DELETE', path, query: { uploadId } }, signal, [404])).close();
	// The second try is for a connection that turns out to be gone.
	await send().catch(send);
}

/** Aborts the open uploads of this very key, by their age on the server's clock. */
async function abortUploads(
	client: S3Client,
	path: string,
	isOurs: (ageMs: number) => boolean,
	signal: AbortSignal,
): Promise<void> {
	const { bucket, key } = splitPath(path);
	const { xml, answer } = await client.call(
		{ method: 'GET', path: bucket, query: { uploads: '', prefix: key } },
		signal,
	);
	for (const upload of childrenNamed(xml, 'Upload')) {
		const [uploadKey, id, initiated] = ['Key', 'UploadId', 'Initiated'].map(
			(name) => textIn(upload, name) ?? '',
		);
		const age = Date.parse(answer.header('date') ?? '') - Date.parse(initiated);
		if (uploadKey === key && isOurs(age)) await abort(client, path, id, signal);
	}
}
