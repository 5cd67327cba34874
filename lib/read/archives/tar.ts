import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { extract, type Header } from 'tar-stream';
import { FileError } from '../../errors';
import { explained, observed, toStream } from '../../files/bytes';
import { fileOf, type Bytes } from '../../files/file';
import { LIMITS, MIB } from '../../limits';
import { formatBytes, quote } from '../../wording';
import { damaged, unreadable } from '../refusals';
import { pathOf, tooManyMembers, type Link, type Member } from './members';

const BLOCK_BYTES = 512;
/** A hard link repeats an earlier member, which a stream cannot go back to. So this much is kept. */
const MOST_KEPT_BYTES = 16 * MIB;

function damagedTar(): FileError {
	return damaged('tar archive');
}

/** tar-stream gives no type for the kinds of member that it does not know. */
function isSparse({ type, pax }: Header): boolean {
	return !type || Object.keys(pax ?? {}).some((key) => key.startsWith('GNU.sparse'));
}

function failing(error: FileError): () => Bytes {
	return () => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(error) }) });
}

/** Makes members of entries, and remembers them for the hard links that may follow. */
class EarlierMembers {
	private readonly byPath = new Map<string, Pick<Member, 'size' | 'open'>>();
	private keptBytes = 0;

	async add(path: string, size: number, bytes: Bytes): Promise<Pick<Member, 'size' | 'open'>> {
		if (this.keptBytes + size > MOST_KEPT_BYTES) {
			const tooFar = new FileError(
				`A hard link to ${quote(path)} is not supported, as that lies beyond the first ${formatBytes(MOST_KEPT_BYTES)} of the archive`,
				"Have it packed with tar --hard-dereference, or leave the link out with 'Archive Members'.",
			);
			this.byPath.set(path, { size, open: failing(tooFar) });
			return { size, open: () => bytes };
		}
		this.keptBytes += size;
		const content = await buffer(bytes);
		const kept = { size, open: () => fileOf(path, content).bytes };
		this.byPath.set(path, kept);
		return kept;
	}

	at(path: string): Pick<Member, 'size' | 'open'> | undefined {
		return this.byPath.get(path);
	}
}

export async function* tarEntries(bytes: Bytes): AsyncIterable<Member | Link> {
	const entries = extract();
	const earlier = new EarlierMembers();
	let [members, arrived, end] = [0, 0, 0];
	pipeline(toStream(observed(bytes, ({ length }) => (arrived += length))), entries, () => {});
	try {
		for await (const entry of entries) {
			if (++members > LIMITS.archiveMembers) throw tooManyMembers();
			entry.on('error', () => {});
			const { header, offset } = entry as typeof entry & { offset: number };
			const { type, size = 0 } = header;
			const facts = { path: pathOf(header.name), modifiedMs: header.mtime?.getTime() };
			end =
				offset +
				BLOCK_BYTES +
				(type === 'directory' ? 0 : Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES);
			const chunks = explained(entry as Bytes, damagedTar)[Symbol.asyncIterator]();
			// Without `return`, a reader that stops early does not end the whole archive.
			const content: Bytes = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
			if (isSparse(header)) {
				yield {
					...facts,
					open: failing(
						unreadable(
							'a sparse or special member of a tar archive',
							'Have it packed without --sparse.',
						),
					),
				};
			} else if (type === 'file' || type === 'contiguous-file') {
				yield { ...facts, ...(await earlier.add(facts.path, size, content)) };
			} else if (type === 'link') {
				yield { ...facts, ...earlier.at(pathOf(header.linkname ?? '')) };
			} else if (type === 'symlink') {
				yield facts;
			}
			while (!(await chunks.next()).done);
		}
		// Only the empty block at its end shows that the archive was not cut between two members.
		if (arrived < end + BLOCK_BYTES) throw damagedTar();
	} catch (error) {
		throw error instanceof FileError ? error : damagedTar();
	} finally {
		entries.destroy();
	}
}
