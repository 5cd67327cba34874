import { pipeline } from 'node:stream';
import { extract } from 'tar-stream';
import { FileError } from '../../errors';
import { explained, toStream } from '../../files/bytes';
import type { Bytes } from '../../files/file';
import { damaged } from '../refusals';
import { assertMemberCount, type Member } from './members';

export async function* tarMembers(bytes: Bytes): AsyncIterable<Member> {
	const entries = extract();
	pipeline(toStream(bytes), entries, () => {});
	let members = 0;
	try {
		for await (const entry of entries) {
			assertMemberCount(++members);
			entry.on('error', () => {});
			if (entry.header.type === 'file') {
				yield {
					path: entry.header.name,
					open: () => explained(entry as Bytes, () => damaged('tar archive')),
				};
			}
			entry.resume();
		}
	} catch (error) {
		throw error instanceof FileError ? error : damaged('tar archive');
	} finally {
		entries.destroy();
	}
}
