import { getManyValues, none } from 'stream-chain/defs.js';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser, type ParserOptions, type Token } from 'stream-json/core/parser.js';
import { stringer } from 'stream-json/core/stringer.js';
import { FileError } from '../../errors';
import { LIMITS } from '../../limits';
import { isInexact } from '../reading';

export type { Token };

/** Thrown without a place, which only the caller knows. */
export class JsonFault extends Error {
	constructor(readonly isTooDeep = false) {
		super();
	}

	at(place: string, advice: string): FileError {
		return this.isTooDeep
			? new FileError(
					`${place} is nested more than ${LIMITS.jsonDepth} levels deep`,
					'n8n cannot work with data this deep. Check where the file came from.',
				)
			: new FileError(`${place} is not valid JSON`, advice);
	}
}

/** stream-json's tokenizer. Call it with no text to end the input. */
export function tokenizer(options: ParserOptions = {}): (text?: string) => Token[] {
	const parser = jsonParser({ streamValues: false, maxDepth: LIMITS.jsonDepth, ...options });
	return (text) => {
		try {
			const tokens = parser((text ?? none) as string);
			return tokens === none
				? []
				: getManyValues(tokens as Parameters<typeof getManyValues<Token>>[0]);
		} catch (error) {
			throw new JsonFault(error instanceof RangeError);
		}
	};
}

/** Turns streamed tokens back into JSON text. */
export function tokenWriter(): (token: Token) => string {
	const write = stringer();
	return (token) => {
		const text = write(token);
		return typeof text === 'string' ? text : '';
	};
}

/** Builds values from tokens. Integers beyond 2^53, and numbers such as 1e999, become exact strings. */
export class ExactAssembler extends Assembler {
	take(token: Token): void {
		const isText =
			token.name === 'numberValue' &&
			(isInexact(token.value) || !Number.isFinite(Number(token.value)));
		if (isText) this.stringValue(token.value);
		else this.consume(token);
	}
}
