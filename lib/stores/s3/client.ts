import { Readable } from 'node:stream';
import { peek } from '../../files/bytes';
import { Transport, type Answer, type Network } from '../../http/transport';
import { MIB } from '../../limits';
import { errorCodeIn, s3Error } from './errors';
import { endpointOf, signRequest, type S3Account, type S3Request } from './request';

/** Sent in slices, so that a slow line counts as progress and not as a stall. */
function sliced(body: Buffer): Buffer | Readable {
	if (body.length <= MIB) return body;
	const starts = Array.from({ length: Math.ceil(body.length / MIB) }, (_, index) => index * MIB);
	return Readable.from(starts.map((start) => body.subarray(start, start + MIB))).on(
		'error',
		() => {},
	);
}

async function textOf(answer: Answer): Promise<string> {
	try {
		return (await peek(answer.bytes, MIB)).head.toString();
	} finally {
		answer.close();
	}
}

export class S3Client {
	readonly place: string;
	private readonly transport: Transport;

	constructor(
		private readonly account: S3Account,
		network: Network,
	) {
		this.place = endpointOf(account).host;
		this.transport = new Transport(network);
	}

	/** Throws for any status but 2xx and the expected ones. The caller closes the answer. */
	async send(
		request: S3Request,
		signal: AbortSignal,
		expected: readonly number[] = [],
	): Promise<Answer> {
		const { method, path, body } = request;
		const headers = { ...request.headers, ...(body && { 'content-length': String(body.length) }) };
		const signed = signRequest(this.account, { ...request, headers });
		const answer = await this.transport.send(
			{ ...signed, method, body: body && sliced(body), allowPrivate: true },
			signal,
		);
		if (answer.status < 300 || expected.includes(answer.status)) return answer;
		throw s3Error(answer, await textOf(answer), method, path, this.place);
	}

	/** For requests whose answer is a short text. S3 may report a fault in it under status 200. */
	async call(request: S3Request, signal: AbortSignal): Promise<{ xml: string; answer: Answer }> {
		const answer = await this.send(request, signal);
		const xml = await textOf(answer);
		if (errorCodeIn(xml)) throw s3Error(answer, xml, request.method, request.path, this.place);
		return { xml, answer };
	}

	close(): Promise<void> {
		return this.transport.close();
	}
}
