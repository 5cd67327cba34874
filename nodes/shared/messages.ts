import { NodeOperationError, type IExecuteFunctions, type INodeExecutionData } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import { redactText } from '../../lib/http/redact';

/** The editor shows hints and descriptions as HTML. */
function asHtml(text: string): string {
	return redactText(text).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function addHint(
	context: IExecuteFunctions,
	text: string,
	type: 'info' | 'warning' = 'info',
): void {
	context.addExecutionHints({ message: asHtml(text), type, location: 'outputPane' });
}

/** Keeps only the words of whatever was thrown, with the file's name in front. */
export function toFileError(error: unknown, fileName?: string): FileError {
	const { message, description } = error as { message?: string; description?: string };
	const advice = error instanceof FileError ? error.advice : (description ?? '');
	const text = message ?? String(error);
	return new FileError(fileName ? `${fileName}: ${text}` : text, advice);
}

export function toNodeError(
	context: IExecuteFunctions,
	error: unknown,
	itemIndex?: number,
): NodeOperationError {
	const { message, advice } = toFileError(error);
	// n8n stores the node with the error, and its parameters may hold a link.
	const { id, name, type, typeVersion, position } = context.getNode();
	const node = { id, name, type, typeVersion, position, parameters: {} };
	const nodeError = new NodeOperationError(node, redactText(message), {
		description: asHtml(advice),
		itemIndex,
		level: 'warning',
	});
	// n8n swaps a message for a stock sentence if it sees a system code in it, even in a file name.
	nodeError.message = redactText(message);
	return nodeError;
}

/** Without `error` set, n8n would merge the input item into this one, link and all. */
export function errorItem(
	context: IExecuteFunctions,
	error: unknown,
	itemIndex: number,
): INodeExecutionData {
	const nodeError = toNodeError(context, error, itemIndex);
	return { json: { error: nodeError.message }, error: nodeError, pairedItem: { item: itemIndex } };
}
