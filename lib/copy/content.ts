import { lookup } from 'mime-types';
import { FileError } from '../errors';
import { extensionOf } from '../files/names';
import { isJson, isWebPage, isXml, webPageError } from '../files/signatures';

/** `strict` also refuses what an API's notice looks like, so that none replaces a real file. */
export type ContentCheck = 'none' | 'webPage' | 'strict';

const ANY_CONTENT = "If that is intended, turn on 'Allow Any Content'.";

export function contentRefusal(
	check: ContentCheck,
	head: Buffer,
	contentType: string | undefined,
	savedAs: string,
): FileError | undefined {
	if (check === 'none') return undefined;
	const extension = extensionOf(savedAs);
	if (isWebPage(head, contentType) && extension !== 'html' && extension !== 'htm') {
		const { message, advice } = webPageError();
		return new FileError(
			message,
			`${advice} To save the page itself, end its name in .html or turn on 'Allow Any Content'.`,
		);
	}
	if (check !== 'strict') return undefined;
	if (head.length === 0) return new FileError('The link returned an empty answer', ANY_CONTENT);
	const kind = (isJson(head) && 'JSON') || (isXml(head) && 'XML');
	if (!kind || (extension !== 'csv' && extension !== 'tsv')) return undefined;
	return new FileError(
		`The link returned ${kind}, not the ${extension.toUpperCase()} that its name says`,
		`It may be a notice from the service. ${ANY_CONTENT}`,
	);
}

/** The source's type without parameters that could carry other text, else the one for the name. */
export function contentTypeOf(announced: string | undefined, name: string): string {
	const [, type, charset] =
		/^\s*([\w.+-]+\/[\w.+-]+)(?:.*?;\s*charset="?([\w-]+))?/i.exec(announced ?? '') ?? [];
	if (!type) return lookup(name) || 'application/octet-stream';
	return charset ? `${type}; charset=${charset}` : type;
}
