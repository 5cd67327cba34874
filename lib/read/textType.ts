import { extensionOf } from '../files/names';
import { isJson, isJsonValue, isXml } from '../files/signatures';
import type { Label } from '../files/spool';

export type TextType = 'csv' | 'tsv' | 'json' | 'jsonl' | 'xml';

/** What the name, or else the content type, claims. */
function claimedType({ name, contentType = '' }: Label): TextType | undefined {
	for (const claim of [extensionOf(name), contentType.split(';')[0].toLowerCase()]) {
		if (/(jsonl|ndjson|json-?lines)$/.test(claim)) return 'jsonl';
		if (claim.endsWith('json')) return 'json';
		if (/^(tsv|tab)$|tab-separated/.test(claim)) return 'tsv';
		if (/(^|[/+])xml$/.test(claim)) return 'xml';
		if (claim.endsWith('csv')) return 'csv';
	}
	return undefined;
}

/** The text decides. The claim only settles what the text leaves open. */
export function textTypeOf(sample: string, file: Label): TextType {
	const claim = claimedType(file);
	if (isXml(Buffer.from(sample.slice(0, 2048)))) return 'xml';
	const [first = '', second, third] = sample.split(/[\r\n]+/).filter((line) => line.trim() !== '');
	const claimsJson = claim === 'json' || claim === 'jsonl';
	if (claim === 'jsonl' && (isJsonValue(first) || (/^[{[]/.test(second) && isJsonValue(second)))) {
		return second === undefined && first.startsWith('[') ? 'json' : 'jsonl';
	}
	if (
		isJson(Buffer.from(sample.trimStart().slice(0, 200))) ||
		(claimsJson && /^\s*[{[/]/.test(first))
	) {
		const isOneValueALine = isJsonValue(first)
			? second !== undefined
			: isJsonValue(second) && isJsonValue(third) && second.startsWith('{');
		return isOneValueALine || (claim === 'jsonl' && first.length > 1000) ? 'jsonl' : 'json';
	}
	const isTable = second !== undefined && /[,;\t|]/.test(first);
	if (claimsJson && !isTable) return 'json';
	if (claim === 'xml' && (!isTable || first.trimStart().startsWith('<'))) return 'xml';
	return claim === 'tsv' ? 'tsv' : 'csv';
}
