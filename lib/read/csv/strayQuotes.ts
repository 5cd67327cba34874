import { cellPatterns, type Dialect } from './scanner';

export interface StrayLine {
	cells: string[];
	/** A cell starts with a quote, and has no other. */
	isUnclosed: boolean;
}

/**
 * Splits one line whose quotes break the rules, which csv-parse would refuse or run together with
 * the lines below. Tab-separated cells keep such quotes as they are.
 */
export function strayLineReader(dialect: Dialect): (line: string) => StrayLine {
	const { delimiter, quote, trim } = dialect;
	const { d, q, opening, padding } = cellPatterns(dialect);
	const closing = `${q}${padding}(?=${d}|$)`;
	const enclosed = (content: string): RegExp => new RegExp(`${opening}(${content})${closing}`, 'y');
	const run = (except: string, escape: string): string =>
		`[^${except}]*(?:${escape}[^${except}]*){0,2000}`;

	const forms: [RegExp, (content: string) => string][] = [
		[
			enclosed(run(delimiter === '\t' ? q + d : q, q + q)),
			(content) => content.replaceAll(quote + quote, quote),
		],
	];
	if (delimiter !== '\t') {
		forms.push(
			[
				enclosed(run(`${q}\\\\`, '\\\\[^]')),
				(content) => content.replace(new RegExp(`\\\\([${q}\\\\])`, 'g'), '$1'),
			],
			// Inner quotes that nobody escaped. `"Big" and "small"` is two quoted words instead.
			[
				enclosed(
					`(?![^${q}${d}]*\\w${q}[^${q}]* ${q}\\w)${run(q, `${q}(?!${padding}(?:${d}|$))(?<!${d}${q})`)}`,
				),
				(content) => content,
			],
		);
	}

	return (line) => {
		const cells: string[] = [];
		let isUnclosed = false;
		for (let at = 0; at <= line.length; at++) {
			const form = forms.find(([pattern]) => ((pattern.lastIndex = at), pattern.test(line)));
			if (form) {
				const [pattern, unescape] = form;
				pattern.lastIndex = at;
				cells.push(unescape((pattern.exec(line) as RegExpExecArray)[1]));
				at = pattern.lastIndex;
				continue;
			}
			const next = line.indexOf(delimiter, at);
			const cell = line.slice(at, (at = next < 0 ? line.length : next));
			cells.push(trim ? cell.trim() : cell);
			isUnclosed ||= cell.trim().lastIndexOf(quote) === 0;
		}
		return { cells, isUnclosed };
	};
}
