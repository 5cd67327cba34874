import { hash } from 'node:crypto';
import type { IDataObject, INodeExecutionData, IPollFunctions } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import type { FolderState } from '../../lib/folders/watch';
import type { LinkState } from '../../lib/http/changes';
import { MIB } from '../../lib/limits';
import { DEFAULTS } from '../fields/options';
import { fileJson, searchOf } from '../locations/folder';
import { downloadRequest } from '../locations/request';
import { linkSource, shownSource } from '../locations/source';
import { toNodeError } from '../run/messages';
import { NodeRun } from '../run/nodeRun';
import { STORES } from '../stores/stores';
import { properties } from './settings';

type Poll = NodeRun<IPollFunctions>;

/** What a poll found, and what the next one has to know. A test has no state. */
interface Found {
	files: IDataObject[];
	state?: object;
}

const isTest = ({ context }: Poll): boolean => context.getMode() === 'manual';
const includesExisting = ({ settings }: Poll): boolean =>
	settings.value('includeExisting') === true;

async function pollFolder(run: Poll, last?: FolderState): Promise<Found> {
	const search = searchOf(run.settings);
	if (isTest(run)) {
		const job = { ...search, minAgeMs: 0, order: 'newest', limit: 1 } as const;
		return await run.helper.stream('list', job, async (pages) => {
			const files: IDataObject[] = [];
			for await (const [newest] of pages) files.push(fileJson(newest));
			return { files };
		});
	}
	const { ready, state } = await run.helper.run('watch', {
		...search,
		last,
		isWhole: STORES[search.store].listsOnlyWholeFiles,
		includesExisting: includesExisting(run),
	});
	return { files: ready.map((file) => fileJson(file)), state };
}

async function pollLink(run: Poll, last?: LinkState): Promise<Found> {
	const { settings } = run;
	const source = await linkSource(run, settings, 'link', (request, signIn) =>
		downloadRequest(request, settings, signIn),
	);
	if (source?.spec.kind !== 'link')
		throw new FileError("'Link' is empty", 'Enter the link to watch.');
	const job = { request: source.spec.request, last, maxBytes: DEFAULTS.copyMb * MIB };
	const { isChanged, state, file } = await run.helper.run('watchLink', job);
	const url = shownSource(source) as string;
	const fires = last ? isChanged : isTest(run) || includesExisting(run);
	return { files: fires ? [{ ...fileJson({ ...file, path: url }, file.name), url }] : [], state };
}

/** What is remembered holds only for the place that it was seen in. */
function placeOf({ settings }: Poll): string {
	const place = ['store', 'folder', 'pattern', 'link', 'options.subfolders'].map((name) =>
		settings.raw(name),
	);
	return hash('sha256', JSON.stringify(place), 'base64url').slice(0, 12);
}

export async function poll(context: IPollFunctions): Promise<INodeExecutionData[][] | null> {
	let run: Poll | undefined;
	try {
		run = new NodeRun(context);
		const memory: IDataObject = isTest(run) ? {} : context.getWorkflowStaticData('node');
		const place = placeOf(run);
		// Kept as one text, since n8n wraps every object in its static data to watch it.
		const before = memory.state as string;
		const last = memory.place === place ? JSON.parse(before) : undefined;
		const isLink = run.settings.raw('store') === 'link';
		const { files, state } = await (isLink ? pollLink(run, last) : pollFolder(run, last));
		// A slow poll can overlap the next one. The first to end counts, or both would fire.
		if (memory.state !== before) return null;
		Object.assign(memory, { place, state: JSON.stringify(state) });
		return files.length > 0 ? [files.map((json) => ({ json }))] : null;
	} catch (error) {
		throw toNodeError(context, properties, error);
	} finally {
		await run?.helper.close();
	}
}
