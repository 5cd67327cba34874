// Quotes that RFC 4180 does not provide for.
import { kindOf, isValue } from '../table/kinds';
import type { Syntax, TextRecord } from './indexed';

/** A noncharacter, which stands in for an escaped quote while a record is read. */
const HIDDEN_QUOTE = '\ufffe';
const ESCAPED_BACKSLASH = '\\\\';

/** Hides each `\"`, so that the text reads as ordinary CSV. Its length stays the same. */
export function hideEscapes(text: string, quote: string): string {
	const hidden = (part: string): string => part.replaceAll(`\\${quote}`, `\\${HIDDEN_QUOTE}`);
	return text.split(ESCAPED_BACKSLASH).map(hidden).join(ESCAPED_BACKSLASH);
}

export function resolveEscapes(cell: string, quote: string): string {
	if (!cell.includes('\\')) return cell;
	return cell.replaceAll(ESCAPED_BACKSLASH, '\\').replaceAll(`\\${HIDDEN_QUOTE}`, quote);
}

/** `="007"` is how exports stop a spreadsheet from dropping the zeros. */
export function withoutFormula(cell: string): string {
	return cell.startsWith('="') && cell.indexOf('"', 2) === cell.length - 1
		? cell.slice(2, -1)
		: cell;
}

/** The last of the pieces that the cell opened at `first` takes up, or -1 if it never closes. */
function closingPiece(pieces: string[], first: number, { delimiter, quote }: Syntax): number {
	let [quotes, earliest] = [0, -1];
	for (let i = first; i < pieces.length; i++) {
		const piece = pieces[i].trim();
		if (i > first && (delimiter === '\t' || (piece.length > 1 && piece.startsWith(quote)))) break;
		quotes += piece.split(quote).length - 1;
		if (!piece.endsWith(quote) || quotes < 2) continue;
		if (quotes % 2 === 0) return i;
		if (earliest < 0) earliest = i;
	}
	return earliest;
}

/** Splits a line that is not valid CSV at its delimiters. Quotes that enclose nothing stay as text. */
export function splitStrayLine(
	line: string,
	syntax: Syntax,
): { cells: string[]; isUnclosed: boolean } {
	const { delimiter, quote, trim } = syntax;
	const pieces = line.split(delimiter);
	const cells: string[] = [];
	let isUnclosed = false;
	for (let i = 0; i < pieces.length; i++) {
		const piece = trim ? pieces[i].trim() : pieces[i];
		const last = piece.startsWith(quote) ? closingPiece(pieces, i, syntax) : -1;
		const content = pieces
			.slice(i, last + 1)
			.join(delimiter)
			.trim()
			.slice(1, -1);
		const inner = content.replaceAll(quote + quote, '').split(quote);
		// `"Big" and "small"` is two quoted words, and between tabs no inner quote is taken on trust.
		const isQuotedWords =
			inner.length > 1 && (delimiter === '\t' || (/\S$/.test(inner[0]) && inner[1].endsWith(' ')));
		if (last >= 0 && !isQuotedWords) {
			cells.push(content.replaceAll(quote + quote, quote));
			i = last;
		} else {
			cells.push(piece);
			isUnclosed ||= piece.lastIndexOf(quote) === 0;
		}
	}
	return { cells, isUnclosed };
}

function holdsAtLeast(text: string, character: string, amount: number): boolean {
	for (let found = 0, at = -1; found < amount; found++)
		if ((at = text.indexOf(character, at + 1)) < 0) return false;
	return true;
}

/** Whether two unrelated quotes seem to have joined lines that each fit a table of this width. */
export function swallowsRows(record: TextRecord, width: number, syntax: Syntax): boolean {
	const { delimiter } = syntax;
	const { text } = record;
	const lastLine = text.slice(text.lastIndexOf('\n') + 1);
	if (width < 2 || !holdsAtLeast(lastLine, delimiter, width - 1)) return false;
	if (!holdsAtLeast(text, delimiter, Math.min(2, record.lines) * (width - 1))) return false;
	const rows: string[][] = [];
	for (const line of text.split(/[\r\n]+/)) {
		if (rows[rows.push(splitStrayLine(line, syntax).cells) - 1].length !== width) return false;
	}
	// Lines of prose in a cell may have that many delimiters by chance, but no values in the same places.
	const isAlike = (column: number): boolean =>
		2 * rows.filter((cells) => kindOf(cells[column]) === kindOf(rows[0][column])).length >
		rows.length;
	if (!isAlike(0)) return false;
	if (delimiter === '\t') return true;
	const hasValues = rows[0].some((cell, column) => isValue(kindOf(cell)) && isAlike(column));
	return rows.length > 1 && (hasValues || (rows.length - 1) * (width - 1) >= 6);
}
