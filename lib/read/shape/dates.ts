import { DateTime } from 'luxon';
import { FileError } from '../../errors';
import { quote } from '../../wording';

const OPTIONS = { zone: 'utc', setZone: true, locale: 'en-US' };
const MOST_CHARS = 100;
const MOST_REMEMBERED = 10_000;
/** The usual ISO dates, which need no library. Days past the 28th are checked apart. */
const USUAL_ISO =
	/^(\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d)(?:(:[0-5]\d)(?:\.(\d{1,3})\d{0,6})?)?(Z|[-+](?:0\d|1[0-4]):[0-5]\d)?)?$/;
const ZONE = /(?:Z|[-+]\d\d(?::?\d\d)?)$/i;
/** Luxon's letters for the parts of an ISO date, in its order. */
const PARTS = [...'yMdHms'];
const NUMBER_TOKEN = /yyyy|([MdHms])\1?/g;

type DateReader = (text: string) => string | undefined;

function written(date: DateTime, hasTime: boolean, hasZone: boolean): string | undefined {
	const text = hasTime
		? date.toISO({ suppressMilliseconds: true, includeOffset: hasZone })
		: date.toISODate();
	return text ?? undefined;
}

function hasRealDay(date: string): boolean {
	const day = Number(date[8]) * 10 + Number(date[9]);
	return day <= 28 || new Date(date.slice(0, 10)).getUTCDate() === day;
}

function isUsualIso(text: string): boolean {
	return USUAL_ISO.test(text) && hasRealDay(text);
}

function usualIsoDate(text: string): string | undefined {
	const parts = USUAL_ISO.exec(text);
	if (!parts || !hasRealDay(text)) return undefined;
	const [, date, time, seconds = ':00', fraction = '', zone = ''] = parts;
	if (time === undefined) return date;
	const millis = Number(fraction) > 0 ? `.${fraction.padEnd(3, '0')}` : '';
	return `${date}T${time}${seconds}${millis}${zone.endsWith('00:00') ? 'Z' : zone}`;
}

/** An ISO date with or without a time, in the one form that rows use. */
export function isoDate(text: string): string | undefined {
	if (text.length > MOST_CHARS) return undefined;
	const usual = usualIsoDate(text);
	if (usual !== undefined || !/^\d{4}-\d\d-\d\d/.test(text)) return usual;
	const date = DateTime.fromISO(text.replace(' ', 'T'), OPTIONS);
	return written(date, text.length > 10, ZONE.test(text.slice(10)));
}

/** A file's dates repeat, so the answers of a slow function are worth keeping. */
function remembering<T>(read: (text: string) => T): (text: string) => T {
	const known = new Map<string, T>();
	return (text) => {
		const remembered = known.get(text);
		if (remembered !== undefined) return remembered;
		if (known.size === MOST_REMEMBERED) known.clear();
		// A cell is a slice of a large piece of text, and as a key it would keep that piece in memory.
		const copy = Buffer.from(text).toString();
		const answer = read(copy);
		known.set(copy, answer);
		return answer;
	};
}

function parseInstant(text: string): number | undefined {
	// Rewriting a date takes longer than reading it.
	const date = isUsualIso(text) ? text : isoDate(text.trim());
	if (date === undefined) return undefined;
	const isFixed = date.length === 10 || date.endsWith('Z') || /[-+]/.test(date[date.length - 6]);
	return Date.parse((date[10] === ' ' ? date.replace(' ', 'T') : date) + (isFixed ? '' : 'Z'));
}

const parseDay = remembering(parseInstant);

/** The milliseconds of an ISO date. Without a time it is midnight, and without a zone it is in UTC. */
export function instantOf(cell: unknown): number | undefined {
	if (typeof cell !== 'string') return undefined;
	return cell.length === 10 ? parseDay(cell) : parseInstant(cell);
}

/** Reads dates without a zone in that of `value`, so that today's date is not before today's midnight. */
export function instantsBeside(value: unknown): (cell: unknown) => number | undefined {
	const zone = /T.*([-+]\d\d:\d\d)$/.exec(isoDate(String(value)) ?? '')?.[1];
	if (zone === undefined) return instantOf;
	const shift = Date.parse(`1970-01-01T00:00${zone}`);
	return (cell) => {
		const instant = instantOf(cell);
		if (instant === undefined) return undefined;
		return ZONE.test(String(cell).trim().slice(10)) ? instant : instant + shift;
	};
}

/** Rearranges a date whose format has only numbers and punctuation, such as M/d/yyyy HH:mm. */
function rearranger(format: string): DateReader | undefined {
	const letters = [...format.matchAll(NUMBER_TOKEN)].map(([token]) => token[0]);
	const groups = PARTS.slice(0, Math.max(3, letters.length)).map(
		(part) => letters.indexOf(part) + 1,
	);
	const isPlain = /^[-./:, ]*$/.test(format.replace(NUMBER_TOKEN, ''));
	if (!isPlain || groups.includes(0) || groups.length < letters.length) return undefined;
	const source = format
		.replaceAll('.', '[.]')
		.replace(NUMBER_TOKEN, ({ length }) => `(\\d{${length === 1 ? '1,2' : length}})`);
	const pattern = new RegExp(`^${source}$`);
	return (text) => {
		const found = pattern.exec(text);
		if (!found) return undefined;
		const part = (i: number): string => (found[groups[i]] ?? '').padStart(2, '0');
		const time = groups.length > 3 ? `T${part(3)}:${part(4)}:${part(5)}` : '';
		const date = `${part(0)}-${part(1)}-${part(2)}${time}`;
		return isUsualIso(date) ? date : undefined;
	};
}

function luxonReader(format: string): DateReader {
	const parser = DateTime.buildFormatParser(format, OPTIONS);
	const tokens = format.replace(/'[^']*'/g, '');
	const [hasTime, hasZone] = [/[HhTt]/.test(tokens), /[Zz]/.test(tokens)];
	return (text) => {
		try {
			return written(DateTime.fromFormatParser(text, parser, OPTIONS), hasTime, hasZone);
		} catch {
			throw new FileError(
				`The tokens of the date format ${quote(format)} do not go together`,
				"Correct it in 'Column Types'. With AM and PM, write the hour as h or hh.",
			);
		}
	};
}

/** Reads dates in a Luxon format, and writes them in ISO form. */
export function dateReader(format: string): DateReader {
	if (format === '') return isoDate;
	const [rearrange, parse] = [rearranger(format), luxonReader(format)];
	// Excel and Parquet dates arrive in ISO form, whatever format the column's text has.
	const slowly = remembering((text) => parse(text) ?? isoDate(text));
	return (text) => (text.length > MOST_CHARS ? undefined : (rearrange?.(text) ?? slowly(text)));
}
