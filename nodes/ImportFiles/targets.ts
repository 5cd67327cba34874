import { pathFor, pathInside } from '../../lib/copy/paths';
import { storeTarget } from '../../lib/copy/target';
import { expand, withSavedFile, type Tokens } from '../../lib/copy/tokens';
import { FileError } from '../../lib/errors';
import { binaryTarget, type BinaryTarget } from '../shared/binary';
import { uploadTarget } from '../shared/copying';
import type { StoreKind } from '../shared/end';
import type { Parameters } from '../shared/parameters';
import type { Run } from '../shared/run';
import { storePath } from '../shared/sources';
import { templateOf } from '../shared/templates';

export type ImportTarget = BinaryTarget & { destination: string };

/** Asks for the file's name only if the path depends on it. */
type TargetMaker = (fileName: () => string) => ImportTarget;

async function makersFor(
	destination: StoreKind | 'http',
	run: Run,
	parameters: Parameters,
	tokens: Tokens,
): Promise<TargetMaker[]> {
	const setting = `${destination}Paths`;
	const names = [parameters.raw(setting, [])]
		.flat()
		.flatMap((raw, i) =>
			raw === '' ? [] : [Array.isArray(parameters.raw(setting)) ? `${setting}[${i}]` : setting],
		);
	if (names.length === 0) {
		throw new FileError(
			`No path is set for the destination "${destination}"`,
			"Add a path, or take that destination out of 'Save To'.",
		);
	}
	if (destination === 'http') {
		const client = await run.destination.client();
		return names.map((name) => (fileName) => ({
			...uploadTarget(client, parameters, name, fileName),
			destination,
		}));
	}
	const store = await run.destination.store(destination);
	const options = { direct: parameters.options.directWrite === true };
	return names.map((name) => {
		const template = templateOf(parameters, name);
		return (fileName) => {
			const path = storePath(destination, expand(template, withSavedFile(tokens, fileName)));
			return { ...storeTarget(store, pathFor(path, fileName), options), destination };
		};
	});
}

/** Every place where the item's files go. */
export async function targetMakers(
	run: Run,
	parameters: Parameters,
	tokens: Tokens,
): Promise<TargetMaker[]> {
	const destinations = parameters.raw('destinations', []) as (StoreKind | 'http' | 'binary')[];
	if (destinations.length === 0)
		throw new FileError("'Save To' is empty", 'Choose at least one destination.');
	const makers: TargetMaker[] = [];
	for (const destination of destinations) {
		if (destination !== 'binary')
			makers.push(...(await makersFor(destination, run, parameters, tokens)));
		else
			makers.push((fileName) =>
				Object.assign(binaryTarget(run.context, pathInside('', fileName())), { destination }),
			);
	}
	return makers;
}
