import { validateHeaderName, validateHeaderValue } from 'node:http';
import { FileError } from '../errors';
import type { HeaderMap } from './transport';

export interface NameAndValue {
	name: string;
	value: string;
}

/** Checks headers that a user typed. Values go out as UTF-8. */
export function headerMap(headers: readonly NameAndValue[]): HeaderMap {
	const named = headers.filter(({ name }) => name.trim() !== '');
	return Object.fromEntries(
		named.map(({ name, value }, index) => {
			const entry = [name.trim().toLowerCase(), Buffer.from(value).toString('latin1')];
			try {
				validateHeaderName(entry[0]);
				validateHeaderValue(entry[0], entry[1]);
			} catch {
				throw new FileError(
					`Header ${index + 1} holds a line break or another character that HTTP cannot carry`,
					'Check its name and value, and the data they are made from.',
				);
			}
			return entry;
		}),
	);
}

export function basicAuthorization(userAndPassword: string): string {
	return `Basic ${Buffer.from(userAndPassword).toString('base64')}`;
}

/** Headers arrive as bytes, which servers fill with UTF-8 or Latin-1. */
export function headerText(value: string): string {
	const text = Buffer.from(value, 'latin1').toString();
	return text.includes('\ufffd') ? value : text;
}
