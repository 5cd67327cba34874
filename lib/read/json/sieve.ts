// Most of a filter's time would go into parsing records that it throws away. One pattern proves
// that a record is valid JSON, and captures only the values that the conditions test.
import { toRow, type ReadOptions } from '../reading';
import { shortDecimal } from '../shape/numbers';
import { prefilterOf, type Prefilter } from '../shape/prefilter';
import { parseValue } from './values';

/** The pattern doubles with each level. Deeper records are left to the parser. */
const MOST_LEVELS = 3;
/** It also grows with each tested key. */
const MOST_CONDITIONS = 8;
const RESTING_BATCHES = 16;

const SPACE = '[ \\t\\r\\n]*';
const PLAIN_TEXT = '[^"\\\\\\0-\\x1f]*';
const TEXT = `"${PLAIN_TEXT}(?:\\\\(?:["\\\\/bfnrt]|u[\\da-fA-F]{4})${PLAIN_TEXT})*"`;
const SCALAR = `${TEXT}|-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|true|false|null`;

function valuePattern(levels: number): string {
	if (levels === 0) return `(?:${SCALAR})`;
	const container = (open: string, entry: string, close: string): string =>
		`\\${open}${SPACE}(?:${entry}${SPACE}(?:,${SPACE}(?=[^ \\t\\r\\n\\${close}])|(?=\\${close})))*\\${close}`;
	const inner = valuePattern(levels - 1);
	const object = container('{', `${TEXT}${SPACE}:${SPACE}${inner}`, '}');
	return `(?:${SCALAR}|${container('[', inner, ']')}|${object})`;
}

/** Matches an object that has each of the keys once, in this order, and with a single value. */
function recordPattern(keys: string[]): RegExp {
	const names = keys.map((key) => JSON.stringify(key).replace(/[$(-+.?[-^{-}]/g, '\\$&'));
	const field = (name: string, value: string): string =>
		`${SPACE}${name}${SPACE}:${SPACE}${value}${SPACE}`;
	// A key with an escape could be a tested one in another spelling.
	const other = field(`(?!${names.join('|')})"${PLAIN_TEXT}"`, valuePattern(MOST_LEVELS));
	const tested = names.map((name) => `(?:${other},)*${field(name, `(${SCALAR})`)}`);
	return new RegExp(`${SPACE}\\{${tested.join(',')}(?:,${other})*\\}${SPACE}`, 'y');
}

function valueOf(json: string): unknown {
	if (json[0] === '"' && !json.includes('\\')) return json.slice(1, -1);
	return shortDecimal(json) ?? parseValue(json, true).value;
}

/** Tells without parsing that the conditions reject a record. */
export class Sieve {
	/** Where the record of the last call ends, with the spaces after it. */
	end = 0;
	private readonly pattern: RegExp;
	/** How many more records were rejected than not, since the batch began. */
	private gain = 0;
	private restingBatches = 0;

	private constructor(
		private readonly prefilter: Prefilter,
		keys: string[],
	) {
		this.pattern = recordPattern(prefilter.needed.map((position) => keys[position]));
	}

	/** The record must have every name in the settings as a key, so that no later one is needed to find it. */
	static after(record: unknown, options: ReadOptions): Sieve | undefined {
		const { conditions, columnTypes, columns, renames, fastLane } = options;
		if (!fastLane || conditions.length === 0 || conditions.length > MOST_CONDITIONS)
			return undefined;
		const row = toRow(record);
		const names = [...conditions, ...columnTypes].map(({ column }) => column);
		const all = [...names, ...columns, ...renames.map(({ from }) => from)];
		if (row !== record || !all.every((name) => Object.hasOwn(row, name))) return undefined;
		const keys = Object.keys(row).filter((key) => names.includes(key));
		const prefilter = prefilterOf(options, keys);
		return prefilter && new Sieve(prefilter, keys);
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
		for (let i = 0; i < prefilter.needed.length; i++)
			cells[prefilter.needed[i]] = valueOf(found[i + 1]);
		const isRejected = prefilter.rejects(cells);
		if (isRejected) this.gain += 2;
		return isRejected;
	}
}
