import { isDeepStrictEqual } from 'node:util';
import { nameMatcher, splitsOf, unknownColumn } from '../columnNames';
import type { Row, Rows } from '../reading';
import { mayBeSpace } from '../spaces';

/** A row as a reader gives it: a table's cells, or an object. */
export type Entry = Row | unknown[];

/** Where a name leads, or else the names that stand where it should be. */
type Search = { path?: string[]; others: string[] };

const MOST_OTHERS = 1000;

function isContainer(value: unknown): value is Row {
	return typeof value === 'object' && value !== null;
}

function childOf(value: unknown, key: string): unknown {
	return isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/**
 * In XML, a child is a list only where it repeats, and has its text under `_` only beside attributes.
 * A path must mean the same in the records where it is neither.
 */
function standsForItself(value: unknown, key: string): boolean {
	if (key === '_') return !isContainer(value);
	return key === '0' && !Array.isArray(value) && childOf(value, key) === undefined;
}

/** One step along a path. A name leads through a list to the list of its entries' values. */
function stepInto(value: unknown, key: string): unknown {
	if (!Array.isArray(value) || /^\d+$/.test(key))
		return standsForItself(value, key) ? value : childOf(value, key);
	const values = value.flatMap((entry) => stepInto(entry, key) ?? []);
	return values.length > 0 ? values : undefined;
}

function withFirstEntry(container: Row): Row {
	return { ...container, 0: stepInto(container, '0') };
}

export function isEmpty(cell: unknown): boolean {
	if (typeof cell === 'string')
		return cell === '' || (mayBeSpace(cell.charCodeAt(0)) && cell.trim() === '');
	return isContainer(cell) ? Object.keys(cell).length === 0 : cell === undefined || cell === null;
}

/** The names at one level of a batch, and the values under each. */
class Level {
	readonly match: (typed: string) => number;

	constructor(
		readonly names: string[],
		private readonly valuesOf: (position: number) => unknown[],
	) {
		this.match = nameMatcher(names);
	}

	static of(objects: Row[]): Level {
		const keys = new Set<string>();
		for (const object of objects) for (const key in object) keys.add(key);
		const names = [...keys];
		return new Level(names, (at) => objects.map((object) => childOf(object, names[at])));
	}

	search(typed: string): Search {
		const whole = this.names[this.match(typed)];
		if (whole !== undefined) return { path: [whole], others: [] };
		let others = this.names;
		for (const [column, rest] of splitsOf(typed)) {
			const position = this.match(column);
			if (position < 0) continue;
			const name = this.names[position];
			const values = this.valuesOf(position).filter((value) => !isEmpty(value));
			const containers = values.filter(isContainer);
			if (values.length > 0 && containers.length === 0) continue;
			const isByPosition = /^\d+(\.|\[|$)/.test(rest);
			const inner = isByPosition ? containers.map(withFirstEntry) : containers.flat();
			const found = Level.of(inner.filter(isContainer)).search(rest);
			if (found.path) return { path: [name, ...found.path], others: [] };
			others = found.others.map((other) => `${name}.${other}`);
		}
		return { others };
	}
}

/** A column or nested path that a setting names. It reads as undefined until the file shows it. */
export class Field {
	/** The file's own names, from the column inwards. */
	path: string[] = [];
	position = -1;
	wasFound = false;
	readonly others = new Set<string>();

	constructor(
		readonly typed: string,
		readonly setting: string,
	) {}

	/** A name that the file has not shown yet is judged by its form. */
	get isNested(): boolean {
		return this.path.length === 0 ? splitsOf(this.typed).length > 0 : this.path.length > 1;
	}

	read(entry: Entry): unknown {
		const { path } = this;
		if (!Array.isArray(entry) && Object.hasOwn(entry, this.typed)) return entry[this.typed];
		if (path.length === 0) return undefined;
		let value = Array.isArray(entry) ? entry[this.position] : childOf(entry, path[0]);
		for (let level = 1; level < path.length; level++) value = stepInto(value, path[level]);
		return value;
	}

	/** Replaces a value that `read` has found. */
	write(entry: Entry, value: unknown): void {
		const { path, typed } = this;
		let parent = entry as Row;
		let key = Array.isArray(entry) ? this.position : path[0];
		if (!Array.isArray(entry) && Object.hasOwn(entry, typed)) key = typed;
		else {
			for (const next of path.slice(1))
				if (!standsForItself(parent[key], next)) [parent, key] = [parent[key] as Row, next];
		}
		parent[key] = value;
	}

	/** Until the file has shown both, only the typed names can tell. */
	isSameAs({ typed, path }: Field): boolean {
		if (path.length === 0 || this.path.length === 0) return nameMatcher([typed])(this.typed) === 0;
		return isDeepStrictEqual(path, this.path);
	}
}

/** Finds the typed names in a file: among its stated columns, or else in its records as they come. */
export class Fields {
	private readonly all: Field[] = [];
	private columns?: string[];
	private member?: string;

	add(typed: string, setting: string): Field {
		const field = new Field(typed, setting);
		this.all.push(field);
		return field;
	}

	get areAllFound(): boolean {
		return this.all.every(({ wasFound }) => wasFound);
	}

	get paths(): Map<string, string[]> | undefined {
		if (this.all.some(({ path }) => path.length === 0)) return undefined;
		return new Map(this.all.map(({ typed, path }) => [typed, path]));
	}

	/** Points each field at its place in this batch. Throws if stated columns rule a name out. */
	locate({ rows, cells, columns, member }: Rows): void {
		if (columns !== this.columns || member !== this.member)
			for (const field of this.all) field.path = [];
		[this.columns, this.member] = [columns, member];
		const missing = this.all.filter(({ path }) => path.length === 0);
		if (missing.length === 0) return;
		const level = columns
			? new Level(
					columns,
					(at) => cells?.map((row) => row[at]) ?? rows.map((row) => childOf(row, columns[at])),
				)
			: Level.of(rows);
		for (const field of missing) {
			const { path, others } = level.search(field.typed);
			if (path) Object.assign(field, { path, position: level.match(path[0]), wasFound: true });
			else if (others === columns) throw unknownColumn(field.typed, columns, field.setting);
			for (const other of others) if (field.others.size < MOST_OTHERS) field.others.add(other);
		}
	}

	/** For the end of the file. A name is not refused if there was nothing to compare it with. */
	assertNoneUnknown(): void {
		const unknown = this.all.find(({ wasFound, others }) => !wasFound && others.size > 0);
		if (unknown) throw unknownColumn(unknown.typed, [...unknown.others], unknown.setting);
	}
}
