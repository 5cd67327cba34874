import * as fc from 'fast-check';

export const isLong = process.env.FILE_LINKS_LONG === 'true';
export const seed = Number(process.env.FILE_LINKS_SEED ?? 20270102);

/** Settings for a property: quick by default, and fifty times the runs under `npm run test:long`. */
export function runs(quick: number) {
	return { seed, numRuns: isLong ? 50 * quick : quick };
}

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });
