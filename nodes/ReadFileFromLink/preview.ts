import type { IExecuteFunctions, INodeExecutionData, IRunExecutionData } from 'n8n-workflow';
import { count, listOf } from '../../lib/wording';
import { addHint } from '../shared/messages';
import { asInteger } from '../shared/parameters';
import type { Run } from '../shared/run';
import type { FileRead } from './fileRead';
import { RUN_DEFAULTS } from './settings';

/** A run that reads only the top of a file, and says so. It always outputs rows. */
export interface Preview {
	isFirstFileOnly: boolean;
	limit(read: FileRead): void;
	finish(read: FileRead, items: INodeExecutionData[]): void;
}

/** "Execute step" on this very node. Where n8n does not tell, everything is read. */
function isTestRun(context: IExecuteFunctions): boolean {
	const { runExecutionData } = context as { runExecutionData?: IRunExecutionData };
	return (
		context.getMode() === 'manual' &&
		runExecutionData?.startData?.destinationNode?.nodeName === context.getNode().name
	);
}

function testRun({ context, settings }: Run): Preview {
	const rows = asInteger(settings.options.testRows, 'Test Rows') ?? RUN_DEFAULTS.testRows;
	let hasListedColumns = false;
	return {
		isFirstFileOnly: rows > 0,
		limit: ({ options }) => void (options.rowLimit = Math.min(options.rowLimit, rows || Infinity)),
		finish(read, items) {
			if (hasListedColumns) return;
			hasListedColumns = true;
			if (rows > 0) {
				const warning = `Test run: only the top ${count(rows, 'row')} of the first file. Later nodes that you step through get these rows only. 'Execute workflow' reads everything.`;
				addHint(context, warning, 'warning');
			}
			const columns = new Set(items.slice(0, 100).flatMap(({ json }) => Object.keys(json)));
			const when = new Date().toLocaleString('sv-SE', {
				timeZone: context.getTimezone(),
				dateStyle: 'short',
				timeStyle: 'short',
			});
			if (columns.size > 0)
				addHint(context, `Columns of ${read.name}, as of ${when}: ${listOf([...columns], 50)}`);
		},
	};
}

/** A model sees no hints, so a last item tells it that there are more rows. */
function toolRun(): Preview {
	return {
		isFirstFileOnly: false,
		limit({ options, parameters }) {
			const chosen = asInteger(parameters.options.rowLimit, 'Row Limit');
			options.rowLimit = chosen === 0 ? Infinity : (chosen ?? RUN_DEFAULTS.toolRows) + 1;
		},
		finish(read, items) {
			if (items.length < read.options.rowLimit) return;
			const last = items[--read.rows];
			last.json = {
				note: `Only the first ${count(read.rows, 'row')} of ${read.name} are shown. The file has more.`,
			};
		},
	};
}

export function previewOf(run: Run): Preview | undefined {
	if (run.context.getNode().type.endsWith('Tool')) return toolRun();
	return isTestRun(run.context) ? testRun(run) : undefined;
}
