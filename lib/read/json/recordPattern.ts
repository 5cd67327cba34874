// A pattern that proves a record to be valid JSON, and captures the values at some paths.
import { toRow } from '../reading';

/** The pattern doubles with each level. Deeper records are left to the parser. */
const MOST_LEVELS = 3;
/** It also grows with each key on the way to a captured value. */
const MOST_KEYS = 12;

const SPACE = '[ \\t\\r\\n]*';
const PLAIN_TEXT = '[^"\\\\\\0-\\x1f]*';
const TEXT = `"${PLAIN_TEXT}(?:\\\\(?:["\\\\/bfnrt]|u[\\da-fA-F]{4})${PLAIN_TEXT})*"`;
const SCALAR = `${TEXT}|-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|true|false|null`;

function valuePattern(levels: number): string {
	if (levels <= 0) return `(?:${SCALAR})`;
	const container = (open: string, entry: string, close: string): string =>
		`\\${open}${SPACE}(?:${entry}${SPACE}(?:,${SPACE}(?=[^ \\t\\r\\n\\${close}])|(?=\\${close})))*\\${close}`;
	const inner = valuePattern(levels - 1);
	const object = container('{', `${TEXT}${SPACE}:${SPACE}${inner}`, '}');
	return `(?:${SCALAR}|${container('[', inner, ']')}|${object})`;
}

interface Part {
	source: string;
	/** The paths, in the order of their captures. */
	captured: string[][];
}

function literal(key: string): string {
	return RegExp.escape(JSON.stringify(key));
}

function field(name: string, value: string): string {
	return `${SPACE}${name}${SPACE}:${SPACE}${value}${SPACE}(?:,|(?=\\}))`;
}

/** For a value that has each path's keys once at most, in the order of `example`, and no `banned` key. */
function partOf(
	example: unknown,
	paths: string[][],
	depth: number,
	banned: string[] = [],
): Part | undefined {
	if (paths.every(({ length }) => length === depth))
		return { source: `(${SCALAR})`, captured: [paths[0]] };
	const row = toRow(example);
	if (row !== example || paths.some(({ length }) => length === depth)) return undefined;
	const wanted = paths.map((path) => path[depth]);
	const keys = [...new Set([...Object.keys(row).filter((key) => wanted.includes(key)), ...wanted])];
	// An object without the key 0 is its own first entry, so that key is never simply missing.
	if (keys.some((key) => banned.includes(key) || (key === '0' && depth > 0))) return undefined;
	// A key with an escape could be one of these in another spelling.
	const otherKey = `(?!${[...keys, ...banned].map(literal).join('|')})"${PLAIN_TEXT}"`;
	const others = `(?:${field(otherKey, valuePattern(MOST_LEVELS - depth))})*`;
	let source = others;
	const captured: string[][] = [];
	for (const key of keys) {
		const part = partOf(
			(Object.hasOwn(row, key) && row[key]) || {},
			paths.filter((path) => path[depth] === key),
			depth + 1,
		);
		if (!part) return undefined;
		source += `(?:${field(literal(key), part.source)}${others})?`;
		captured.push(...part.captured);
	}
	return { source: `\\{${source}(?<!,)\\}`, captured };
}

/** Gives nothing if a path leads through something other than an object in `example`. */
export function recordPattern(
	example: unknown,
	paths: string[][],
	bannedKeys: string[],
): { pattern: RegExp; captured: string[][] } | undefined {
	if (paths.flat().length > MOST_KEYS) return undefined;
	const part = partOf(example, paths, 0, bannedKeys);
	return part && { pattern: new RegExp(SPACE + part.source + SPACE, 'y'), captured: part.captured };
}
