// Adds up the columns of numbers, to tell a total from a row in any language.
import { Span } from '../reading';
import type { Cell, RecordRun, TableRecord } from './cells';
import { columnsOf, kindOf } from './kinds';

/** Of a wider table, this many columns are added up at each side. */
const COLUMNS_PER_SIDE = 4;
const [ZERO, NINE, POINT, COMMA, ...MINUS_SIGNS] = [...'09.,-−('].map((sign) => sign.charCodeAt(0));

const span = new Span();

/** A number as exports write it, or 0. It runs for every row, so it uses no pattern. */
function amountOf(cell: Cell, decimalMark: number): number {
	if (typeof cell === 'string') return amountBetween(cell, 0, cell.length, decimalMark);
	return typeof cell === 'number' ? cell : 0;
}

function amountBetween(text: string, start: number, end: number, decimalMark: number): number {
	let digits = 0;
	let scale = 0;
	let sign = 1;
	for (let at = start; at < end; at++) {
		const code = text.charCodeAt(at);
		if (code >= ZERO && code <= NINE) {
			digits = digits * 10 + (code - ZERO);
			scale *= 10;
		} else if (code === decimalMark && at + 1 < end && text.charCodeAt(at + 1) >= ZERO) {
			scale = 1;
		} else if (MINUS_SIGNS.includes(code)) {
			// A minus may come last, but one between digits is part of a date or a code.
			if (digits > 0 && at < end - 1) return 0;
			sign = -1;
		}
	}
	return (sign * digits) / (scale || 1);
}

class Sum {
	total = 0;
	/** The cells that are not zero. */
	terms = 0;
	largest = 0;
	private readonly decimalMark: number;

	constructor(
		readonly column: number,
		numbers: Cell[],
	) {
		const hasComma = numbers.some((cell) =>
			/,(\d\d?|\d{4,})\D*$|\.\d{3}[.,]|^-?0,/.test(String(cell)),
		);
		this.decimalMark = hasComma ? COMMA : POINT;
	}

	amountIn(record: TableRecord): number {
		return amountOf(record.cell(this.column), this.decimalMark);
	}

	addRun(run: RecordRun): void {
		const { column, decimalMark } = this;
		// The sample may have had a wider record.
		for (let row = 0; row < run.length && column < run.width; row++) {
			const text = run.locate(row, column, span);
			this.add(
				text === undefined
					? amountOf(run.cell(row, column), decimalMark)
					: amountBetween(text, span.start, span.end, decimalMark),
			);
		}
	}

	add(amount: number): void {
		if (amount === 0) return;
		this.total += amount;
		this.terms++;
		if (Math.abs(amount) > this.largest) this.largest = Math.abs(amount);
	}

	isHeldBy(record: TableRecord, total = this.total): boolean {
		const cell = record.cell(this.column);
		const decimals = String(cell).split(String.fromCharCode(this.decimalMark))[1]?.length ?? 0;
		// The terms may have been rounded after they were added up.
		const rounding = decimals < 2 ? 0 : Math.sqrt(this.terms) / 10 ** decimals;
		const tolerance = Math.min(rounding, Math.abs(total) / 1e4) + Math.abs(total) / 1e10;
		// A total may have the first thousands separator of its column.
		return [POINT, COMMA].some((mark) => Math.abs(amountOf(cell, mark) - total) <= tolerance);
	}

	/** False if the terms cancel out, or if the sum only continues a series such as 10, 20, 30. */
	get isTelling(): boolean {
		const size = Math.abs(this.total);
		return size > this.largest && !(this.terms === 2 && Math.abs(size - 1.5 * this.largest) < 1e-9);
	}

	/** The more terms and significant digits a sum has, the less likely a row holds it by chance. */
	strengthIn(record: TableRecord): number {
		const digits = String(record.cell(this.column))
			.slice(0, 40)
			.replace(/\D/g, '')
			.replace(/^0+|0+$/g, '').length;
		if (this.isTelling) return this.terms + digits;
		return this.terms > 2 ? digits : 0;
	}
}

/** How a record's numbers relate to the rows above it. */
export interface SumMatch {
	hasNumbers: boolean;
	/** It holds a sum of several terms, or nothing but sums. */
	isEqual: boolean;
	terms: number;
	/** Grows as chance becomes less likely. Small numbers such as 1, 2 and 3 add up by accident. */
	strength: number;
	/** It holds a number far larger than any above, as a total would. */
	exceeds: boolean;
	/** That number is larger than their sum too, as a total of further rows would be. */
	exceedsSum: boolean;
}

function countsRows(numbers: Cell[]): boolean {
	return numbers.length > 9 && numbers.every((cell, i) => Number(cell) === Number(numbers[0]) + i);
}

export class Sums {
	private readonly sums: Sum[];

	constructor(sample: TableRecord[]) {
		const all = columnsOf(sample).flatMap((cells, column) => {
			const numbers = cells.filter((cell) => kindOf(cell) === 'number');
			return numbers.length === 0 || (column === 0 && countsRows(numbers))
				? []
				: [new Sum(column, numbers)];
		});
		this.sums = all.filter((_, i) => i < COLUMNS_PER_SIDE || i >= all.length - COLUMNS_PER_SIDE);
	}

	add(row: TableRecord): void {
		for (const sum of this.sums) sum.add(sum.amountIn(row));
	}

	addRun(run: RecordRun): void {
		for (const sum of this.sums) sum.addRun(run);
	}

	/** Whether `record` holds a sum of which `others` are terms too, so that they are rows. */
	includes(record: TableRecord, others: TableRecord[]): boolean {
		return this.statedIn(record).some((sum) => {
			const total = others.reduce((amount, other) => amount + sum.amountIn(other), sum.total);
			return total !== 0 && !sum.isHeldBy(record) && sum.isHeldBy(record, total);
		});
	}

	match(record: TableRecord): SumMatch {
		const stated = this.statedIn(record);
		const equal = stated.filter((sum) => sum.isHeldBy(record));
		const strengths = equal.map((sum) => sum.strengthIn(record));
		const telling = equal.filter(({ isTelling }) => isTelling);
		const strongest = Math.max(0, ...strengths);
		const exceeded = stated.filter((sum) => Math.abs(sum.amountIn(record)) > 1.5 * sum.largest);
		const furtherSums = Math.max(0, telling.length - 1);
		const otherNumbers = Math.min(2, stated.length - equal.length);
		return {
			hasNumbers: stated.length > 0,
			isEqual: strongest > 0 || (equal.length > 0 && equal.length === stated.length),
			terms: Math.max(0, ...equal.filter((_, i) => strengths[i] > 0).map(({ terms }) => terms)),
			strength: Math.max(0, strongest + 2 * furtherSums - otherNumbers),
			exceeds: exceeded.length > 0,
			exceedsSum: exceeded.some((sum) => Math.abs(sum.amountIn(record)) > Math.abs(sum.total)),
		};
	}

	private statedIn(record: TableRecord): Sum[] {
		return this.sums.filter(({ column }) => kindOf(record.cell(column)) === 'number');
	}
}
