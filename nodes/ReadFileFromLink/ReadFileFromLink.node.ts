import {
	NodeConnectionTypes,
	type IExecuteFunctions,
	type INodeExecutionData,
	type INodeType,
	type INodeTypeDescription,
} from 'n8n-workflow';
import { credentialTest } from '../shared/credentialTests';

import { SOURCE_OPTIONS, labelOf } from '../shared/fields/source';
import { credentials, properties } from './settings';

export class ReadFileFromLink implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Read File From Link',
		name: 'readFileFromLink',
		icon: { light: 'file:readFileFromLink.svg', dark: 'file:readFileFromLink.dark.svg' },
		group: ['input'],
		version: 1,
		subtitle: `={{ ${labelOf('$parameter.source', SOURCE_OPTIONS)} + ($parameter.output === "subWorkflow" ? " → Batches" : " → Items") }}`,
		description: 'Download a CSV, JSON, Excel or Parquet file and get its rows',
		defaults: { name: 'Read File From Link' },
		usableAsTool: true,
		inputs: [NodeConnectionTypes.Main],
		outputs: [NodeConnectionTypes.Main],
		credentials,
		properties,
	};

	methods = { credentialTest };

	async execute(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		// Loaded on first use, so that n8n starts as fast as before.
		return await (await import('./execute.js')).readFileFromLink(this);
	}
}
