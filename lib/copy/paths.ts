import { FileError } from '../errors';
import { quote } from '../wording';

const LONGEST_PATH_BYTES = 4000;

/** Refuses a path that could leave its folder or break into a protocol's commands. */
export function assertSafePath(path: string): void {
	const advice = 'Check the data that the path is made from.';
	if (Buffer.byteLength(path) > LONGEST_PATH_BYTES)
		throw new FileError(`The path ${quote(path)} is too long`, advice);
	if (/[\p{Cc}\p{Cs}]/u.test(path)) {
		throw new FileError(
			`The path ${quote(path.replace(/[\p{Cc}\p{Cs}]/gu, '�'))} holds a control character`,
			advice,
		);
	}
	if (/(^|[/\\])\.\.([/\\]|$)/.test(path)) {
		throw new FileError(
			`The path ${quote(path)} has a ".." segment, which could leave its folder`,
			advice,
		);
	}
}

function segmentsOf(path: string): string[] {
	assertSafePath(path);
	return path.split('/').filter((segment) => segment !== '' && segment !== '.');
}

/** A path to a file that lies inside `folder`, whatever `name` holds. */
export function pathInside(folder: string, name: string): string {
	const inner = segmentsOf(name);
	if (inner.length === 0 || /(^|\/)\.?$/.test(name)) {
		throw new FileError(`${quote(name)} does not end in a file name`, 'Add the name of the file.');
	}
	return (folder.startsWith('/') ? '/' : '') + [...segmentsOf(folder), ...inner].join('/');
}

/** A path that ends in a slash is a folder, and the file keeps its name. Any other renames it. */
export function pathFor(path: string, fileName: () => string): string {
	return path.endsWith('/')
		? pathInside(path, fileName())
		: pathInside(path.startsWith('/') ? '/' : '', path);
}
