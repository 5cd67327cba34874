import type { Timing } from './lab';

/** The words on the command line after the section's name. A row runs if its name has one of them. */
const filters = process.argv.slice(3).map((word) => word.toLowerCase());

export function isWanted(name: string): boolean {
	return filters.length === 0 || filters.some((word) => name.toLowerCase().includes(word));
}

export function printHead(title: string, ...columns: string[]): void {
	console.log(`\n### ${title}\n`);
	printRow(...columns);
	printRow(...columns.map(() => '---'));
}

export function printRow(...cells: string[]): void {
	console.log(`| ${cells.join(' | ')} |`);
}

export function time(timing?: Timing): string {
	if (timing?.ms === undefined) return '';
	return timing.ms < 1000 ? `${Math.round(timing.ms)} ms` : `${(timing.ms / 1000).toFixed(2)} s`;
}

export function memory(timing?: Timing): string {
	return timing?.addedMb === undefined ? '' : `${Math.round(timing.addedMb)} MB`;
}

/** How many times as fast `ours` is. */
export function speedUp(ours: Timing, peer?: Timing): string {
	return peer?.ms === undefined ? '' : `${(peer.ms / ours.ms).toFixed(2)}x`;
}
