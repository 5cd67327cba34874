import { posix } from 'node:path';
import type { OpenFile, Source } from '../files/file';
import { safeFileName } from '../files/names';
import type { Job } from '../job';
import type { Store, WriteOptions } from '../stores/store';
import { assertSafePath } from './paths';

/** One place to save one file. */
export interface Target {
	/** Safe to show. */
	path: string;
	fileName: string;
	/** Equal for targets that would overwrite each other. May be secret. */
	id?: string;
	/** The file must be whole on disk before this target gets it. */
	needsSpool?(file: OpenFile): boolean;
	stat(job: Job): Promise<{ size?: number } | undefined>;
	/** All or nothing. */
	write(file: OpenFile, job: Job): Promise<void>;
}

export function storeTarget(store: Store, path: string, options: WriteOptions): Target {
	return {
		path,
		fileName: posix.basename(path),
		id: `${store.place} ${path}`,
		stat: (job) => store.stat(path, job),
		write: (file, job) => store.write(path, file, job, options),
	};
}

export function storeSource(store: Store, path: string): Source {
	assertSafePath(path);
	return {
		name: safeFileName(path),
		place: store.place,
		id: path,
		open: (job) => store.open(path, job),
	};
}
