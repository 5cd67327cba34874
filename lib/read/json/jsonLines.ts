import type { FileError } from '../../errors';
import { LIMITS } from '../../limits';
import type { SampledFile } from '../formats';
import { placeName, reportBadRow } from '../notes';
import { collected, toRow, type PassedOver, type ReadContext, type Rows } from '../reading';
import { PIECE_CHARS, consumed, decode, recordTooLarge, type Consumer } from '../text';
import { Sieve } from './sieve';
import type { JsonFault } from './tokens';
import { parseValue, type Parsed } from './values';

const ADVICE = "Each line must hold one whole JSON value. Check 'File Type'.";

function isRejected(text: string, sieve: Sieve): boolean {
	return text.length <= PIECE_CHARS && sieve.rejects(text, 0) === true && sieve.end === text.length;
}

class LineSplitter implements Consumer<Rows> {
	private line = 1;
	private sieve?: Sieve;

	constructor(private readonly context: ReadContext) {}

	*consume(pending: string, isLast: boolean): Generator<Rows, string> {
		const texts = pending.split(pending.includes('\r') ? /\r\n?|\n/ : '\n');
		const rest = isLast ? '' : (texts.pop() as string);
		const firstLine = this.line;
		const lines: number[] = [];
		const passedOver: PassedOver = { count: 0, before: [] };
		const textOf = (index: number): string => texts[lines[index] - firstLine];
		const batch: Rows = { rows: [], lines, passedOver, textOf };
		yield* collected(batch, () => {
			const jsons: string[] = [];
			const inUse = this.sieve?.isWorthTrying() ? this.sieve : undefined;
			for (let i = 0; i < texts.length; i++, this.line++) {
				if (inUse && isRejected(texts[i], inUse)) {
					passedOver.count++;
					continue;
				}
				const parsed = texts[i].trim() === '' ? undefined : this.parse(texts[i]);
				if (!parsed) continue;
				batch.rows.push(toRow(parsed.value));
				lines.push(this.line);
				passedOver.before.push(passedOver.count);
				if (parsed.json) jsons.push(parsed.json);
			}
			if (jsons.length === lines.length) batch.json = `[${jsons.join(',')}]`;
		});
		this.sieve ??= Sieve.after(batch.rows[0], this.context);
		return rest;
	}

	tooLarge(): FileError {
		return recordTooLarge(this.line, ADVICE);
	}

	/** A bad line that is kept becomes a row with its text. */
	private parse(text: string): Parsed | undefined {
		const { context, line } = this;
		if (text.length > LIMITS.recordChars) throw this.tooLarge();
		try {
			return parseValue(text, context.options.fastLane);
		} catch (error) {
			const fault = error as JsonFault;
			if (fault.isTooDeep) throw fault.at(placeName('Line', line), ADVICE);
			const bad = { line, text, fault: 'is not valid JSON', advice: ADVICE };
			return reportBadRow(context, { lineWord: 'Line', ...bad }) ? { value: text } : undefined;
		}
	}
}

export function readJsonLines(file: SampledFile, context: ReadContext): AsyncIterable<Rows> {
	return consumed(decode(file.bytes, file.encoding), new LineSplitter(context));
}
