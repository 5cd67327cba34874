import { FileError } from '../../lib/errors';
import type { ResolvedTarget } from '../locations/target';

export interface Owner {
	id: string;
	/** The file's spot among the input items. Its link, and so its ID, may differ between tries. */
	spot: string;
	/** Names the file in a message. */
	label: string;
}

/** A file's place in the order of the run. */
export interface Place {
	/** Resolves once all earlier files have been given their paths, or have ended without any. */
	turn: Promise<unknown>;
	leave(): void;
}

/** Gives each path to the first file that wants it, by the order of the items and not by speed. */
export class PathOwners {
	private readonly owners = new Map<string, Owner>();
	private last: Promise<unknown> = Promise.resolve();

	nextPlace(): Place {
		const turn = this.last;
		const { promise: left, resolve: leave } = Promise.withResolvers<void>();
		this.last = turn.then(() => left);
		return { turn, leave };
	}

	/** Gives a refusal if another file has the path. */
	assign({ id, path }: Omit<ResolvedTarget, 'spec'>, file: Owner): FileError | undefined {
		if (id === undefined) return undefined;
		const owner = this.owners.get(id) ?? file;
		this.owners.set(id, owner);
		if (owner.id === file.id || owner.spot === file.spot) return undefined;
		return new FileError(
			`Two different files of this run would be saved as ${path}. That path stays with ${owner.label}, so ${file.label} was not saved`,
			'Add something unique to the name, such as an ID.',
		);
	}
}
