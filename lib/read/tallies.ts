import { count } from '../wording';

interface Tally {
	/** A noun and what happened to it, as in `short row|filled in`. */
	event: string;
	amount: number;
	/** Where it happened first. */
	place?: string;
}

/** Counts what happens to many lines of a file, for the run line. */
export class Tallies {
	private readonly counted = new Map<string, Tally>();
	/** A reader runs ahead of the row limit, so these may never count. */
	private ahead: (Tally & { line: number })[] = [];

	add(event: string, place?: string, amount = 1): void {
		const tally = this.counted.get(event);
		if (tally) tally.amount += amount;
		else this.counted.set(event, { event, amount, place: place?.toLowerCase() });
	}

	/** It counts once the read has reached this line. */
	addAt(line: number, event: string, place?: string): void {
		const last = this.ahead.at(-1);
		if (last?.line === line && last.event === event) last.amount++;
		else this.ahead.push({ line, event, place, amount: 1 });
	}

	reach(lastLine: number): void {
		for (const { line, event, place, amount } of this.ahead)
			if (line <= lastLine) this.add(event, place, amount);
		this.ahead = this.ahead.filter(({ line }) => line > lastLine);
	}

	get remarks(): string[] {
		return [...this.counted].sort().map(([event, { amount, place }]) => {
			const [noun, outcome] = event.split('|');
			const where = place ? ` (${amount > 1 ? 'first at ' : ''}${place})` : '';
			return `${count(amount, noun)} ${outcome}${where}`;
		});
	}
}
