import { FileError } from '../errors';
import type { Bytes } from '../files/file';
import type { Retrier } from '../retrier';
import { lengthOf, versionHeader } from './facts';
import { placeOf, rangeHeaders } from './ranges';
import type { Answer, HeaderMap } from './transport';

type RequestAgain = (headers: HeaderMap) => Promise<Answer>;

function startOver(): FileError {
	return new FileError(
		'The download was cut and could not be resumed',
		"The file may have changed meanwhile. Run again, or raise 'Retries'.",
		{ afterMs: 0 },
	);
}

/**
 * The body of `first`, carried on after a cut if the file is provably unchanged. Otherwise the
 * fault is thrown, and the caller starts over.
 */
export function resumable(
	first: Answer,
	requestAgain: RequestAgain,
	retrier: Retrier,
): { bytes: Bytes; close(): Promise<void> } {
	const body = new ResumableBody(first);
	return { bytes: body.bytes(requestAgain, retrier), close: async () => body.close() };
}

class ResumableBody {
	private isClosed = false;

	constructor(private answer: Answer) {}

	async *bytes(requestAgain: RequestAgain, retrier: Retrier): Bytes {
		const first = this.answer;
		const version = versionHeader(first);
		let size = lengthOf(first);
		let delivered = 0;
		let position = 0;
		for (;;) {
			try {
				for await (const chunk of this.answer.bytes) {
					const repeated = delivered - position;
					position += chunk.length;
					if (position <= delivered) continue;
					delivered = position;
					yield repeated > 0 ? chunk.subarray(repeated) : chunk;
				}
				break;
			} catch (error) {
				if (!version || this.isClosed || delivered === size) throw error;
				await retrier.recoverFrom(error, delivered);
			}
			const headers = rangeHeaders(first, delivered);
			this.answer = await retrier.attempt(() => requestAgain(headers));
			const place = placeOf(this.answer, first);
			size ??= place?.size;
			if (this.isClosed || !place || place.start > delivered || (place.size ?? size) !== size) {
				this.answer.close();
				throw startOver();
			}
			position = place.start;
		}
		if (position !== (size ?? delivered)) throw startOver();
	}

	close(): void {
		this.isClosed = true;
		this.answer.close();
	}
}
