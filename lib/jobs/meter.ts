import { assertSizeWithin, observed, ofExactSize } from '../files/bytes';
import type { OpenFile, Source } from '../files/file';
import { noteSpent } from '../helper/spentBuffers';
import type { Host } from '../host';
import { progressLog } from '../progress';
import type { Retrier } from '../retrier';

/** What holds for every source: the size limit, the announced size, cancelling and the progress log. */
export class Meter {
	/** The file's name, as well as it is known so far. */
	name: string;
	/** The bytes that have arrived since the file was last opened, over all its pages. */
	bytes = 0;
	readonly source: Source;
	private readonly log: ReturnType<typeof progressLog>;

	constructor(
		source: Source,
		private readonly maxBytes: number,
		host: Host,
	) {
		this.name = source.name;
		this.log = progressLog((text) => void host.log(text).catch(() => {}), 'bytes');
		this.source = this.metered(source);
	}

	/** `before` is the size of the earlier pages, once they are read. */
	private metered(source: Source, before?: () => number): Source {
		const open = async (retrier: Retrier): Promise<OpenFile> => {
			const file = await source.open(retrier);
			if (!before) this.name = file.name;
			let total = (this.bytes = before?.() ?? 0);
			try {
				assertSizeWithin(total + (file.size ?? 0), this.maxBytes);
			} catch (error) {
				await file.close();
				throw error;
			}
			const bytes = observed(file.bytes, ({ length }) => {
				retrier.signal.throwIfAborted();
				assertSizeWithin((this.bytes = total += length), this.maxBytes);
				this.log(this.name, this.bytes);
				noteSpent(length);
			});
			return {
				...file,
				nextPage: file.nextPage && this.metered(file.nextPage, () => total),
				bytes: file.size === undefined ? bytes : ofExactSize(bytes, file.size),
			};
		};
		return { ...source, open };
	}
}
