import { FileError } from '../errors';
import { isJsonValue } from '../files/signatures';
import { expandTyped, textOf, type Template, type Tokens } from './tokens';

function insideString(text: string): string {
	return JSON.stringify(text).slice(1, -1);
}

/** A text that is one JSON value, as from JSON.stringify, goes in as that value. */
function asValue(data: unknown): string {
	return typeof data === 'string' && isJsonValue(data) ? data : JSON.stringify(data ?? null);
}

/**
 * Expands tokens only in string values directly under a root object. It works on the text, so
 * long numbers and the order of keys stay as typed, and data can never end its string.
 */
export function expandJson(template: Template, tokens: Tokens): string {
	const open: string[] = [];
	let isInString = false;
	let isAfterColon = false;
	let body = '';
	for (const part of template) {
		if ('data' in part) {
			body += isInString ? insideString(textOf(part.data)) : asValue(part.data);
			continue;
		}
		for (const [piece] of part.typed.matchAll(/\\[^]?|["{}[\]:,]|[^"{}[\]:,\\]+/g)) {
			const isTopValue = isInString && isAfterColon && open.length === 1 && open[0] === '{';
			body += isTopValue ? expandTyped(piece, tokens, insideString) : piece;
			if (piece === '"') isInString = !isInString;
			else if (isInString) continue;
			else if (piece === '{' || piece === '[') open.push(piece);
			else if (piece === '}' || piece === ']') open.pop();
			else if (piece === ':' || piece === ',') isAfterColon = piece === ':';
		}
	}
	if (isJsonValue(body)) return body;
	throw new FileError(
		"'Body' is not valid JSON",
		"Check its quotes, commas and brackets, or set 'Body Type' to Text.",
	);
}
