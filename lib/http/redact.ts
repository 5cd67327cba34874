const ADDRESS = /(?<=[a-z\d]:\/\/)([^\s/?#"<>]*)([^\s?#"<>]*)(\?[^\s#"<>]*)?(#[^\s"<>]*)?/gi;
const LOOSE_QUERY = /\?[^\s?="<>]{1,200}=[^\s"<>]*/g;

/** Redacts every link in a text, relative ones with a query included. */
export function redactText(text: string): string {
	return text
		.replace(
			ADDRESS,
			(_, authority: string, path: string, query?: string) =>
				authority.slice(authority.lastIndexOf('@') + 1) + path + (query ? '?redacted' : ''),
		)
		.replace(LOOSE_QUERY, '?redacted');
}

/** A copy of JSON data with every link in it redacted. */
export function redactData(value: unknown): unknown {
	if (typeof value === 'string') {
		// A field that is one link may hold spaces, which in running text would end it.
		return redactText(value.replace(/^(\s*(?:https?:\/)?\/[^?\n]*\?)[^\n]+/i, '$1redacted'));
	}
	if (Array.isArray(value)) return value.map(redactData);
	if (typeof value !== 'object' || value === null) return value;
	if ('toJSON' in value && typeof value.toJSON === 'function') return redactData(value.toJSON());
	return Object.fromEntries(
		Object.entries(value).map(([key, field]) => [redactText(key), redactData(field)]),
	);
}
