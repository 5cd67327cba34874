import { homedir } from 'node:os';
import { storeSource } from '../../lib/copy/target';
import type { Source } from '../../lib/files/file';
import { guarded } from '../../lib/files/guardedSource';
import type { LinkClient, LinkRequest } from '../../lib/http/client';
import { linkSource } from '../../lib/http/download';
import { downloadForm } from '../../lib/http/shareLinks';
import { MIB } from '../../lib/limits';
import { binarySource } from './binary';
import type { StoreKind } from './end';
import { linkText, requestTo } from './links';
import { asNumber, type Parameters } from './parameters';
import { progressLog } from './progress';
import type { Run } from './run';

/** Lets a node add its own settings to a link's request. */
export type RequestShaper = (request: LinkRequest, client: LinkClient) => LinkRequest;

export function storePath(kind: StoreKind, path: string): string {
	if (kind === 's3') return path.replace(/^(s3:\/\/|\/+)/, '');
	return kind === 'local' ? path.replace(/^~(?=\/|$)/, homedir) : path;
}

/** Undefined if the link is empty. */
export async function sourceAtLink(
	run: Run,
	parameters: Parameters,
	name: string,
	shape: RequestShaper,
): Promise<Source | undefined> {
	const text = linkText(parameters, name, 'Link');
	if (text === '') return undefined;
	const client = await run.source.client();
	const request = requestTo(text, name, parameters, client);
	return linkSource(client, shape({ ...request, link: downloadForm(request.link) }, client));
}

/** The file that `sourceFields` describe. Undefined if its link or path is empty. */
export async function sourceOf(
	run: Run,
	parameters: Parameters,
	shape: RequestShaper,
): Promise<Source | undefined> {
	const kind = parameters.raw('source') as StoreKind | 'link' | 'binary';
	if (kind === 'link') return await sourceAtLink(run, parameters, 'link', shape);
	if (kind === 'binary')
		return binarySource(
			run.context,
			parameters.index,
			parameters.text('binaryField', 'Input Binary Field'),
		);
	const path = linkText(parameters, 'sourcePath', 'Source Path');
	return path === '' ? undefined : storeSource(await run.source.store(kind), storePath(kind, path));
}

export function maxBytesOf(parameters: Parameters, defaultMb: number): number {
	return (
		(asNumber(parameters.options.maxFileSizeMb, 'Max File Size') ?? defaultMb) * MIB || Infinity
	);
}

/** Puts a source under the size limit, and reports its name and progress. */
export function watched(
	run: Run,
	source: Source,
	maxBytes: number,
	onProgress: (name: string, bytes: number) => void,
): Source {
	const log = progressLog(run.context, 'bytes');
	onProgress(source.name, 0);
	return guarded(source, {
		maxBytes,
		onProgress(name, bytes) {
			onProgress(name, bytes);
			log(name, bytes);
		},
	});
}
