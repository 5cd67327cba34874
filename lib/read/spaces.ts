/** True for every code that `trim` removes, and for few others. */
export function mayBeSpace(code: number): boolean {
	return (
		code <= 0x20 ||
		(code >= 0xa0 && (code === 0xa0 || code === 0xfeff || (code >= 0x1680 && code <= 0x3000)))
	);
}
