import { FileError } from '../../errors';
import { observed } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { MIB } from '../../limits';
import { formatBytes, formatNumber } from '../../wording';
import { damaged, unreadable } from '../refusals';
import { decode } from '../text';
import type { WorkbookKind } from './kinds';

export type WholeKind = Exclude<WorkbookKind, 'xlsx'>;

interface Limits {
	label: string;
	/** Unpacked. */
	mostBytes: number;
	mostCells?: number;
}

/** These kinds are held in memory whole. At its limits, each fits in a heap of 512 MB. */
const WHOLE_KINDS: Record<WholeKind, Limits> = {
	xls: { label: '.xls workbook', mostBytes: 32 * MIB, mostCells: 660_000 },
	xlsb: { label: '.xlsb workbook', mostBytes: 32 * MIB },
	ods: { label: '.ods workbook', mostBytes: 64 * MIB, mostCells: 660_000 },
	xml: { label: 'Excel 2003 XML workbook', mostBytes: 64 * MIB },
	html: { label: 'HTML table', mostBytes: 64 * MIB, mostCells: 3_000_000 },
};

export function damagedWorkbook(kind: WholeKind): FileError {
	return damaged(WHOLE_KINDS[kind].label);
}

export function passwordProtected(): FileError {
	return unreadable('a password-protected workbook', 'Have it saved without a password.');
}

export function tooLarge(kind: WholeKind, what: string): FileError {
	return new FileError(
		`The ${WHOLE_KINDS[kind].label} ${what}, which is the limit for this format`,
		'Have it sent as .xlsx or CSV, which have no such limit, or split into several files.',
	);
}

export function assertCellsWithin(kind: WholeKind, cells: number): void {
	const { mostCells = Infinity } = WHOLE_KINDS[kind];
	if (cells > mostCells) throw tooLarge(kind, `has more than ${formatNumber(mostCells)} cells`);
}

/** Gives a function that passes bytes on until all of them together exceed the kind's limit. */
export function limiterOf(kind: WholeKind): (bytes: Bytes) => Bytes {
	const { mostBytes } = WHOLE_KINDS[kind];
	let seen = 0;
	return (bytes) =>
		observed(bytes, ({ length }) => {
			if ((seen += length) > mostBytes)
				throw tooLarge(kind, `holds more than ${formatBytes(mostBytes)}`);
		});
}

export async function wholeText(kind: WholeKind, bytes: Bytes, encoding: string): Promise<string> {
	let text = '';
	for await (const piece of decode(limiterOf(kind)(bytes), encoding)) text += piece;
	return text;
}
