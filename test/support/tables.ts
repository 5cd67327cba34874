import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { site } from './sites';

/** Serves /columns/rows/f.csv, made as it is sent. Every other cell is a number of its own, after `text`. */
export function tables(text = '') {
	function* table(columns: number, rows: number) {
		const line = (cell: (column: number) => unknown) =>
			`${Array.from({ length: columns }, (_, column) => cell(column))}\n`;
		yield line((column) => `column${column}`);
		for (let start = 0; start < rows; start += 200) {
			yield Array.from({ length: Math.min(200, rows - start) }, (_, i) =>
				line((column) => (column % 2 ? 'amber' : `${text}${(start + i) * columns + column}`)),
			).join('');
		}
	}
	return site((request, response) =>
		pipeline(
			Readable.from(
				table(...(request.url!.split('/').slice(1, 3).map(Number) as [number, number])),
			),
			response,
		),
	);
}
