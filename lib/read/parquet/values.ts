import { isUtf8 } from 'node:buffer';
import type { ParquetParsers, SchemaTree } from 'hyparquet';
import { asBuffer } from '../../files/bytes';

type Convert = (value: unknown) => unknown;

function timestamp(digits: number): (ticks: bigint) => string {
	const perSecond = 10n ** BigInt(digits);
	return (ticks) => {
		const fraction = ((ticks % perSecond) + perSecond) % perSecond;
		const date = new Date(Number((ticks - fraction) / perSecond) * 1000);
		if (Number.isNaN(date.getTime())) return String(ticks);
		const decimals = String(fraction)
			.padStart(digits, '0')
			.replace(/(?<=\d{3})(000)+$/, '');
		return `${date.toISOString().slice(0, -4)}${decimals}Z`;
	};
}

/** hyparquet's own parsers give Date objects, which drop what is finer than a millisecond. */
export const PARSERS: Partial<ParquetParsers> = {
	timestampFromMilliseconds: timestamp(3),
	timestampFromMicroseconds: timestamp(6),
	timestampFromNanoseconds: timestamp(9),
	dateFromDays: (days) => new Date(days * 86_400_000).toJSON()?.split('T')[0] ?? String(days),
};

function decimalText(stored: unknown, scale: number): string {
	const whole =
		stored instanceof Uint8Array
			? BigInt.asIntN(stored.length * 8, BigInt(`0x0${asBuffer(stored).toString('hex')}`))
			: BigInt(stored as number | bigint);
	const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, '0');
	const text = scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
	return whole < 0n ? `-${text}` : text;
}

function mapFields(value: object, convertField: (field: unknown, key: string) => unknown): unknown {
	return Object.fromEntries(
		Object.entries(value).map(([key, field]) => [key, convertField(field, key)]),
	);
}

/** Makes a value fit for JSON without changing it. */
function plain(value: unknown): unknown {
	if (typeof value === 'string') return value;
	if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
	if (typeof value === 'bigint')
		return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
	if (typeof value !== 'object' || value === null) return value ?? null;
	if (value instanceof Uint8Array)
		return asBuffer(value).toString(isUtf8(value) ? 'utf8' : 'base64');
	if (value instanceof Date) return value.toJSON();
	return Symbol.iterator in value
		? Array.from(value as Iterable<unknown>, plain)
		: mapFields(value, plain);
}

/** Applies `convert` through any lists, and past nulls. */
function eachValue(convert: Convert): Convert {
	const each: Convert = (value) => {
		if (value === null || value === undefined) return null;
		return Array.isArray(value) ? value.map(each) : convert(value);
	};
	return each;
}

/**
 * The converter of a column's values. It takes the decimal mark off the schema, since hyparquet
 * would round those columns to floating point.
 */
export function converterOf({ element, children }: SchemaTree): Convert {
	const logical = element.logical_type;
	const type = logical?.type ?? element.converted_type;
	if (type === 'DECIMAL') {
		const scale = Math.min(
			logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0),
			1000,
		);
		element.converted_type = element.logical_type = undefined;
		return eachValue((value) => decimalText(value, scale));
	}
	if (type?.startsWith('TIME') && !type.startsWith('TIMESTAMP')) {
		const unit = logical?.type === 'TIME' ? logical.unit : type.slice('TIME_'.length);
		const write = timestamp({ MILLIS: 3, MICROS: 6 }[unit] ?? 9);
		return eachValue((ticks) =>
			write(BigInt(ticks as number | bigint)).slice('1970-01-01T'.length, -1),
		);
	}
	if (logical?.type === 'TIMESTAMP' && !logical.isAdjustedToUTC) {
		return eachValue((value) => String(value).replace(/Z$/, ''));
	}
	if (children.length === 0 || type === 'VARIANT') return plain;
	if (type === 'LIST') {
		const [repeated] = children;
		return converterOf(repeated.children.length === 1 ? repeated.children[0] : repeated);
	}
	if (type === 'MAP' && children[0].children.length === 2) {
		const convert = converterOf(children[0].children[1]);
		return eachValue((map) => mapFields(map as object, convert));
	}
	const fields = new Map(children.map((child) => [child.element.name, converterOf(child)]));
	return eachValue((struct) =>
		mapFields(struct as object, (field, key) => (fields.get(key) ?? plain)(field)),
	);
}
