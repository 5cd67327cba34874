export const LF = 10;
export const CR = 13;

/** The position after the LF, CRLF or CR at `position`. */
export function afterLineEnd(text: string, position: number): number {
	if (position >= text.length) return position;
	const isPair = text.charCodeAt(position) === CR && text.charCodeAt(position + 1) === LF;
	return position + (isPair ? 2 : 1);
}

/** Where the given number of lines from `start` end, before the last line end. */
export function endOfLines(text: string, start: number, lines: number): number {
	const lineEnd = /\r\n?|\n/g;
	lineEnd.lastIndex = start;
	for (let seen = 1; ; seen++) {
		const found = lineEnd.exec(text);
		if (!found) return text.length;
		if (seen === lines) return found.index;
	}
}

export function lineAt(text: string, start: number): string {
	return text.slice(start, endOfLines(text, start, 1));
}

/** The length of the text without its unfinished last line. */
export function lengthOfWholeLines(text: string): number {
	let end = text.length;
	while (end > 0 && text.charCodeAt(end - 1) !== LF && text.charCodeAt(end - 1) !== CR) end--;
	return end;
}
