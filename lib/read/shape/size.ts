import type { RowsSize } from '../packedRows';
import type { Row } from '../reading';

/** A pack ends with the row that takes it past either of these. */
export const PACK = { chars: 512 * 1024, values: 32 * 1024 };
const CHARS_OF_A_NUMBER = 8;

export function hasRoom(size: RowsSize): boolean {
	return size.chars < PACK.chars && size.values < PACK.values;
}

export function addValue(size: RowsSize, value: unknown): void {
	size.values++;
	if (typeof value === 'string') {
		size.chars += value.length;
	} else if (typeof value !== 'object' || value === null) {
		size.chars += CHARS_OF_A_NUMBER;
	} else if (Array.isArray(value)) {
		for (const entry of value) addValue(size, entry);
	} else {
		for (const key in value) {
			size.chars += key.length;
			addValue(size, (value as Row)[key]);
		}
	}
}
