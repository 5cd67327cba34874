import { DateTime } from 'luxon';
import type { ColumnType } from './reading';

/** Gives undefined for a cell that does not fit. */
export type Conversion = { convert(cell: unknown): unknown; expected: string };

const BOOLEANS = new Map<string, boolean>([
	...['true', 'yes', 'y', 't', '1'].map((word) => [word, true] as const),
	...['false', 'no', 'n', 'f', '0'].map((word) => [word, false] as const),
]);

function numberConversion(mark: '.' | ','): Conversion {
	const separator = `[${mark === '.' ? ',' : '.'}'’\\s]`;
	// Groups must be of three digits, so that "1,5" is never read as fifteen.
	const whole = `(?:[1-9]\\d{0,2}(?:${separator}\\d{3})+|\\d*)`;
	const pattern = new RegExp(
		`^[-+−]?(?=[${mark}]?\\d)${whole}(?:[${mark}]\\d*)?(?:e[-+]?\\d+)?$`,
		'i',
	);
	const separators = new RegExp(separator, 'g');
	return {
		expected: `a number with "${mark}" as its decimal mark`,
		convert(cell) {
			if (typeof cell === 'number') return cell;
			const text = String(cell).trim();
			if (text.length > 400 || !pattern.test(text)) return undefined;
			const plain = text.replace(separators, '').replace(',', '.').replace('−', '-');
			const number = Number(plain);
			if (/^[-+]?\d+$/.test(plain) && !Number.isSafeInteger(number)) return String(BigInt(plain));
			return Number.isFinite(number) ? number : undefined;
		},
	};
}

function dateConversion(format: string): Conversion {
	const options = { zone: 'utc', setZone: true, locale: 'en-US' };
	const parser = format ? DateTime.buildFormatParser(format, options) : undefined;
	const tokens = format.replace(/'[^']*'/g, '');
	const write = (date: DateTime, hasTime: boolean, hasZone: boolean): string | undefined =>
		(hasTime
			? date.toISO({ suppressMilliseconds: true, includeOffset: hasZone })
			: date.toISODate()) ?? undefined;
	return {
		expected: `a date in the format ${format || 'yyyy-MM-dd'}`,
		convert(cell) {
			const text = String(cell).trim();
			const typed = parser && DateTime.fromFormatParser(text, parser, options);
			if (typed?.isValid) return write(typed, /[HhTt]/.test(tokens), /[Zz]/.test(tokens));
			// Excel and Parquet dates arrive in ISO form, whatever format the column's text has.
			if (!/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
			const hasZone = /:\d\d.*(Z|[-+]\d\d(:?\d\d)?)$/.test(text);
			return write(DateTime.fromISO(text.replace(' ', 'T'), options), text.length > 10, hasZone);
		},
	};
}

export function conversionOf({ type, decimalMark, dateFormat }: ColumnType): Conversion {
	if (type === 'number') return numberConversion(decimalMark);
	if (type === 'date') return dateConversion(dateFormat);
	return {
		expected: 'true or false',
		convert: (cell) => BOOLEANS.get(String(cell).trim().toLowerCase()),
	};
}
