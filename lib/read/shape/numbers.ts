import { isInexact } from '../reading';

const MOST_CHARS = 400;
const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
export const CURRENCY_SYMBOL = '[A-Z]{0,3}\\p{Sc}|kr\\.?|Rs\\.?|zł|Kč|Ft|[円元]';
/** A symbol as in $5 or R$5, or a code as in EUR 5. That code needs its space, so that PEN123 is no number. */
const CURRENCY_BEFORE = `(?:(?:${CURRENCY_SYMBOL})\\s*|([A-Z]{3})\\s+)`;
const CURRENCY_AFTER = `(?:\\s*(?:${CURRENCY_SYMBOL}|([A-Z]{3})))`;
/** The signs that may stand around an amount, here 0, and the one that programs write for them. */
const SIGNS = new Map(Object.entries({ 0: '', '+0': '', '-0': '-', '0-': '-', '(0)': '-' }));
const ZERO = 0x30;

let currencyCodes: Set<string> | undefined;

function isCurrencyCode(code: string): boolean {
	return (currencyCodes ??= new Set(Intl.supportedValuesOf('currency'))).has(code);
}

/** Reads 12 or -12.5 several times as fast as `Number`. Up to 15 digits, the division rounds as it does. */
export function shortDecimal(text: string): number | undefined {
	const start = text[0] === '-' ? 1 : 0;
	if (text.length === start || text.length > 15) return undefined;
	let digits = 0;
	let scale = 0;
	for (let at = start; at < text.length; at++) {
		const digit = text.charCodeAt(at) - ZERO;
		if (digit >= 0 && digit <= 9) {
			digits = digits * 10 + digit;
			scale *= 10;
		} else if (at > start && scale === 0 && text[at] === '.') scale = 1;
		else return undefined;
	}
	return (start === 0 ? digits : -digits) / (scale || 1);
}

/** A number in the notation of programs. An integer that a number would round is a bigint. */
export function plainNumber(cell: unknown): number | bigint | undefined {
	if (typeof cell === 'number') return cell;
	if (typeof cell !== 'string' || cell.length > MOST_CHARS) return undefined;
	const short = shortDecimal(cell);
	if (short !== undefined) return short;
	const text = cell.trim();
	if (!PLAIN.test(text)) return undefined;
	if (text.length > 15 && isInexact(text.replace('+', ''))) return BigInt(text);
	const number = Number(text);
	return Number.isFinite(number) ? number : undefined;
}

/** Reads numbers as exports write them: grouped, with a currency, and negative as (3.00) or 3.00-. */
export function numberReader(mark: '.' | ','): (cell: unknown) => number | bigint | undefined {
	const separator = `[${mark === '.' ? ',' : '.'}'’\\s]`;
	// The last group has three digits, so that "1,5" is never read as fifteen. India groups the others in twos.
	const grouped = `[1-9]\\d{0,2}(?:${separator}\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}`;
	const digits = `(?=[${mark}]?\\d)(?:(${grouped})|(\\d*))(?:[${mark}](\\d*))?([eE][-+]?\\d+)?`;
	// Named groups would double the time.
	const pattern = new RegExp(
		`^([-+(]?)${CURRENCY_BEFORE}?([-+(]?)${digits}([-)]?)${CURRENCY_AFTER}?([-)]?)$`,
		'u',
	);
	const separators = new RegExp(separator, 'g');
	return (cell) => {
		if (typeof cell !== 'string') return plainNumber(cell);
		const plain = mark === '.' ? shortDecimal(cell) : undefined;
		if (plain !== undefined || cell.length > MOST_CHARS) return plain;
		const parts = pattern.exec(cell.trim().replace(/[−–]/, '-'));
		if (!parts) return undefined;
		const [, a, codeBefore, b, groups, ungrouped, fraction, exponent = '', c, codeAfter, d] = parts;
		// In 5,- the dash stands for no cents, and is no minus.
		if (c === '-' && fraction === '' && exponent === '') return undefined;
		const [sign, code] = [SIGNS.get(`${a}${b}0${c}${d}`), codeBefore ?? codeAfter];
		if (sign === undefined || (code && !isCurrencyCode(code))) return undefined;
		const whole = ungrouped ?? groups.replace(separators, '');
		return plainNumber(sign + whole + (fraction === undefined ? '' : `.${fraction}`) + exponent);
	};
}
