// Most of a filter's time would go into parsing records that it throws away.
import { isDeepStrictEqual } from 'node:util';
import type { ReadContext } from '../reading';
import { shortDecimal } from '../shape/numbers';
import { prefilterOf, type Prefilter } from '../shape/prefilter';
import { recordPattern } from './recordPattern';
import { parseValue } from './values';

const RESTING_BATCHES = 16;

function valueOf(json: string | undefined): unknown {
	if (json === undefined) return undefined;
	if (json[0] === '"' && !json.includes('\\')) return json.slice(1, -1);
	return shortDecimal(json) ?? parseValue(json, true).value;
}

/** Tells without parsing that the conditions reject a record. */
export class Sieve {
	/** Where the record of the last call ends, with the spaces after it. */
	end = 0;
	/** How many more records were rejected than not, since the batch began. */
	private gain = 0;
	private restingBatches = 0;

	private constructor(
		private readonly prefilter: Prefilter,
		private readonly pattern: RegExp,
	) {}

	/** For records like this one. Ask after its batch was taken, which shows where the names lead. */
	static after(record: unknown, { options, foundPaths }: ReadContext): Sieve | undefined {
		const paths = options.fastLane && options.conditions.length > 0 && foundPaths?.();
		if (!paths) return undefined;
		const pathOf = (name: string): string[] => paths.get(name) as string[];
		const names = options.conditions.map(({ column }) => column);
		// In a record that has a name as its own key, that key wins over the path.
		const banned = names.filter((name) => !isDeepStrictEqual(pathOf(name), [name]));
		const found = recordPattern(record, names.map(pathOf), banned);
		if (!found) return undefined;
		// The captures are tested as the cells of a table, whose columns are named by their number.
		const numbered = <T extends { column: string }>(settings: T[]): T[] =>
			settings.flatMap((setting) => {
				const at = found.captured.findIndex((path) =>
					isDeepStrictEqual(path, pathOf(setting.column)),
				);
				return at < 0 ? [] : [{ ...setting, column: String(at) }];
			});
		const prefilter = prefilterOf(
			{
				...options,
				conditions: numbered(options.conditions),
				columnTypes: numbered(options.columnTypes),
			},
			Object.keys(found.captured),
		);
		return prefilter && new Sieve(prefilter, found.pattern);
	}

	/** Ask once for each batch. The sieve rests after one in which most records had to be parsed anyway. */
	isWorthTrying(): boolean {
		if (this.gain < -1) this.restingBatches = RESTING_BATCHES;
		this.gain = 0;
		return this.restingBatches-- <= 0;
	}

	/** Gives undefined if the record at `start` has to be parsed to tell. Keep the text short. */
	rejects(text: string, start: number): boolean | undefined {
		const { pattern, prefilter } = this;
		pattern.lastIndex = start;
		const found = pattern.exec(text);
		this.gain--;
		if (!found) return undefined;
		this.end = pattern.lastIndex;
		const cells: unknown[] = [];
		for (let i = 1; i < found.length; i++) cells.push(valueOf(found[i]));
		const isRejected = prefilter.rejects(cells);
		if (isRejected) this.gain += 2;
		return isRejected;
	}
}
