import { FileError } from '../errors';
import type { OpenFile, Source } from '../files/file';
import { Spool } from '../files/spool';
import { Notes, type LeftOut } from '../read/notes';
import type { PackedRows } from '../read/packedRows';
import type { ReadableFile, ReadOptions } from '../read/reading';
import { readRows } from '../read/readRows';
import type { Retrier } from '../retrier';
import type { Download } from './download';
import type { SourceSpec } from './locations';
import { Meter } from './meter';
import type { Session } from './session';
import { sourceOf } from './sources';

export interface ReadJob {
	source: SourceSpec;
	options: ReadOptions;
	followsPages: boolean;
}

export interface FileSummary {
	name: string;
	place: string;
	bytes: number;
}

export type ReadEvent =
	/** Comes again when a retry starts over, and then voids all rows before it. */
	| { kind: 'opened'; name: string }
	| { kind: 'rows'; rows: PackedRows; leftOut: LeftOut[] }
	| ({ kind: 'end'; leftOut: LeftOut[]; report: ReturnType<Notes['report']> } & FileSummary);

async function* eventsOf(
	pages: AsyncIterable<ReadableFile>,
	options: ReadOptions,
	signal: AbortSignal,
	file: () => FileSummary,
): AsyncIterable<ReadEvent> {
	const notes = new Notes();
	const context = { options, notes, signal };
	for await (const rows of readRows(pages, context))
		yield { kind: 'rows', rows, leftOut: notes.takeLeftOut() };
	yield { kind: 'end', leftOut: notes.takeLeftOut(), report: notes.report(), ...file() };
}

/** Without `open`, the first page is the only one. */
async function* pagesFrom(
	first: OpenFile,
	open?: (page: Source) => Promise<OpenFile>,
): AsyncIterable<OpenFile> {
	yield first;
	for (let next = first.nextPage; open && next;) {
		const page = await open(next);
		try {
			yield page;
		} finally {
			await page.close();
		}
		next = page.nextPage;
	}
}

/** Streams a file's rows straight from its source. */
export async function* read(
	job: ReadJob,
	session: Session,
	retrier: Retrier,
): AsyncIterable<ReadEvent> {
	const meter = new Meter(await sourceOf(job.source, session), job.options.maxBytes, session.host);
	const { source } = meter;
	const open = (page: Source): Promise<OpenFile> => retrier.attempt(() => page.open(retrier));

	for (;;) {
		const first = await open(source);
		const file = (): FileSummary => ({
			name: first.name,
			place: source.place,
			bytes: Math.max(first.size ?? 0, meter.bytes),
		});
		try {
			yield { kind: 'opened', name: first.name };
			const pages = pagesFrom(first, job.followsPages ? open : undefined);
			return yield* eventsOf(pages, job.options, retrier.signal, file);
		} catch (error) {
			await first.close();
			await retrier.recoverFrom(
				source.onlyOnce && error instanceof FileError ? error.final() : error,
				0,
			);
		} finally {
			await first.close();
		}
	}
}

async function* savedPages(download: Download, signal: AbortSignal): AsyncIterable<ReadableFile> {
	for (const { path, label } of download.pages) {
		const spool = await Spool.at(path, label);
		try {
			yield spool.open(signal);
		} finally {
			await spool.close();
		}
	}
}

/** Streams the rows of a file that the job `download` has saved. */
export function readDownload(
	{ download, options }: { download: Download; options: ReadOptions },
	_session: Session,
	{ signal }: Retrier,
): AsyncIterable<ReadEvent> {
	const { name, place, bytes } = download;
	return eventsOf(savedPages(download, signal), options, signal, () => ({ name, place, bytes }));
}
