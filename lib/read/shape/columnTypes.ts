import { quote } from '../../wording';
import type { ColumnType } from '../reading';
import { dateReader } from './dates';
import { numberReader } from './numbers';

export interface Conversion {
	type: ColumnType['type'];
	/** Completes the sentence "The cell is not …". */
	expected: string;
	/** Gives undefined for a cell that does not fit. */
	convert(cell: unknown): unknown;
	/** It only rewrites ISO dates, which compare the same without that. */
	isIso?: boolean;
}

const BOOLEANS = new Map<string, boolean>([
	...['true', 'yes', 'y', 't', '1'].map((word) => [word, true] as const),
	...['false', 'no', 'n', 'f', '0'].map((word) => [word, false] as const),
]);

/** A list or an object has no text. */
export function textOf(cell: unknown): string | undefined {
	return typeof cell === 'object' ? undefined : String(cell);
}

export function conversionOf({ type, decimalMark, dateFormat }: ColumnType): Conversion {
	if (type === 'number') {
		const read = numberReader(decimalMark);
		return {
			type,
			expected: `a number with "${decimalMark}" as its decimal mark`,
			convert(cell) {
				const number = read(cell);
				return typeof number === 'bigint' ? String(number) : number;
			},
		};
	}
	const [read, expected] =
		type === 'date'
			? [dateReader(dateFormat), `a date in the format ${dateFormat || 'yyyy-MM-dd'}`]
			: [(text: string) => BOOLEANS.get(text.toLowerCase()), 'true or false'];
	const isIso = type === 'date' && dateFormat === '';
	return { type, expected, isIso, convert: (cell) => read(textOf(cell)?.trim() ?? '') };
}

/** The fault of a row whose cell is not what a type or a condition expects. */
export function misfit(cell: unknown, column: string, expected: string): string {
	return `has ${quote(textOf(cell) ?? JSON.stringify(cell))} in the column ${quote(column)}, which is not ${expected}`;
}
