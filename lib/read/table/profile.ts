// What the rows so far have in common, and how a further record differs from them.
import {
	extentOf,
	firstText,
	isFilled,
	isLone,
	textOf,
	type Cell,
	type LineWord,
	type RecordRun,
	type TableRecord,
} from './cells';
import type { Columns } from './columns';
import {
	countWords,
	isProperName,
	isRemark,
	isTotalWord,
	isValue,
	kindOf,
	type Kind,
} from './kinds';
import { Sums, type SumMatch } from './sums';

const JUDGED_COLUMNS = 40;

export interface Signs {
	/** It has fewer cells than any row, and with `isFarNarrower` at most half of the table's. */
	isNarrower: boolean;
	isFarNarrower: boolean;
	isWider: boolean;
	/** It fills one cell, which no row does. */
	isLone: boolean;

	/** Its first cell has the number or date that its column calls for. */
	belongs: boolean;
	/** Every row starts with this kind of value, and it starts with a word. */
	foreignTo?: Kind;
	/** How many first cells show what that column holds. */
	knownFirsts: number;
	/** Every row starts with a date, and it starts with a blank. */
	lacksFirst: boolean;
	/** Every row starts with the same short tag, and it starts with another. */
	hasOtherTag: boolean;

	/** Its first text has the marks of a remark, which no row's has. */
	isRemark: boolean;
	isNamedTotal: boolean;
	/** It starts with the number of rows above it and a word, as in `12 records`. */
	statesCount: boolean;
	/** Its first text has more letters, more words or far more words than that of any row. */
	isLonger: boolean;
	isWordier: boolean;
	isProse: boolean;

	/** Blanks and dashes outside the columns of numbers, where no row has them. */
	holes: number;
	placeholders: number;
	/** Values in a column of another kind. */
	misfits: number;
	/** Further cells that describe a single thing, as a row's do and a total's do not. */
	details: number;
	sum: SumMatch;
}

type Fit = 'hole' | 'placeholder' | 'misfit' | 'detail' | 'neutral';

function isPlaceholder(cell: Cell): boolean {
	return /^[-–—]+$/.test(String(cell).trim());
}

class ColumnProfile {
	readonly kinds = new Set<Kind>();
	/** At most two, which shows whether they vary. */
	readonly cells = new Set<Cell>();
	/** The cells that are neither blank nor a mark for a missing value. */
	known = 0;
	private hasBlank = false;
	private hasPlaceholder = false;

	constructor(private readonly isFirst: boolean) {}

	get onlyKind(): Kind | undefined {
		return this.kinds.size === 1 ? [...this.kinds][0] : undefined;
	}

	learn(cell: Cell): void {
		const kind = kindOf(cell);
		if (kind !== 'missing') {
			this.kinds.add(kind);
			this.known++;
		}
		this.hasBlank ||= !isFilled(cell);
		this.hasPlaceholder ||= isPlaceholder(cell);
		if (this.cells.size < 2) this.cells.add(cell);
	}

	fitOf(cell: Cell): Fit {
		// A missing number is common in rows, and a total has its numbers.
		const isTelling = this.isFirst || !this.kinds.has('number');
		if (!isFilled(cell))
			return isTelling && this.cells.size > 0 && !this.hasBlank ? 'hole' : 'neutral';
		if (isPlaceholder(cell)) return isTelling && !this.hasPlaceholder ? 'placeholder' : 'neutral';
		if (this.isFirst) return 'neutral';
		const kind = kindOf(cell);
		if (isValue(kind) && kind !== (this.onlyKind ?? kind)) return 'misfit';
		return isTelling && kind !== 'number' && this.cells.size > 1 ? 'detail' : 'neutral';
	}
}

export class Profile {
	rows = 0;
	gaps = 0;
	narrowest = Infinity;
	readonly sums: Sums;
	private readonly profiles: ColumnProfile[];
	private hasLoneRow = false;
	/** What the first cells of the rows have shown. */
	private readonly firsts = { letters: 0, words: 0, hasRemark: false, hasTotalWord: false };

	constructor(
		private readonly columns: Columns,
		sample: TableRecord[],
		private readonly lineWord: LineWord,
	) {
		this.sums = new Sums(sample);
		const length = Math.max(1, Math.min(columns.names.length, JUDGED_COLUMNS));
		this.profiles = Array.from({ length }, (_, i) => new ColumnProfile(i === 0));
	}

	/** Takes in what is cheap to learn from every row. */
	count(row: TableRecord): void {
		if (row.afterGap && this.rows > 0) this.gaps++;
		if (row.width < this.narrowest) this.narrowest = row.width;
		this.rows++;
		this.sums.add(row);
	}

	countRun(run: RecordRun): void {
		this.narrowest = Math.min(this.narrowest, run.width);
		this.rows += run.length;
		this.sums.addRun(run);
	}

	/** Takes in the rest, from the first and the last rows. */
	study(row: TableRecord): void {
		const { firsts, profiles } = this;
		const { start } = this.columns;
		const text = String(row.cell(start));
		// A heading between the rows says nothing about them.
		if (profiles.length > 1 && isLone(row) && (row.afterGap || isRemark(text))) return;
		profiles.forEach((profile, i) => profile.learn(row.cell(start + i)));
		this.hasLoneRow ||= isLone(row);
		firsts.letters = Math.max(firsts.letters, text.length);
		firsts.words = Math.max(firsts.words, countWords(text));
		firsts.hasRemark ||= isRemark(text);
		firsts.hasTotalWord ||= isTotalWord(text);
	}

	signsOf(record: TableRecord): Signs {
		const { firsts, rows, profiles } = this;
		const { start, end, width } = this.columns;
		const isText = this.lineWord === 'Line';
		const isNarrower = isText && record.width < Math.min(this.narrowest, end);
		const first = record.cell(start);
		const [kind, usual] = [kindOf(first), profiles[0].onlyKind];
		const text = firstText(record.cells);
		const isForeign =
			kind === 'word' && /\p{L}/u.test(text) && (usual === 'number' || usual === 'date');
		// In a column of names, a long one is no sentence, even if it ends in "Ltd."
		const isName = !isNarrower && !isForeign && !record.afterGap && rows > 0 && isProperName(text);
		const sum = this.sums.match(record);
		const fits = profiles.map((profile, i) => {
			const cell = record.cell(start + i);
			const mayBeCut = record.isUnended && isNarrower && start + i === record.width - 1;
			const isLabel = kind === 'missing' && cell === text;
			return mayBeCut || isLabel ? 'neutral' : profile.fitOf(cell);
		});
		const countOf = (fit: Fit): number => fits.filter((other) => other === fit).length;
		return {
			isNarrower,
			isFarNarrower: isNarrower && end > 2 && 2 * record.width <= end,
			isWider: isText && extentOf(record.cells) > width,
			isLone: isLone(record) && profiles.length > 1 && !this.hasLoneRow,
			belongs: isValue(kind) && (rows === 0 || profiles[0].kinds.has(kind)),
			foreignTo: isForeign ? usual : undefined,
			knownFirsts: profiles[0].known,
			lacksFirst: usual === 'date' && fits[0] === 'hole',
			hasOtherTag:
				rows > 1 &&
				profiles[0].cells.size === 1 &&
				firsts.letters <= 3 &&
				!profiles[0].cells.has(first),
			isRemark: isRemark(text) && !firsts.hasRemark && !isName,
			// A column with subtotals, or with a firm of that name, may well end with another.
			isNamedTotal: isTotalWord(text) && (sum.isEqual || !firsts.hasTotalWord),
			statesCount:
				/^(\d+),? \p{L}/u.exec(textOf(record.cells.slice(0, start + 2)))?.[1] === String(rows),
			isLonger: text.length > firsts.letters + 2,
			isWordier: countWords(text) > Math.max(2, firsts.words + 1),
			isProse: countWords(text) > Math.max(3, 2 * firsts.words) && !isName,
			holes: countOf('hole'),
			placeholders: countOf('placeholder'),
			misfits: countOf('misfit'),
			details: countOf('detail'),
			sum,
		};
	}
}
