import { hash } from 'node:crypto';
import { textOf } from '../../lib/copy/tokens';
import { FileError } from '../../lib/errors';
import { safeFileName } from '../../lib/files/names';
import type { LinkRequest } from '../../lib/http/client';
import { downloadForm } from '../../lib/http/shareLinks';
import type { SignInScope } from '../../lib/http/signIn';
import {
	fromRequestSpec,
	toRequestSpec,
	type SourceSpec,
	type StoreFile,
} from '../../lib/jobs/locations';
import { MIB } from '../../lib/limits';
import type { StoreKind } from '../../lib/stores/stores';
import type { NodeContext } from '../host/context';
import type { NodeRun } from '../run/nodeRun';
import { asNumber, type Parameters } from '../run/parameters';
import { templateOf } from '../run/templates';
import { linkText, requestTo } from './links';
import { pathText, storePath } from './paths';
import { downloadRequest } from './request';

const UNNAMED = 'file';

export interface ResolvedSource {
	spec: SourceSpec;
	/** As far as it is known before the file is opened. */
	name: string;
	/** Equal for two sources only if they are the same file. */
	id(): string;
	/** Opening it twice could repeat an action on the server. */
	isUnrepeatable?: boolean;
}

function resolved(spec: SourceSpec, name: string, identity: unknown = spec): ResolvedSource {
	const id = (): string => hash('sha256', JSON.stringify(identity), 'base64');
	return { spec, name: name || UNNAMED, id };
}

/** The redacted link or the path, for a source that has one. */
export function shownSource({ spec }: ResolvedSource): string | undefined {
	if (spec.kind === 'link') return String(fromRequestSpec(spec.request).link);
	return spec.kind === 'store' ? spec.path : undefined;
}

/** Undefined if the link is empty. `shape` adds the node's own settings to the request. */
export async function linkSource(
	run: NodeRun<NodeContext>,
	parameters: Parameters,
	setting: string,
	shape: (request: LinkRequest, signIn?: SignInScope) => LinkRequest,
): Promise<ResolvedSource | undefined> {
	const text = linkText(parameters, setting, 'Link');
	if (text === '') return undefined;
	const signIn = await run.host.signInScope('source');
	const plain = requestTo(text, setting, parameters, signIn);
	const request = shape({ ...plain, link: downloadForm(plain.link, signIn) }, signIn);
	return {
		...resolved({ kind: 'link', request: toRequestSpec(request) }, request.link.fileName),
		isUnrepeatable: !request.safeToRepeat,
	};
}

/** Spaces around a path are a slip, unless a listing gave them: then the trimmed path is another file. */
function asListed(text: string, { path, name }: Parameters['json']): string {
	const isListed = typeof path === 'string' && path.split('/').pop() === name;
	return isListed && path.trim() === text ? path : text;
}

/** The one file that the setting `name` holds. Undefined if the setting is empty. */
export function storeFileIn(
	parameters: Parameters,
	name: string,
	store: StoreKind,
	label: string,
): StoreFile | undefined {
	const isComposed = /^=.*(\}\}.|.\{\{)/s.test(String(parameters.raw(name)).trim());
	const text = isComposed
		? pathText(templateOf(parameters, name), label)
		: linkText(parameters, name, label);
	if (text === '') return undefined;
	const path = asListed(text, parameters.json);
	if (!path.endsWith('/')) return { kind: 'store', store, path: storePath(store, path, label) };
	throw new FileError(
		`'${label}' is a folder, but needs one file`,
		'List the folder with the Manage Files node, or watch it with the File Trigger. Each of their items gives this node its path.',
	);
}

async function binarySource({ context }: NodeRun, parameters: Parameters): Promise<ResolvedSource> {
	const { index: itemIndex } = parameters;
	const field = parameters.text('binaryField', 'Input Binary Field');
	const { id, data, fileName = '', mimeType } = context.helpers.assertBinaryData(itemIndex, field);
	const size = id ? (await context.helpers.getBinaryMetadata(id)).fileSize : undefined;
	const name = safeFileName(fileName) || UNNAMED;
	const spec = { kind: 'binary', itemIndex, field, name, size, contentType: mimeType } as const;
	return resolved(spec, name, id ?? data);
}

function fieldSource(parameters: Parameters): ResolvedSource {
	const value = parameters.value('content');
	if (value === undefined || value === null) {
		throw new FileError(
			"'Content' has no value for this item",
			"Drag the field that holds the file into 'Content'.",
		);
	}
	const isBase64 = parameters.value('contentFormat') === 'base64';
	const content = isBase64 ? textOf(value).replace(/^data:[^,]*;base64,/, '') : textOf(value);
	return resolved({ kind: 'content', name: UNNAMED, content, isBase64 }, UNNAMED);
}

/** The file that the setting 'Source' and its fields describe. Undefined if its link or path is empty. */
export async function sourceOf(
	run: NodeRun,
	parameters: Parameters,
): Promise<ResolvedSource | undefined> {
	const kind = parameters.raw('source') as StoreKind | 'link' | 'binary' | 'field';
	if (kind === 'binary') return await binarySource(run, parameters);
	if (kind === 'field') return fieldSource(parameters);
	if (kind === 'link') {
		return await linkSource(run, parameters, 'link', (request, signIn) =>
			downloadRequest(request, parameters, signIn),
		);
	}
	const file = storeFileIn(parameters, 'sourcePath', kind, 'Source Path');
	return file && resolved(file, safeFileName(file.path));
}

export function maxBytesOf({ options }: Parameters, defaultMb: number): number {
	return (asNumber(options.maxFileSizeMb, 'Max File Size (MB)') ?? defaultMb) * MIB || Infinity;
}
