import { NUMBER, OTHER, type PackedRows, type RowsSize } from '../packedRows';
import { Span, type LazyRow } from '../reading';
import { markRepeats } from './repeats';
import { addValue } from './size';

/** What lies between two cells of a line travels with them, up to this length. */
const LONGEST_GAP = 4;

const span = new Span();

/** Builds one pack of a table's rows. Cells that lie side by side in a file are copied as one piece. */
export class TablePacker {
	readonly size: RowsSize = { count: 0, chars: 0, values: 0 };
	private readonly slots: Int32Array;
	private slotCount = 0;
	private readonly numbers: number[] = [];
	private readonly others: unknown[] = [];
	private text = '';
	/** The piece of `source` that comes after `text`, and that the next cell may lengthen. */
	private readonly piece = new Span();
	private source = '';
	/** Turns a position in the piece into one in the pack's text. */
	private shift = 0;
	private readonly charsOfNames: number;

	constructor(
		private readonly names: string[],
		mostRows: number,
	) {
		this.slots = new Int32Array(2 * mostRows * names.length);
		this.charsOfNames = names.join('').length;
	}

	add(row: unknown[] | LazyRow): void {
		const { size, names } = this;
		if (Array.isArray(row)) for (let i = 0; i < names.length; i++) this.addCell(row[i]);
		else this.addLazily(row);
		size.values++;
		size.count++;
		size.chars += this.charsOfNames;
	}

	finish(): PackedRows {
		this.startPiece('', 0);
		const { names, text } = this;
		const slots = this.slots.subarray(0, this.slotCount);
		markRepeats(text, slots, names.length);
		const numbers = new Float64Array(this.numbers);
		return { names, slots, text, numbers, others: JSON.stringify(this.others), ...this.size };
	}

	private addLazily(row: LazyRow): void {
		for (let column = 0; column < this.names.length; column++) {
			const source = row.locate(column, span);
			if (source !== undefined) this.addText(source, span.start, span.end);
			else this.addCell(row.cell(column));
		}
	}

	private addCell(cell: unknown): void {
		if (typeof cell === 'string') return this.addText(cell, 0, cell.length);
		addValue(this.size, cell);
		if (typeof cell === 'number') this.numbers.push(cell);
		else this.others.push(cell);
		this.addSlots(typeof cell === 'number' ? NUMBER : OTHER, 0);
	}

	private addText(source: string, start: number, end: number): void {
		const { piece, size } = this;
		const gap = start - piece.end;
		if (gap < 0 || gap > LONGEST_GAP || source !== this.source) this.startPiece(source, start);
		piece.end = end;
		this.addSlots(start + this.shift, end + this.shift);
		size.values++;
		size.chars += end - start;
	}

	private startPiece(source: string, start: number): void {
		const { piece } = this;
		this.text += this.source.slice(piece.start, piece.end);
		this.source = source;
		piece.start = start;
		this.shift = this.text.length - start;
	}

	private addSlots(first: number, second: number): void {
		this.slots[this.slotCount++] = first;
		this.slots[this.slotCount++] = second;
	}
}
