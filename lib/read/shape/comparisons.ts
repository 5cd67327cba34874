import { FileError } from '../../errors';
import { quote } from '../../wording';
import type { Condition } from '../reading';
import { textOf, type Conversion } from './columnTypes';
import { instantOf, instantsBeside } from './dates';
import { isEmpty } from './fields';
import { numberReader, plainNumber } from './numbers';

export type Key = number | bigint | string;
export type Scale = 'number' | 'date' | 'text';

/** What one condition asks of a cell. */
export interface Comparison {
	/** Gives undefined for a cell that cannot be compared. */
	test(cell: unknown): boolean | undefined;
	/** Completes the sentence "The cell is not …". */
	expected: string;
	/** The scale on which it orders cells, if it does. */
	scale?: Scale;
}

/** A cell's place on each scale, or undefined if it has none. */
export const KEYS: Record<Scale, (cell: unknown) => Key | undefined> = {
	number: plainNumber,
	date: instantOf,
	text: (cell) => (typeof cell === 'string' ? cell : undefined),
};

const SCALE_WORDS = { number: 'a plain number', date: 'an ISO date', text: 'text' };
const ONE_VALUE = 'a single value';
/** As in 31/01/2026, 31-Jan-2026, Jan 31, 2026 and 5%. */
const OTHER_NOTATION =
	/^\d{1,4}([-/.])\d\d?\1\d{1,4}\b|^\d\d?[-. ]+\p{L}{3,}[-. ]+\d|\p{L}{3} \d\d?,? \d{4}|^-?[\d.,]+ ?%$/u;

const ORDERS = {
	gt: (cell: Key, value: Key) => cell > value,
	gte: (cell: Key, value: Key) => cell >= value,
	lt: (cell: Key, value: Key) => cell < value,
	lte: (cell: Key, value: Key) => cell <= value,
};

function wrongValue(column: string, value: unknown, expected: string): FileError {
	return new FileError(
		`'Keep Rows Where' compares the column ${quote(column)} with ${quote(String(value))}, which is not ${expected}`,
		"Write numbers like 1234.5 and dates like 2026-01-31. If the column has another notation, give it in 'Column Types'.",
	);
}

function keysOn(scale: Scale, { values }: Condition): (cell: unknown) => Key | undefined {
	return scale === 'date' ? instantsBeside(values[0]) : KEYS[scale];
}

/** The key of a cell in a column with a type. */
function typedKey(
	condition: Condition,
	{ type, convert, isIso }: Conversion,
): (cell: unknown) => Key | undefined {
	const keyOf = type === 'boolean' ? Number : keysOn(type, condition);
	if (isIso) return keyOf;
	return (cell) => {
		const value = convert(cell);
		return value === undefined ? undefined : keyOf(value);
	};
}

/** A value may be written as the column's cells are, or in the notation of programs. */
function typedValues(condition: Condition, conversion: Conversion): Key[] {
	const { column, values } = condition;
	const keyOf = typedKey(condition, conversion);
	return values.map((value) => {
		const plain = conversion.type === 'number' ? plainNumber(value) : undefined;
		const key = keyOf(value) ?? plain;
		if (key === undefined) throw wrongValue(column, value, conversion.expected);
		if (plain !== undefined && plain !== key) {
			throw new FileError(
				`In 'Keep Rows Where', ${quote(String(value))} can be read as two different numbers`,
				'Write it without a thousands separator, and with a comma as its decimal mark.',
			);
		}
		return key;
	});
}

function equality(condition: Condition, conversion?: Conversion): Comparison {
	if (conversion) {
		const [keyOf, keys] = [
			typedKey(condition, conversion),
			new Set(typedValues(condition, conversion)),
		];
		return {
			expected: conversion.expected,
			test(cell) {
				const key = keyOf(cell);
				return key === undefined ? undefined : keys.has(key);
			},
		};
	}
	const texts = new Set(condition.values.map(String));
	const [first] = texts;
	// A value with leading zeros is a code, which no number equals.
	const numbers = new Set([...texts].filter((text) => !/^0\d/.test(text)).map(plainNumber));
	const lowerCase = new Set([...texts].map((text) => text.toLowerCase()));
	return {
		expected: ONE_VALUE,
		test(cell) {
			// A set hashes each cell, where most comparisons with one text end at its length.
			if (typeof cell === 'string') return texts.size === 1 ? cell === first : texts.has(cell);
			if (typeof cell === 'number') return numbers.has(cell);
			return typeof cell === 'boolean' ? lowerCase.has(String(cell)) : undefined;
		},
	};
}

function scaleOf({ column, values: [value] }: Condition): Scale {
	if (plainNumber(value) !== undefined) return 'number';
	if (instantOf(value) !== undefined) return 'date';
	// In the order of text, "1,500" would come before "9" with no sign of a fault.
	const isNumber = (['.', ','] as const).some((mark) => numberReader(mark)(value) !== undefined);
	if (isNumber || OTHER_NOTATION.test(String(value)))
		throw wrongValue(column, value, `${SCALE_WORDS.number} or ${SCALE_WORDS.date}`);
	return 'text';
}

function order(condition: Condition, conversion?: Conversion): Comparison {
	const holds = ORDERS[condition.operator as keyof typeof ORDERS];
	const against = (keyOf: (cell: unknown) => Key | undefined, value: Key) => (cell: unknown) => {
		const key = keyOf(cell);
		return key === undefined ? undefined : holds(key, value);
	};
	if (conversion) {
		const [value] = typedValues(condition, conversion);
		return { expected: conversion.expected, test: against(typedKey(condition, conversion), value) };
	}
	const scale = scaleOf(condition);
	const test = against(keysOn(scale, condition), KEYS[scale](condition.values[0]) as Key);
	return { expected: SCALE_WORDS[scale], scale, test };
}

/** Looks at a cell's text as the file has it. A list contains a value if one of its entries equals it. */
function search(condition: Condition): Comparison {
	const part = String(condition.values[0]);
	if (condition.operator === 'startsWith')
		return { expected: ONE_VALUE, test: (cell) => textOf(cell)?.startsWith(part) };
	const { test: equals } = equality(condition);
	return {
		expected: 'text or a list',
		test: (cell) => (Array.isArray(cell) ? cell.some(equals) : textOf(cell)?.includes(part)),
	};
}

/** An empty cell equals nothing, contains nothing and has no order. Each "not" is the exact opposite. */
export function comparisonOf(condition: Condition, conversion?: Conversion): Comparison {
	const { operator } = condition;
	if (operator === 'empty' || operator === 'notEmpty')
		return { expected: '', test: (cell) => isEmpty(cell) === (operator === 'empty') };
	const make = operator in ORDERS ? order : /equals|oneOf/i.test(operator) ? equality : search;
	const { test, ...rest } = make(condition, conversion);
	const isOpposite = operator.startsWith('not');
	return {
		...rest,
		test(cell) {
			const holds = isEmpty(cell) ? false : test(cell);
			return holds === undefined ? undefined : holds !== isOpposite;
		},
	};
}
