import { FileError } from '../errors';
import { peek } from '../files/bytes';
import type { Bytes } from '../files/file';
import { extensionOf, safeFileName } from '../files/names';
import { HEAD_BYTES, isTar, isZip } from '../files/signatures';
import { labelOf, type Label, type Spool } from '../files/spool';
import { LIMITS } from '../limits';
import { quote } from '../wording';
import { decompressed, isCompressed, withoutCompression } from './archives/compression';
import { meterOf, type Entries } from './archives/members';
import { assertNoPaperwork } from './archives/paperwork';
import { readMembers } from './archives/readMembers';
import { chooseFormat } from './chooseFormat';
import { FORMATS, type SampledFile } from './formats';
import { onDisk } from './onDisk';
import type { ReadableFile, ReadContext, Rows } from './reading';
import { assertNoDocument, isBinary, noData } from './refusals';
import { encodingOf, sampleBytes } from './text';
import { textTypeOf } from './textType';

/** Where a file lies in the one that was asked for. */
interface Layer {
	depth: number;
	isInArchive: boolean;
	/** Its archive leaves it out if it is no data. */
	isOptional: boolean;
}

/** Unpacks a file layer by layer, by what its bytes say, down to the reader of its format. */
export function readRows(file: ReadableFile, context: ReadContext): AsyncIterable<Rows> {
	return new Layers(context).read(file, { depth: 0, isInArchive: false, isOptional: false });
}

class Layers {
	private readonly meters: ReturnType<typeof meterOf>[];

	constructor(private readonly context: ReadContext) {
		const { options, signal } = context;
		this.meters = Array.from({ length: LIMITS.packingLayers }, () =>
			meterOf(options.maxBytes, signal),
		);
	}

	async *read(unseen: ReadableFile, layer: Layer): AsyncIterable<Rows> {
		const { head, bytes } = await peek(unseen.bytes, HEAD_BYTES);
		const encoding = encodingOf(this.context.options.encoding, head, unseen.contentType);
		const file = { ...unseen, bytes, head, encoding };
		if (isCompressed(head)) {
			const label = { ...labelOf(file), name: withoutCompression(file.name) };
			yield* this.readInner(label, decompressed(head, bytes), layer);
		} else if (isZip(head)) {
			yield* onDisk(file, (spool) => this.readZip(file, spool, layer));
		} else if (isTar(head)) {
			yield* this.readArchive((await import('./archives/tar.js')).tarEntries(bytes), layer);
		} else if (!encoding.startsWith('utf-16') && isBinary(head)) {
			yield* this.readFormat(file, layer);
		} else {
			yield* this.readText(file, layer);
		}
	}

	/** All that is unpacked at one depth counts toward one total. */
	private metered(bytes: Bytes, depth: number): Bytes {
		if (depth < this.meters.length) return this.meters[depth](bytes);
		throw new FileError(
			`The file is packed more than ${LIMITS.packingLayers} layers deep`,
			'Check where it came from.',
		);
	}

	private async *readInner(label: Label, bytes: Bytes, layer: Layer): AsyncIterable<Rows> {
		const chunks = this.metered(bytes, layer.depth)[Symbol.asyncIterator]();
		const file = {
			...label,
			bytes: { [Symbol.asyncIterator]: () => chunks },
			close: async () => {},
		};
		try {
			yield* this.read(file, { ...layer, depth: layer.depth + 1 });
		} finally {
			// What is refused by its first bytes is never read to its end.
			await chunks.return?.();
		}
	}

	private readArchive(entries: Entries, { depth, isInArchive }: Layer): AsyncIterable<Rows> {
		const { context } = this;
		// Only the outermost archive is narrowed down by the pattern.
		return readMembers(
			entries,
			isInArchive ? '' : context.options.entries,
			context,
			(member, isOptional) =>
				this.readInner({ name: safeFileName(member.path) }, member.open(), {
					depth,
					isInArchive: true,
					isOptional,
				}),
		);
	}

	private async *readFormat(file: SampledFile, layer: Layer): AsyncIterable<Rows> {
		const format = await chooseFormat(file, this.context.options);
		if (layer.isOptional && format.isText) assertNoPaperwork(file);
		yield* (await format.load())(file, this.context);
	}

	private async *readZip(file: SampledFile, spool: Spool, layer: Layer): AsyncIterable<Rows> {
		const { options, signal } = this.context;
		const entries = await (await import('./archives/zip.js')).openZip(spool, options.password);
		const parts = entries
			.filter((entry) => entry.open !== undefined)
			.map((part) => ({ ...part, open: () => this.metered(part.open(), layer.depth) }));
		const whole = { ...file, ...spool.open(signal), parts };
		if (FORMATS.some((format) => format.matches(whole, options)))
			return yield* this.readFormat(whole, layer);
		assertNoDocument(entries);
		yield* this.readArchive(entries, layer);
	}

	private async *readText(file: SampledFile, layer: Layer): AsyncIterable<Rows> {
		const { isAll, ...start } = await sampleBytes(file.bytes, file.encoding);
		if (!isAll || start.sample.trim() !== '') {
			const textType = textTypeOf(start.sample, file);
			return yield* this.readFormat({ ...file, ...start, textType }, layer);
		}
		// An empty report.txt is a report without rows, but an empty _SUCCESS is only a marker.
		if (layer.isOptional && extensionOf(file.name) === '') throw noData('empty');
		this.context.notes.remark(`${layer.isInArchive ? quote(file.name) : 'the file'} is empty`);
	}
}
