const MOST_ARGUMENTS = 10_000;

/** The same as `flat`, which takes many times as long for long lists. */
export function joined<T>(lists: T[][]): T[] {
	let all: T[] = [];
	for (let at = 0; at < lists.length; at += MOST_ARGUMENTS)
		all = all.concat(...lists.slice(at, at + MOST_ARGUMENTS));
	return all;
}
