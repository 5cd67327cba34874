import { FileError } from '../../errors';
import { lookAhead } from '../../files/bytes';
import { count } from '../../wording';
import type { SampledFile } from '../formats';
import { placeName } from '../notes';
import type { ReadContext, Rows } from '../reading';
import { readRecords } from '../table/table';
import { consumed, countLineEnds, decode, withoutLines, type Text } from '../text';
import { detectDialect } from './dialect';
import { afterLineEnd, endOfLines } from './lines';
import { assertNoNotice } from './notice';
import { RecordSplitter } from './records';
import type { Sample } from './trial';

/** Excel's way to state the delimiter. */
const SEPARATOR_LINE = /^"?sep=([^\r\n])"?[,;\t|]*(?=[\r\n])/i;
const SAMPLE_LINES = 1000;
const MOST_COMMENTS = 20_000;
const SAMPLE_CHARS = 128 * 1024;

/** The start of the text, cut at the same place however the text arrived. */
async function sampled(whole: Text): Promise<{ sample: Sample; text: Text }> {
	let [chars, lines] = [0, 0];
	const isEnough = (): boolean => chars >= SAMPLE_CHARS || lines >= SAMPLE_LINES;
	const { first, all } = await lookAhead(whole, (piece) => {
		chars += piece.length;
		lines += countLineEnds(piece);
		return isEnough();
	});
	const start = first.join('').slice(0, SAMPLE_CHARS);
	const text = start.slice(0, afterLineEnd(start, endOfLines(start, 0, SAMPLE_LINES)));
	return { sample: { text, isAll: !isEnough() }, text: all };
}

/** The first half of the sample, if it is all comments and would crowd the table out of the sample. */
function leadingComments({ text, isAll }: Sample): string[] {
	if (isAll || !text.startsWith('#')) return [];
	const lines = text.split(/\r\n?|\n/);
	const half = lines.slice(0, lines.length >> 1);
	return lines.slice(0, half.length + 1).every((line) => /^#([# ]|$)/.test(line)) ? half : [];
}

export async function* readDelimited(file: SampledFile, context: ReadContext): AsyncIterable<Rows> {
	const { options, notes } = context;
	const whole = decode(file.bytes, file.encoding);
	let skipped = options.skipLines ?? 0;
	let start = await sampled(whole);
	assertNoNotice(start.sample, options);
	if (skipped > 0) {
		notes.remark(`skipped the first ${count(skipped, 'line')}`);
		start = await sampled(withoutLines(start.text, skipped));
	}
	const [separatorLine, stated] = SEPARATOR_LINE.exec(start.sample.text) ?? [];
	if (separatorLine) {
		notes.remark(`skipped the line "sep=${stated}"`);
		notes.leaveOut({
			kind: 'title',
			line: ++skipped,
			reason: 'It states the delimiter',
			text: separatorLine,
		});
		start = await sampled(withoutLines(start.text, 1));
	}
	const findsTitles =
		options.detectLayout && options.skipLines === undefined && options.headerRows !== 0;
	for (let comments; findsTitles && (comments = leadingComments(start.sample)).length > 0;) {
		if (skipped >= MOST_COMMENTS) {
			throw new FileError(
				`The file starts with more than ${count(MOST_COMMENTS, 'comment')}`,
				"Set 'Skip Lines Above Header' to their number.",
			);
		}
		for (const text of comments) {
			const place = placeName('Line', ++skipped);
			notes.tallies.add('comment|skipped', place);
			notes.leaveOut({ kind: 'comment', line: skipped, reason: `${place} is a comment`, text });
		}
		start = await sampled(withoutLines(start.text, comments.length));
	}
	const delimiter = options.delimiter ?? (options.fileType === 'tsv' ? '\t' : stated);
	const expected = file.textType === 'tsv' ? '\t' : undefined;
	const dialect = detectDialect(start.sample, { ...options, delimiter }, expected);
	const splitter = new RecordSplitter(dialect, skipped + 1, context);
	yield* readRecords(consumed(start.text, splitter), context, 'Line');
}
