import { PassThrough, type Readable } from 'node:stream';
import { FTPError, type Client } from 'basic-ftp';
import { ProgressTracker } from 'basic-ftp/dist/ProgressTracker';
import { uploadFrom } from 'basic-ftp/dist/transfer';
import { bestEffort } from '../../abort';
import { FileError, connectionLost } from '../../errors';
import { lookAhead, observed, toStream } from '../../files/bytes';
import type { Bytes, FileFacts, OpenFile } from '../../files/file';
import { safeFileName } from '../../files/names';
import { Spool } from '../../files/spool';
import { MIB } from '../../limits';
import { modifiedMsOf } from './looking';
import { isReadyForData } from './passive';
import type { FtpPool } from './pool';
import { explain, replyOf, unlessRefused } from './replies';

async function* arriving(
	stream: Readable,
	reply: Promise<void>,
	place: string,
): AsyncGenerator<Uint8Array> {
	try {
		yield* stream;
	} catch {
		await reply;
		throw connectionLost(place);
	}
	// The data connection ends alike for a whole file and a broken one. Only the reply tells.
	await reply;
}

/** Goes on from the spool, once that has taken over the rest of the chunks. */
async function* untilSpooled(
	chunks: AsyncIterator<Uint8Array>,
	spooling: () => Promise<Spool> | undefined,
): Bytes {
	let spool: Promise<Spool> | undefined;
	while (!(spool = spooling())) {
		const step = await chunks.next();
		if (step.done) return;
		yield step.value;
	}
	yield* (await spool).range();
}

/** Resolves once the server has begun to send the file. */
export async function download(
	pool: FtpPool,
	path: string,
	signal: AbortSignal,
): Promise<OpenFile> {
	const name = safeFileName(path);
	const stream = new PassThrough({ highWaterMark: MIB / 4 }).on('error', () => {});
	let facts: FileFacts = {};
	let spooling: Promise<Spool> | undefined;

	async function receive(client: Client): Promise<void> {
		const size = await client.size(path).catch(unlessRefused);
		facts = { size, modifiedMs: await modifiedMsOf(client, path) };
		await client.downloadTo(stream, path);
	}
	function hurry(): void {
		// This waits a turn, as the pool may call before `chunks` is set.
		spooling ??= Promise.resolve().then(() => Spool.of({ name, bytes: chunks }));
		spooling.catch(() => {});
	}
	const downloading: Promise<void> = pool
		.use(receive, { signal, hurry })
		.catch((error: unknown) => {
			stream.destroy();
			throw explain(error, pool.place, path);
		});
	downloading.catch(() => {});
	const chunks = arriving(stream, downloading, pool.place);

	async function close(): Promise<void> {
		stream.destroy(new Error('Closed by the reader'));
		await downloading.catch(() => {});
		await spooling?.then((spool) => spool.close()).catch(() => {});
	}
	const bytes = untilSpooled(chunks, () => spooling);
	const { all } = await lookAhead(bytes, () => true).catch(async (error: unknown) => {
		await close();
		throw error;
	});
	return { name, ...facts, bytes: all, close };
}

/**
 * A server whose disk is full resets the data connection and replies with the reason. basic-ftp
 * drops that reply if it notices the reset first, so the replies are overheard here.
 */
async function store(client: Client, stream: Readable, path: string): Promise<void> {
	const { ftp } = client;
	const { socket } = ftp;
	let refusal: FTPError | undefined;
	const overhear = (message: string): void => {
		const [code] = /^(452|5\d\d)(?= )/m.exec(message) ?? [];
		// Only what follows the start of the transfer is about the file.
		if (code && stream.readableDidRead) refusal ??= new FTPError({ code: Number(code), message });
	};
	socket.on('data', overhear);
	try {
		await client.prepareTransfer(ftp);
		// The client's own method would close the control connection along with the data connection.
		const tracker = new ProgressTracker();
		await uploadFrom(stream, { ftp, tracker, command: 'STOR', remotePath: path, type: 'upload' });
	} catch (error) {
		if (replyOf(error) || client.closed) throw error;
		if (!refusal) await bestEffort(() => client.send('NOOP'));
		client.close();
		throw refusal ?? error;
	} finally {
		socket.off('data', overhear);
	}
}

async function* onceReady({ ftp }: Client, place: string, bytes: Bytes): Bytes {
	if (!(await isReadyForData(ftp))) throw connectionLost(place);
	yield* bytes;
}

export async function upload(
	client: Client,
	place: string,
	path: string,
	bytes: Bytes,
): Promise<void> {
	let sent = 0;
	const counted = observed(bytes, ({ length }) => (sent += length));
	let sourceFault: unknown;
	const stream = toStream(onceReady(client, place, counted)).on(
		'error',
		(error) => (sourceFault = error),
	);
	try {
		await store(client, stream, path);
	} catch (error) {
		stream.destroy();
		throw sourceFault instanceof FileError ? sourceFault : error;
	}
	// A data connection that was cut looks like a finished one to the server.
	if (((await client.size(path).catch(unlessRefused)) ?? sent) !== sent)
		throw connectionLost(place);
}
