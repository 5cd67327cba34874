import type { Retrier } from '../retrier';
import { concatenated } from './bytes';

/** Ends normally only if the whole file arrived. A chunk is never reused by its producer. */
export type Bytes = AsyncIterable<Uint8Array>;

/** What a server tells about a file. It leaves out what it does not know. */
export interface FileFacts {
	size?: number;
	/** By the server's clock. */
	modifiedMs?: number;
	/** Changes whenever the content does, as an ETag. */
	version?: string;
}

export interface OpenFile extends FileFacts {
	/** A bare name that is safe to show and to save under. */
	name: string;
	/** The name is only the end of a link's path, which says little about what came back. */
	isNameFromLink?: boolean;
	contentType?: string;
	/** The length on the wire, if compression for transport was removed. */
	sentSize?: number;
	/** The server answered that there is no content, which is not the same as an empty file. */
	hasNoContent?: boolean;
	/** Set if the server says that the file goes on in another answer. */
	nextPage?: Source;
	bytes: Bytes;
	/** Fetches a part of this same version. Set only where that works, and `size` is known. */
	range?(start: number, end: number): Promise<Buffer>;
	/** The caller of `open` must call this, whether or not it read the bytes. It never rejects. */
	close(): Promise<void>;
}

/** A file that is not open yet, so that a skipped copy costs no download. */
export interface Source {
	/** The file's name as far as it is known before opening. */
	name: string;
	/** Where the file is, in words that are safe to show. */
	place: string;
	/** A link may answer with a sign-in or notice page in place of the file. */
	isLink?: boolean;
	/** Opening it twice could repeat an action on the server. */
	onlyOnce?: boolean;
	open(retrier: Retrier): Promise<OpenFile>;
	/** Only a file in a store can be asked about without opening it. Throws if it is missing. */
	stat?(retrier: Retrier): Promise<FileFacts>;
	identify?(retrier: Retrier): Promise<string>;
}

export async function withOpen<T>(
	opening: Promise<OpenFile>,
	use: (file: OpenFile) => Promise<T>,
): Promise<T> {
	const file = await opening;
	try {
		return await use(file);
	} finally {
		await file.close();
	}
}

export function fileOf(name: string, content: Uint8Array, contentType?: string): OpenFile {
	const bytes = concatenated([content]);
	return { name, contentType, size: content.length, bytes, close: async () => {} };
}
