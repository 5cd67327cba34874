// Parquet stores each leaf of a nested value as a column of its own. This puts them back together.
import type { ParquetParsers, SchemaTree } from 'hyparquet';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decodeVariantColumn } from 'hyparquet/src/variant.js';
import { LIMITS } from '../../limits';
import { parseValue } from '../json/values';
import { rowMaker } from '../reading';
import { nameMaker, uniqueNames } from '../table/names';
import type { Cursor } from './cursor';
import type { Column } from './page';
import { unsupported } from './refusals';
import { dateText, timestampText } from './times';
import { converterOf, plain, typeOf } from './values';

/** Takes the field's next value from the cursors, which are listed by their column's index. */
type Take = (cursors: Cursor[]) => unknown;

export interface Field {
	name: string;
	columns: Column[];
	take: Take;
}

/** What a field inherits from those that it lies in. */
interface Place {
	definition: number;
	repetition: number;
	depth: number;
	isInVariant: boolean;
}

const VARIANT_PARSERS: ParquetParsers = {
	...DEFAULT_PARSERS,
	timestampFromMicroseconds: (ticks) => timestampText(ticks, 6),
	timestampFromNanoseconds: (ticks) => timestampText(ticks, 9),
	dateFromDays: dateText,
};

function jsonOrText(text: string): unknown {
	try {
		return parseValue(text, true).value;
	} catch {
		return text;
	}
}

/** A key that comes again is numbered like a column's name, so that its value is not lost. */
function objectOf(pairs: unknown[][]): object {
	const keys = pairs.map(([key]) => (typeof key === 'string' ? key : JSON.stringify(key)));
	const entries = new Map<string, unknown>();
	let makeName: ((wish: string) => string) | undefined;
	keys.forEach((key, i) =>
		entries.set(entries.has(key) ? (makeName ??= nameMaker(keys))(key) : key, pairs[i][1] ?? null),
	);
	return Object.fromEntries(entries);
}

/** Older writers repeat a list's element itself, where newer ones repeat a wrapper around it. */
function isWrapper({ element, children }: SchemaTree, list: SchemaTree): boolean {
	if (children.length !== 1 || children[0].element.repetition_type === 'REPEATED') return false;
	return element.name !== 'array' && element.name !== `${list.element.name}_tuple`;
}

/** The file's top-level fields, each with a name of its own. */
export function fieldsOf(root: SchemaTree): Field[] {
	const columns: Column[] = [];

	function leaf({ element }: SchemaTree, { definition, repetition, isInVariant }: Place): Take {
		const index = columns.length;
		const type = typeOf(element);
		const isShape = type === 'GEOMETRY' || type === 'GEOGRAPHY';
		const staysBytes = isShape || (isInVariant && !type && element.type === 'BYTE_ARRAY');
		const convert = staysBytes ? (bytes: unknown): unknown => bytes : converterOf(element);
		columns.push({ index, element, definition, repetition, convert });
		if (type === 'JSON') return (cursors) => jsonOrText(cursors[index].take() as string);
		if (!isShape) return (cursors) => cursors[index].take();
		return (cursors) => plain(DEFAULT_PARSERS.geometryFromBytes(cursors[index].take() as Buffer));
	}

	function tuple({ children }: SchemaTree, place: Place): (cursors: Cursor[]) => unknown[] {
		const parts = children.map((child) => field(child, place));
		return (cursors) => parts.map((take) => take(cursors));
	}

	function struct({ children }: SchemaTree, place: Place): Take {
		const names = uniqueNames(children.map(({ element }) => element.name));
		const makeRow = rowMaker(names);
		const parts = children.map((child) => field(child, place));
		return (cursors) => {
			const value = makeRow();
			for (let i = 0; i < parts.length; i++) value[names[i]] = parts[i](cursors);
			return value;
		};
	}

	function content(node: SchemaTree, place: Place): Take {
		const { element, children } = node;
		if (element.type && children.length === 0) return leaf(node, place);
		const type = typeOf(element);
		const [only] = children;
		const holdsEntries = children.length === 1 && only.element.repetition_type === 'REPEATED';
		if (holdsEntries && type === 'LIST') {
			if (!isWrapper(only, node)) return field(only, place);
			return field(only, place, (wrapper, inside) => field(wrapper.children[0], inside));
		}
		if (holdsEntries && type.startsWith('MAP') && only.children.length > 0) {
			const pairs = field(only, place, tuple);
			return (cursors) => objectOf(pairs(cursors) as unknown[][]);
		}
		if (type !== 'VARIANT') return struct(node, place);
		const parts = struct(node, { ...place, isInVariant: true });
		return (cursors) => plain(decodeVariantColumn(parts(cursors), VARIANT_PARSERS));
	}

	/** Applies a node's being optional or repeated to what `contentOf` makes of it. */
	function field(node: SchemaTree, outer: Place, contentOf = content): Take {
		if (outer.depth > LIMITS.jsonDepth)
			throw unsupported(`fields nested more than ${LIMITS.jsonDepth} deep`);
		const kind = node.element.repetition_type;
		const definition = outer.definition + (kind === 'REQUIRED' ? 0 : 1);
		const repetition = outer.repetition + (kind === 'REPEATED' ? 1 : 0);
		const first = columns.length;
		const take = contentOf(node, { ...outer, definition, repetition, depth: outer.depth + 1 });
		const end = columns.length;
		if (kind === 'REQUIRED' || first === end) return take;
		return (cursors) => {
			const cursor = cursors[first];
			if (cursor.definition < definition) {
				for (let index = first; index < end; index++) cursors[index].skip();
				return kind === 'REPEATED' ? [] : null;
			}
			if (kind !== 'REPEATED') return take(cursors);
			const list = [take(cursors)];
			while (cursor.repetition === repetition) list.push(take(cursors));
			return list;
		};
	}

	const names = uniqueNames(root.children.map(({ element }) => element.name));
	return root.children.map((child, i) => {
		const first = columns.length;
		const take = field(child, { definition: 0, repetition: 0, depth: 0, isInVariant: false });
		return { name: names[i], take, columns: columns.slice(first) };
	});
}
