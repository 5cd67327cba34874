import { randomUUID } from 'node:crypto';
import { FileError, alreadyExists } from '../errors';
import { concatenated, observed, toStream } from '../files/bytes';
import type { Bytes, OpenFile } from '../files/file';
import type { LinkClient, LinkRequest } from '../http/client';
import { factsOf } from '../http/facts';
import { responseOf, textIfPrompt, textOf, type UploadResponse } from '../http/response';
import { uploadRulesFor } from '../http/uploadRules';
import type { Retrier } from '../retrier';
import type { Target } from './target';

const CONDITION_NOT_UNDERSTOOD = [400, 501];

/** Sends the last chunk only once the source has ended well, so that the server never gets all of a bad file. */
async function* withLastHeldBack(bytes: Bytes): Bytes {
	let held: Uint8Array | undefined;
	for await (const chunk of bytes) {
		if (chunk.length === 0) continue;
		if (held) yield held;
		held = chunk;
	}
	if (held) yield held;
}

function asFormField(
	file: OpenFile,
	field: string,
	fileName: string,
): Pick<OpenFile, 'size' | 'contentType' | 'bytes'> {
	const boundary = randomUUID();
	const quoted = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
	const opening = Buffer.from(
		`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(field)}; filename=${quoted(fileName)}\r\n` +
			`Content-Type: ${file.contentType}\r\n\r\n`,
	);
	const closing = Buffer.from(`\r\n--${boundary}--\r\n`);
	const bytes = concatenated([opening], file.bytes, [closing]);
	const size = opening.length + (file.size ?? 0) + closing.length;
	return { size, contentType: `multipart/form-data; boundary=${boundary}`, bytes };
}

/** A PUT or POST of the file, as the whole body or, with `formField`, as one field of a form. */
export function httpTarget(
	client: LinkClient,
	request: LinkRequest,
	fileName: string,
	formField?: string,
): Target {
	const { link } = request;
	const isPut = request.method === 'PUT';
	const rules = uploadRulesFor(link);
	let takesCondition = isPut && rules.takesCondition;
	return {
		path: String(link),
		fileName,
		destination: 'http',
		addsFiles: !isPut,
		// A POST is not repeated, so the download must be over before it starts.
		needsSpool: (file) => !file.size || !request.safeToRepeat,

		async stat(retrier) {
			if (!isPut) {
				throw new FileError(
					'An address that takes a POST cannot say whether the file exists',
					'Use PUT, or do not ask to skip existing files.',
				);
			}
			try {
				const answer = await client.request(
					{ ...request, method: 'HEAD', expected: [404, 410] },
					retrier.signal,
				);
				answer.close();
				if (answer.status >= 400) return undefined;
				// A redirect may end at a sign-in page, which says nothing about the file.
				if (answer.link === link || answer.link.fileName === link.fileName) return factsOf(answer);
				throw new FileError(`${link.host} redirected to another name`, 'Check the sign-in.');
			} catch (error) {
				if (!(error instanceof FileError)) throw error;
				throw new FileError(
					`Could not tell whether the file exists: ${error.message}`,
					`That takes the permission to send HEAD, which a presigned upload address lacks. ${error.advice}`,
					error.retry,
					error.facts,
				);
			}
		},

		async write(file, retrier, options) {
			const isConditional = takesCondition && options?.exclusive === true;
			const content = formField ? asFormField(file, formField, fileName) : file;
			const { contentType } = content;
			const headers = {
				...(contentType && !rules.signsContentType && { 'content-type': contentType }),
				...(isPut && rules.headers),
				...(isConditional && { 'if-none-match': '*' }),
				...request.headers,
				...(formField && { 'content-type': contentType }),
			};
			try {
				return { response: await upload(client, { ...request, headers }, content, retrier) };
			} catch (error) {
				if (!isConditional || !(error instanceof FileError)) throw error;
				const { status = 0 } = error.facts;
				if (rules.statusesIfExists.includes(status)) throw alreadyExists(String(link));
				if (!CONDITION_NOT_UNDERSTOOD.includes(status)) throw error;
				takesCondition = false;
				throw error.withRetry({ isFree: true });
			}
		},
	};
}

async function upload(
	client: LinkClient,
	request: LinkRequest,
	{ size, bytes }: Pick<OpenFile, 'size' | 'bytes'>,
	retrier: Retrier,
): Promise<UploadResponse> {
	const headers = { ...request.headers, 'content-length': String(size) };
	const secrets = await client.secretsOf(request);
	let sent = 0;
	const body = toStream(observed(withLastHeldBack(bytes), ({ length }) => (sent += length)));
	try {
		const answer = await client.request({ ...request, headers, body }, retrier.signal);
		// Some servers send their status at once, and end the answer when they have the file.
		const text = await (sent === size ? textIfPrompt(answer) : textOf(answer));
		if (sent === size) return responseOf(answer.status, text, secrets);
		throw new FileError(
			`${request.link.host} answered before it had the whole file`,
			'Check that the address takes uploads.',
		);
	} finally {
		body.destroy();
	}
}
