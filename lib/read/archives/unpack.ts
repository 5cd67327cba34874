import { FileError } from '../../errors';
import { assertSizeWithin, peek } from '../../files/bytes';
import type { OpenFile } from '../../files/file';
import { extensionOf } from '../../files/names';
import { HEAD_BYTES, isTar, isZip } from '../../files/signatures';
import type { Spool } from '../../files/spool';
import { onDisk } from '../onDisk';
import type { ReadableFile } from '../reading';
import { sealedKindOf } from '../refusals';
import { decompressed, isCompressed, withoutCompression } from './compression';
import { matcherOf, meterOf, noMember, pathOf, type Link, type Member } from './members';

export interface UnpackOptions {
	/** Archive Members. Empty for all. */
	pattern: string;
	password?: string;
	/** For all members together. */
	maxBytes: number;
	signal: AbortSignal;
}

/** Every Office and OpenDocument file is a ZIP archive with one of these. */
const DOCUMENT_PART = /^(\[Content_Types\]\.xml|META-INF\/manifest\.xml)$/;

function noArchive(what?: string): FileError {
	return new FileError(
		what ? `The file is ${what}, which cannot be unpacked` : 'The file is not an archive',
		'ZIP, tar, gzip and Zstandard can be unpacked. Copy any other file as it is.',
	);
}

async function* zipEntries(
	spool: Spool,
	name: string,
	password?: string,
): AsyncIterable<Member | Link> {
	const entries = await (await import('./zip.js')).openZip(spool, password);
	const isDocument =
		extensionOf(name) !== 'zip' && entries.some(({ path }) => DOCUMENT_PART.test(path));
	if (isDocument) throw noArchive('a workbook or document');
	yield* entries;
}

async function* entriesOf(
	unseen: ReadableFile,
	options: UnpackOptions,
): AsyncIterable<Member | Link> {
	const { maxBytes, signal, password } = options;
	const { head, bytes } = await peek(unseen.bytes, HEAD_BYTES);
	const file = { ...unseen, bytes };
	if (isZip(head)) return yield* onDisk(file, (spool) => zipEntries(spool, file.name, password));
	const { tarEntries } = await import('./tar.js');
	if (isTar(head)) return yield* tarEntries(bytes);
	if (!isCompressed(head)) throw noArchive(sealedKindOf(head));

	const path = withoutCompression(file.name);
	const content = await peek(meterOf(maxBytes, signal)(decompressed(head, bytes)), HEAD_BYTES);
	if (!isTar(content.head))
		return yield { path, modifiedMs: file.modifiedMs, open: () => content.bytes };
	// The one checksum comes after the last member, so no member is given before all is on disk.
	const tar = { name: path, bytes: content.bytes, close: file.close };
	yield* onDisk(tar, (spool) => tarEntries(spool.open(signal).bytes));
}

/**
 * The regular files of an archive, or the one content of a compressed file. What lies inside them
 * stays packed. Finish with one before taking the next, and check its path before writing to it.
 */
export async function* unpack(file: OpenFile, options: UnpackOptions): AsyncIterable<Member> {
	const { pattern, maxBytes, signal } = options;
	const matches = await matcherOf(pattern);
	const metered = meterOf(maxBytes, signal);
	const others: string[] = [];
	let [members, statedBytes] = [0, 0];
	for await (const entry of entriesOf(file, options)) {
		signal.throwIfAborted();
		if (!entry.open) continue;
		const path = pathOf(entry.path);
		if (!matches(path)) {
			others.push(path);
			continue;
		}
		members++;
		assertSizeWithin((statedBytes += entry.size ?? 0), maxBytes, 'Unpacked, the file');
		yield { ...entry, path, open: () => metered(entry.open()) };
	}
	if (members === 0) throw noMember(pattern, others);
}
