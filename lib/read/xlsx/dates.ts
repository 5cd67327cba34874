export type DateStyle = 'date' | 'dateTime' | 'time' | 'duration';

const DAY_MS = 86_400_000;
/** Excel's day number of 1970-01-01. */
const UNIX_EPOCH_DAY = 25_569;
const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_DAY = 2_958_465;

function builtInStyle(id: number): DateStyle | undefined {
	if (id === 22) return 'dateTime';
	if (id === 46) return 'duration';
	if ((id >= 18 && id <= 21) || [32, 33, 45, 47].includes(id)) return 'time';
	const isDate = (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
	return isDate ? 'date' : undefined;
}

/** Excel stores dates as numbers. Only the cell's format tells them apart. */
export function dateStyleOf(id: number, format?: string): DateStyle | undefined {
	if (format === undefined) return builtInStyle(id);
	const codes = format
		.slice(0, 255)
		.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '');
	if (/\[[hms]/i.test(codes)) return 'duration';
	if (/[hs]/i.test(codes)) return /[yd]/i.test(codes) ? 'dateTime' : 'time';
	return /[ymd]/i.test(codes) ? 'date' : undefined;
}

/** An ISO text without a zone, since Excel keeps none. A number that is no date stays a number. */
export function isoText(days: number, style: DateStyle, from1904: boolean): string | number {
	if (!(days >= 0 && days <= LAST_DAY)) return days;
	// Excel counts a 29 February 1900 that never was.
	const day = from1904 ? days + DAYS_FROM_1900_TO_1904 : days + (days < 60 ? 1 : 0);
	const iso = new Date(Math.round((day - UNIX_EPOCH_DAY) * DAY_MS)).toISOString();
	const [date, time] = iso.replace(/(\.000)?Z$/, '').split('T');
	if (style === 'duration') {
		const hours = Math.floor(Math.round(days * DAY_MS) / 3_600_000);
		return String(hours).padStart(2, '0') + time.slice(2);
	}
	if (style === 'time' && days < 1) return time;
	return style === 'date' && time === '00:00:00' ? date : `${date}T${time}`;
}
