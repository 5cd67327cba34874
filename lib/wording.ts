export function formatNumber(value: number): string {
	return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(amount: number, noun: string): string {
	return `${formatNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
	if (bytes < 1024) return count(Math.round(bytes), 'byte');
	const power = Math.min(4, Math.floor(Math.log2(bytes) / 10));
	return `${Number((bytes / 1024 ** power).toFixed(1))} ${' KMGT'[power]}B`;
}

/** Text from a file, cut short enough for a message. */
export function quote(text: string): string {
	const line = text.slice(0, 200).replace(/\s+/g, ' ');
	return `"${line.length > 60 ? `${line.slice(0, 60)}…` : line}"`;
}

export function listOf(names: readonly string[], most = 20): string {
	const shown = names.slice(0, most).map(quote).join(', ');
	return names.length > most ? `${shown} and ${formatNumber(names.length - most)} more` : shown;
}
