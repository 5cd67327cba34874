import * as fc from 'fast-check';
import { expect } from 'vitest';
import { read, type Given } from './reading';

export const textOf = (...units: string[]) =>
	fc.array(fc.constantFrom(...units), { maxLength: 6 }).map((parts) => parts.join(''));
export const cellText = textOf(
	'a',
	'1',
	' ',
	'"',
	',',
	';',
	'\t',
	'\n',
	'\r\n',
	'é',
	'😀',
	// Their low bytes are those of a comma, a quote and a line feed.
	'\u012c\u2022',
	'\u200a',
	'\u00a0',
	'\ufeff',
	"'",
	'\\',
);

/** The rows and notes, or the refusal. Anything but a FileError fails the test. */
export function outcomeOf(content: string | Buffer, given: Given) {
	return read(content, given).catch((error) =>
		error.advice === undefined ? Promise.reject(error) : error.message,
	);
}

export async function expectSameInAllLanes(content: string, given: Given, chunks: number[]) {
	const careful = await outcomeOf(content, { ...given, fastLane: false });
	expect(await outcomeOf(content, given)).toEqual(careful);
	expect(await outcomeOf(content, { ...given, chunks })).toEqual(careful);
}
