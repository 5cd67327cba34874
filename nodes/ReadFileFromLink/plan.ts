import { FileError } from '../../lib/errors';
import type { LinkRequest } from '../../lib/http/client';
import { count, formatNumber } from '../../lib/wording';
import { addHint } from '../shared/messages';
import { Parameters, asInteger } from '../shared/parameters';
import { ItemFailure, type Outcome, type Run } from '../shared/run';
import { sourceOf } from '../shared/sources';
import { FileRead } from './fileRead';
import { RUN_DEFAULTS } from './settings';

/** Text shrinks to a fraction on the way, and is unpacked as it arrives. */
function acceptingGzip(request: LinkRequest): LinkRequest {
	return { ...request, openHeaders: { 'accept-encoding': 'gzip' } };
}

async function planItem(run: Run, index: number): Promise<FileRead | undefined> {
	const parameters = new Parameters(run.context, index);
	const source = await sourceOf(run, parameters, acceptingGzip);
	if (source) return new FileRead(run, parameters, source);
	if (parameters.value('onEmptyLink') === 'skip') return undefined;
	throw parameters.raw('source') === 'link'
		? new FileError("'Link' is empty for this item", "Set 'On Empty Link' to skip such items.")
		: new FileError("'Source Path' is empty for this item", 'Filter such items out first.');
}

/** Works out every item's file before any is downloaded, so that a wrong setting costs nothing. */
export async function planReads(run: Run, onlyFirst: boolean): Promise<Outcome<FileRead>[]> {
	const { context } = run;
	let isPlanned = false;
	const tasks = run.items.map((_, itemIndex) => ({
		itemIndex,
		async work() {
			if (isPlanned) return 'unread';
			const read = await planItem(run, itemIndex);
			isPlanned = onlyFirst && read !== undefined;
			return read ?? 'empty';
		},
	}));
	const outcomes = await run.each<FileRead | 'empty' | 'unread'>(tasks, {
		stopAtFailure: !context.continueOnFail(),
		concurrency: 1,
	});
	const empty = outcomes.filter((outcome) => !outcome.error && outcome.value === 'empty').length;
	if (empty > 0) addHint(context, `${count(empty, 'item')} skipped for an empty link`);
	const plans = outcomes.filter(
		(outcome): outcome is Outcome<FileRead> =>
			Boolean(outcome.error) || ('value' in outcome && typeof outcome.value !== 'string'),
	);

	const maxFiles = asInteger(run.settings.options.maxFiles, 'Max Files') ?? RUN_DEFAULTS.maxFiles;
	const advice = "Raise 'Max Files' in the options, or set it to 0 for any number.";
	if (maxFiles > 0 && plans.length > maxFiles && !context.continueOnFail()) {
		const message = `This run has ${count(plans.length, 'link')}, more than 'Max Files' (${formatNumber(maxFiles)}). Nothing was read.`;
		throw new ItemFailure(new FileError(message, advice), plans[maxFiles].itemIndex);
	}
	const error = new FileError(
		`Stopped after ${count(maxFiles, 'file')}, the most one run reads`,
		advice,
	);
	let files = 0;
	return plans.map((plan) =>
		plan.error || maxFiles === 0 || ++files <= maxFiles
			? plan
			: { itemIndex: plan.itemIndex, error },
	);
}
