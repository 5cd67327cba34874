import { parquetMetadata, type FileMetaData, type ParquetParsers } from 'hyparquet';
import { FileError } from '../../errors';
import { LIMITS, MIB } from '../../limits';
import { formatBytes } from '../../wording';
import { tooManyColumns } from '../table/cells';
import { damagedParquet, unsupported } from './refusals';

/** Gives exactly the bytes from `start` up to `end`. */
export type ReadBytes = (start: number, end: number) => Promise<Buffer>;

const FIRST_GUESS_BYTES = 64 * 1024;
/** Parsed, a footer takes some twenty times its size. */
const MOST_FOOTER_BYTES = 16 * MIB;

const asStored = (value: unknown): unknown => value;

/** Statistics stay as they are stored, to be converted like the column's values. */
const STORED_VALUES: Partial<ParquetParsers> = {
	stringFromBytes: asStored,
	dateFromDays: asStored,
	timestampFromMilliseconds: asStored,
	timestampFromMicroseconds: asStored,
	timestampFromNanoseconds: asStored,
};

export async function readFooter(read: ReadBytes, size: number): Promise<FileMetaData> {
	let tail = await read(Math.max(0, size - FIRST_GUESS_BYTES), size);
	const signature = tail.toString('latin1', tail.length - 4);
	if (signature === 'PARE') throw unsupported('encryption');
	const length = tail.readUInt32LE(tail.length - 8) + 8;
	if (signature !== 'PAR1' || length > size) throw damagedParquet();
	if (length > MOST_FOOTER_BYTES) {
		throw new FileError(
			`The Parquet file's list of row groups is larger than ${formatBytes(MOST_FOOTER_BYTES)}`,
			'Have it written with larger row groups, or split into several files.',
		);
	}
	if (length > tail.length) tail = await read(size - length, size);
	const metadata = parquetMetadata(tail, { parsers: STORED_VALUES });
	if (metadata.schema.length > LIMITS.columns) throw tooManyColumns('The file');
	// Some writers state too few rows, which loses none.
	const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
	if (!(rows >= metadata.num_rows)) throw damagedParquet();
	return metadata;
}
