import type { Stats } from 'ssh2';
import { FileError } from '../../errors';
import { checkedAtEnd, explained, lookAhead } from '../../files/bytes';
import type { OpenFile } from '../../files/file';
import { safeFileName } from '../../files/names';
import type { Entry } from '../folders/folders';
import { isFolderError } from '../folders/refusals';
import { receiveAll } from './pipelining';
import type { SftpSession } from './session';
import { entryOf, explain, unlessRefused } from './statuses';

/** Servers that make a file as it is read state a size of 0, or some other small one. */
const DOUBTED_BYTES = 128 * 1024;

export async function download(
	session: SftpSession,
	place: string,
	path: string,
	signal: AbortSignal,
): Promise<OpenFile> {
	const handle = await session.open(path, 'r');
	const close = async (): Promise<void> => void handle.close().catch(() => {});
	const facts = async (): Promise<Entry> => {
		const stats =
			(await session
				.call<Stats>((sftp, done) => sftp.fstat(handle.id, done))
				.catch(unlessRefused)) ??
			(await session.call<Stats>((sftp, done) => sftp.stat(path, done)).catch(unlessRefused));
		return entryOf(stats ?? {}, 'file');
	};
	try {
		const { kind, size, modifiedMs } = await facts();
		if (kind === 'folder') throw isFolderError(path);
		const stated = size ?? 0;
		const unchanged = checkedAtEnd(receiveAll(session, handle.id, stated, signal), async () => {
			const after = await facts();
			// Without a size, there is no telling a change from a file that is made as it is read.
			if (!size || after.size === undefined) return;
			if (after.size === size && after.modifiedMs === modifiedMs) return;
			throw new FileError(
				`${path} changed while it was read`,
				'Run again once it is complete.',
				{},
			);
		});
		const bytes = explained(unchanged, (error) => explain(error, place, path));
		const file = { name: safeFileName(path), size, modifiedMs, bytes, close };
		if (stated > DOUBTED_BYTES) return file;
		let seen = 0;
		const { all } = await lookAhead(bytes, (chunk) => (seen += chunk.length) > stated);
		return { ...file, size: seen > stated ? undefined : stated, bytes: all };
	} catch (error) {
		await close();
		throw error;
	}
}
