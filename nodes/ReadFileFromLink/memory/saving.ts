import type { IExecuteFunctions } from 'n8n-workflow';
import { isQueueMode } from '../../shared/queueMode';

/** A worker saves all other runs whatever the settings, since the main process answers from them. */
const UNSAVED_ON_WORKERS = ['trigger', 'cli', 'error', 'internal', 'integrated'];

function isSavedBySettings(context: IExecuteFunctions): boolean {
	const { saveDataSuccessExecution: success, saveExecutionProgress: progress } =
		context.getWorkflowSettings?.() ?? {};
	const effective = (chosen: unknown = 'DEFAULT', variable: string): string =>
		String(chosen === 'DEFAULT' ? process.env[variable] : chosen);
	return (
		effective(success, 'EXECUTIONS_DATA_SAVE_ON_SUCCESS') !== 'none' ||
		effective(progress, 'EXECUTIONS_DATA_SAVE_ON_PROGRESS') === 'true'
	);
}

/** How much of the cost of saving the run will come. The editor is also sent a copy. */
export function savingWeight(context: IExecuteFunctions): number {
	const mode = context.getMode();
	if (mode === 'manual') return 1.5;
	// The calling workflow gets a last node's rows, and its settings cannot be seen from here.
	const goesToCaller =
		mode === 'integrated' && context.getChildNodes(context.getNode().name).length === 0;
	const isSavedByWorker = isQueueMode() && !UNSAVED_ON_WORKERS.includes(mode);
	return goesToCaller || isSavedByWorker || isSavedBySettings(context) ? 1 : 0;
}
