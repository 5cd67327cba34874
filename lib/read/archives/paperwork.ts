// Tells an archive's data from the papers that come with it.
import { extensionOf } from '../../files/names';
import { FORMATS, type SampledFile } from '../formats';
import { noData } from '../refusals';
import { withoutCompression } from './compression';

/** A member with the ending of a format is never passed over, whatever it holds. */
export function promisesData(path: string): boolean {
	const extension = extensionOf(withoutCompression(path));
	return (
		/^(zip|tar)$/.test(extension) ||
		FORMATS.some(({ extensions }) => extensions.includes(extension))
	);
}

/** In a sentence, a space follows a comma. */
const DELIMITER = /[\t|]|[,;](?! |$)/g;
/** Words, a sentence's end, a caption, a list item, a heading or its underline, a checksum, or a setting. */
const PROSE =
	/\p{L} \p{L}+ \p{L}|\p{Lo}{8}|[.!:。]$|\p{L}(: |：)|^[-*] |^#|^[=-]{3,}$|^[\da-f]{32,} |^\[.*\]$|^\w+=/u;
/** An example in Markdown, below some text. */
const FENCED = /\n```[^]*?(\n```|$)/g;

/** Whether text is something to read, such as a read-me or a licence, and neither a table nor a list. */
function isProse(sample: string): boolean {
	const text = sample.startsWith('```') ? sample : sample.replace(FENCED, '');
	const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== '');
	// A table in Markdown is part of its text.
	const widths = lines.map((line) =>
		/^\|.*\|$/.test(line) ? 0 : (line.match(DELIMITER)?.length ?? 0),
	);
	if (lines.length === 1) return widths[0] === 0;
	if (widths.some((width, at) => width > 0 && width === widths[at + 1])) return false;
	return 2 * lines.filter((line) => PROSE.test(line.trim())).length >= lines.length;
}

/** The root of a picture, a schema or a style sheet. */
const XML_WITHOUT_DATA = /<(svg|xsd?:schema|xsl:stylesheet)\s/;

export function assertNoPaperwork(file: SampledFile): void {
	const { sample = '' } = file;
	const type = file.textType;
	if (type === 'csv' && isProse(sample)) throw noData('text without a table');
	if (type === 'xml' && XML_WITHOUT_DATA.exec(sample)?.index === sample.search(/<\w/)) {
		throw noData('a picture, schema or style sheet in XML');
	}
}
