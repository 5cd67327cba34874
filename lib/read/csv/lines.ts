const [LF, CR] = [10, 13];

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

/** Finds a character in a text. It remembers its last search, so a long stretch is searched only once. */
export class Finder {
	/** The character is at `found`, and nowhere between `from` and there. */
	private from = 0;
	private found = -1;

	constructor(
		private readonly text: string,
		private readonly character: string,
	) {}

	/** Its first place from `position` on, or the length of the text. */
	next(position: number): number {
		if (position > this.found) this.searchFrom(position);
		else if (position < this.from) this.searchBack(position);
		return this.found;
	}

	/** Writes its places from `start` up to `end` into a list, and gives their number. */
	collect(start: number, end: number, list: Int32Array, offset: number, most: number): number {
		const { text, character } = this;
		let found = this.next(start);
		let from = this.from;
		let count = 0;
		for (; found < end && count < most; count++) {
			list[offset + count] = found;
			found = text.indexOf(character, (from = found + 1));
			if (found < 0) found = text.length;
		}
		this.from = from;
		this.found = found;
		return count;
	}

	private searchFrom(position: number): void {
		const found = this.text.indexOf(this.character, position);
		this.found = found < 0 ? this.text.length : found;
		this.from = position;
	}

	private searchBack(position: number): void {
		const earlier = this.text.slice(position, this.from).indexOf(this.character);
		if (earlier >= 0) this.found = position + earlier;
		this.from = position;
	}
}
