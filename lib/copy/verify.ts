import { createHash } from 'node:crypto';
import { FileError } from '../errors';
import { checkedAtEnd, observed } from '../files/bytes';
import type { OpenFile } from '../files/file';
import { count } from '../wording';
import type { Algorithm, Checksum } from './checksums';

export interface Expected {
	size?: number;
	checksum?: Checksum;
}

export interface Measured extends OpenFile {
	/** Complete once the bytes have ended. */
	measures(): { bytes: number; checksum?: string };
}

const ADVICE =
	'Nothing was saved. The link may have given a notice, or another version of the file.';

/** Compression for transport changes the length, and services state either one. */
export function assertExpectedSize(expected: Expected, size: number, sentSize?: number): void {
	if ([undefined, size, sentSize].includes(expected.size)) return;
	throw new FileError(
		`The file has ${count(size, 'byte')}, but 'Expected Size' is ${count(expected.size as number, 'byte')}`,
		ADVICE,
	);
}

/** The file's bytes end normally only if they are the expected ones, so no target keeps wrong ones. */
export function measured(file: OpenFile, expected: Expected, wanted?: Algorithm): Measured {
	if (file.size !== undefined) assertExpectedSize(expected, file.size, file.sentSize);
	const algorithms = new Set([wanted ?? [], expected.checksum?.algorithm ?? []].flat());
	const hashes = [...algorithms].map((algorithm) => ({ algorithm, hash: createHash(algorithm) }));
	const digests = new Map<Algorithm, string>();
	let size = 0;

	const counted = observed(file.bytes, (chunk) => {
		size += chunk.length;
		for (const { hash } of hashes) hash.update(chunk);
	});
	const bytes = checkedAtEnd(counted, () => {
		assertExpectedSize(expected, size, file.sentSize);
		for (const { algorithm, hash } of hashes) digests.set(algorithm, hash.digest('hex'));
		const { checksum } = expected;
		if (!checksum || digests.get(checksum.algorithm) === checksum.hex) return;
		throw new FileError(
			`The file's ${checksum.algorithm} checksum is ${digests.get(checksum.algorithm)}, but 'Expected Checksum' is ${checksum.hex}`,
			ADVICE,
		);
	});
	const measures: Measured['measures'] = () => ({
		bytes: size,
		checksum: wanted && digests.get(wanted),
	});
	return { ...file, bytes, measures };
}
