import {
	countFilled,
	extentOf,
	isAllLabels,
	isValue,
	kindOf,
	valueColumnsOf,
	type Cell,
	type TableRecord,
} from './cells';

function upperMedian(numbers: number[]): number {
	return numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? 1;
}

function isComment(cells: Cell[]): boolean {
	return /^(#|\/\/)(?!$)/.test(String(cells[0]));
}

/** Reads like `Account:` or `Exported: Monday`. */
export function hasCaption(cells: Cell[]): boolean {
	return /\S ?:(\s|$)/.test(String(cells.find((cell) => cell !== '')));
}

function isHeaderOverValues([first, ...body]: TableRecord[]): boolean {
	return isAllLabels(first.cells) && valueColumnsOf(body).size > 0;
}

/** How many records at the top are titles, comments or export details, and not the table. */
export function countTitles(sample: TableRecord[]): number {
	const wide = sample.slice(sample.length >> 1).filter(({ cells }) => countFilled(cells, 2) === 2);
	const usualFilled = upperMedian(wide.map(({ cells }) => countFilled(cells)));
	const usualExtent = upperMedian(wide.map(({ cells }) => extentOf(cells)));
	const isNarrower = ({ cells }: TableRecord): boolean => extentOf(cells) < usualExtent;

	const isTitle = (index: number): boolean => {
		const { cells } = sample[index];
		const next = sample[index + 1];
		const filled = countFilled(cells);
		if (isComment(cells)) {
			const isInBlock = /^# /.test(String(cells[0])) && isComment(next.cells);
			const isOverHeader =
				isAllLabels(next.cells) &&
				(cells.length !== next.cells.length || isHeaderOverValues(sample.slice(index + 1)));
			if (isInBlock || isOverHeader) return true;
		}
		if (usualFilled < 2)
			return /^# /.test(String(cells[0])) || (hasCaption(cells) && next.afterGap);
		if (filled === 1 || 2 * filled <= usualFilled) return true;
		const isDetail = hasCaption(cells) || cells.some((cell) => isValue(kindOf(cell)));
		return isDetail && isNarrower(sample[index]);
	};

	const skipTitles = (from: number): number => {
		let index = from;
		while (index < sample.length - 1 && isTitle(index)) index++;
		return index;
	};

	/** A block above an empty row is export details unless it is a table of its own. */
	const isDetails = (block: TableRecord[], below: TableRecord[]): boolean => {
		if (!isAllLabels(below[0].cells)) return false;
		const isTable = isHeaderOverValues(block) && !hasCaption(block[0].cells);
		if (block.every(isNarrower)) return !isTable || (block.length < 3 && block[0].cells.length < 3);
		return !isTable && block.length <= 10 && isHeaderOverValues(below);
	};

	let start = skipTitles(0);
	for (;;) {
		const gap = sample.findIndex(({ afterGap }, index) => afterGap && index > start);
		if (gap < 0) return start;
		const below = skipTitles(gap);
		if (!isDetails(sample.slice(start, gap), sample.slice(below))) return start;
		start = below;
	}
}
