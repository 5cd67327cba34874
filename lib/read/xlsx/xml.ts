import { decodeXML } from 'entities/decode';
import { Parser } from 'saxen';
import { FileError } from '../../errors';
import type { Bytes } from '../../files/file';
import { LIMITS } from '../../limits';
import { formatNumber } from '../../wording';
import { damaged } from '../refusals';
import { decode } from '../text';

/** Names arrive without their namespace prefix. Attribute values are still escaped. */
export interface XmlHandler {
	open?(name: string, attributes: () => Record<string, string>): void;
	close?(name: string): void;
	text?(text: string): void;
}

export function unescapeXml(text: string): string {
	return text.includes('&') ? decodeXML(text) : text;
}

function localName(name: string): string {
	return name.length > 2 ? name.slice(name.indexOf(':') + 1) : name;
}

/** Parses a part of a workbook, and yields the length of each piece once it has been handled. */
export async function* parseXml(bytes: Bytes, handler: XmlHandler): AsyncIterable<number> {
	let depth = 0;
	let hasTag = false;
	const parser = new Parser()
		.on('openTag', (name, attributes) => {
			hasTag = true;
			if (++depth > LIMITS.jsonDepth) throw damaged('Excel file');
			handler.open?.(localName(name), attributes);
		})
		.on('closeTag', (name) => {
			depth--;
			handler.close?.(localName(name));
		})
		.on('text', (text) => handler.text?.(unescapeXml(text)))
		.on('cdata', (text) => handler.text?.(text))
		.on('error', () => {
			throw damaged('Excel file');
		});
	let charsWithoutTag = 0;
	for await (const piece of decode(bytes, 'utf-8')) {
		hasTag = false;
		parser.write(piece);
		charsWithoutTag = hasTag ? 0 : charsWithoutTag + piece.length;
		if (charsWithoutTag > MOST_CELL_CHARS) {
			throw new FileError(
				`A cell is longer than ${formatNumber(MOST_CELL_CHARS)} characters`,
				'Excel cannot have written this file. Check where it came from.',
			);
		}
		yield piece.length;
	}
	parser.end();
	if (depth !== 0) throw damaged('Excel file');
}

/** Thirty times what Excel allows. */
const MOST_CELL_CHARS = 1_000_000;
