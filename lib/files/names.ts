import { posix } from 'node:path';

const LONGEST_NAME_BYTES = 200;

/** Turns a name from a server or an archive into a bare file name. Empty if none is left. */
export function safeFileName(untrusted: string): string {
	// Some servers echo the link's query in the name.
	const withoutQuery = untrusted.replace(/\?[^?=]*=[^]*/, '');
	const name = (withoutQuery.split(/[/\\]/).pop() ?? '')
		.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '_')
		.trim();
	if (/^\.*$/.test(name)) return '';
	if (Buffer.byteLength(name) <= LONGEST_NAME_BYTES) return name;
	const extension = posix.extname(name).slice(0, 10);
	const { read } = new TextEncoder().encodeInto(name, new Uint8Array(LONGEST_NAME_BYTES - 30));
	return name.slice(0, read) + extension;
}

/** In lower case and without its dot. */
export function extensionOf(name: string): string {
	return posix.extname(name).slice(1).toLowerCase();
}
