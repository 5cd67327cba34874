import { crc32 } from 'node:zlib';
import { observed } from '../files/bytes';
import { withOpen, type Bytes, type Source } from '../files/file';
import { labelOf, saveAs, type Label } from '../files/spool';
import type { Retrier } from '../retrier';
import type { SourceSpec } from './locations';
import { Meter } from './meter';
import type { FileSummary } from './read';
import type { Session } from './session';
import { sourceOf } from './sources';

export interface DownloadJob {
	source: SourceSpec;
	maxBytes: number;
	followsPages: boolean;
	/** Each page's number is added to it. */
	path: string;
}

export interface Download extends FileSummary {
	pages: { path: string; label: Label }[];
	/** Tells whether a later download is the same file. */
	fingerprint: string;
}

/** Saves a file to n8n's temporary folder, where a slow reader cannot make its link expire. */
export async function download(
	job: DownloadJob,
	session: Session,
	retrier: Retrier,
): Promise<Download> {
	const meter = new Meter(await sourceOf(job.source, session), job.maxBytes, session.host);
	const pages: Download['pages'] = [];
	const sums: number[] = [];

	function summed(bytes: Bytes, page: number): Bytes {
		sums[page] = 0;
		return observed(bytes, (chunk) => (sums[page] = crc32(chunk, sums[page])));
	}

	const save = (page: Source): Promise<Source | undefined> =>
		withOpen(page.open(retrier), async (file) => {
			const path = `${job.path}-${pages.length}`;
			await saveAs(path, summed(file.bytes, pages.length));
			pages.push({ path, label: labelOf(file) });
			return job.followsPages ? file.nextPage : undefined;
		});

	for (let next: Source | undefined = meter.source; next;) {
		const page: Source = next;
		next = await retrier.attempt(() => save(page));
	}
	const { name, bytes, source } = meter;
	return { name, place: source.place, bytes, pages, fingerprint: `${bytes} ${sums.join()}` };
}
