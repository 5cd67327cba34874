import type { INodeExecutionData } from 'n8n-workflow';
import { httpTarget } from '../../lib/copy/httpTarget';
import { pathInside } from '../../lib/copy/paths';
import type { Target } from '../../lib/copy/target';
import { FileError } from '../../lib/errors';
import type { LinkClient } from '../../lib/http/client';
import { count, formatNumber } from '../../lib/wording';
import { requestTo } from './links';
import { addHint, errorItem } from './messages';
import { asHeaders, asText, type Parameters } from './parameters';
import { ItemFailure, type Outcome, type Run } from './run';

/** An upload to the address in the setting `name`. One that ends in a slash gets the file's name added. */
export function uploadTarget(
	client: LinkClient,
	parameters: Parameters,
	name: string,
	fileName: () => string,
): Target {
	const { options } = parameters;
	const method = parameters.raw('uploadMethod', 'PUT') as string;
	const request = requestTo(parameters.text(name, 'Address'), name, parameters, client, method);
	const formField =
		parameters.raw('uploadBody') === 'form'
			? asText(parameters.value('formField'), 'Form Field Name') || 'file'
			: undefined;
	let { link } = request;
	if (method === 'PUT' && link.path.endsWith('/')) {
		const added = pathInside('', fileName()).split('/').map(encodeURIComponent).join('/');
		link = link.withTarget(link.path + added).withQuery(link.secret.query);
	}
	const sentName =
		method === 'POST' || formField ? (fileName().split('/').pop() as string) : link.fileName;
	return httpTarget(
		client,
		{ ...request, link, headers: asHeaders(options.uploadHeaders, 'Upload Headers') },
		sentName,
		formField,
	);
}

/** What became of one file at one of its targets. */
export type Result =
	| { status: 'saved' | 'skipped'; item: INodeExecutionData }
	| { status: 'failed'; error: FileError };

const MOST_FAILURES_LISTED = 100;

/** The output of a copying node. Under n8n's default setting, any failure fails the node with the totals. */
export function copyOutput(
	run: Run,
	outcomes: Outcome<Result[]>[],
	savedWord: string,
): INodeExecutionData[] {
	const { context } = run;
	const results = outcomes.flatMap(({ itemIndex, ...outcome }) => {
		const all: Result[] = outcome.error
			? [{ status: 'failed', error: outcome.error }]
			: outcome.value;
		return all.map((result) => ({ ...result, itemIndex }));
	});
	const failures = results.filter((result) => result.status === 'failed');
	const total = (status: Result['status']): number =>
		results.filter((result) => result.status === status).length;
	const totals = `${count(total('saved'), 'file')} ${savedWord}, ${formatNumber(total('skipped'))} skipped, ${formatNumber(failures.length)} failed`;

	if (failures.length > 0 && !context.continueOnFail()) {
		const [{ error: first, itemIndex }] = failures;
		const listed = failures.slice(1, MOST_FAILURES_LISTED).map(({ error }) => `${error.message}.`);
		const unlisted = failures.length - 1 - listed.length;
		const rest =
			unlisted > 0
				? [
						`And ${formatNumber(unlisted)} more. Set 'On Error' to continue to get an item for each.`,
					]
				: [];
		const advice = [
			first.advice,
			...(listed.length > 0 ? ['Also failed:'] : []),
			...listed,
			...rest,
		].join('\n');
		throw new ItemFailure(new FileError(`${first.message} (${totals})`, advice), itemIndex);
	}
	addHint(context, totals, failures.length > 0 ? 'warning' : 'info');
	return results.map((result) =>
		result.status === 'failed' ? errorItem(context, result.error, result.itemIndex) : result.item,
	);
}
