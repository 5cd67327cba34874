import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';
import { SOURCE_ACCOUNTS, accountsOf, destinationAccounts } from '../shared/fields/credentials';
import {
	DESTINATION_OPTIONS,
	destinationOptions,
	uploadFields,
} from '../shared/fields/destination';
import {
	DEFAULTS,
	allowPrivateOption,
	downloadOptions,
	optionsField,
} from '../shared/fields/options';
import { SOURCE_OPTIONS, perStore, sourceFields } from '../shared/fields/source';
import { forLinks, requestOptions } from './requestSettings';
import { s3Options } from './s3Settings';

export const SOURCES: INodePropertyOptions[] = [
	...SOURCE_OPTIONS,
	{ name: 'Item Field', value: 'field' },
];

const accounts = accountsOf(SOURCE_ACCOUNTS, destinationAccounts('destination'));
export const { credentials } = accounts;

const fieldSourceFields: INodeProperties[] = [
	{
		displayName: 'Content',
		name: 'content',
		type: 'string',
		default: '={{ $json.content }}',
		displayOptions: { show: { source: ['field'] } },
	},
	{
		displayName: 'Content Is',
		name: 'contentFormat',
		type: 'options',
		default: 'text',
		options: [
			{ name: 'Text', value: 'text' },
			{ name: 'Base64', value: 'base64' },
			{
				name: 'Envelope',
				value: 'envelope',
				description: "An object with 'content' and 'encoding', or with 'body'",
			},
		],
		displayOptions: { show: { source: ['field'] } },
	},
];

const targetFields: INodeProperties[] = [
	{
		displayName: 'Destination',
		name: 'destination',
		type: 'options',
		noDataExpression: true,
		default: 's3',
		options: DESTINATION_OPTIONS,
	},
	...perStore(({ value, example }) => ({
		displayName: value === 's3' ? 'Bucket and Folder' : 'Folder',
		name: 'folder',
		type: 'string',
		default: '',
		required: value === 's3' || value === 'local',
		placeholder: `e.g. ${example}`,
		description: 'Every file is saved inside it, whatever its key says',
		displayOptions: { show: { destination: [value] } },
	})),
	{
		displayName: 'Address',
		name: 'folder',
		type: 'string',
		default: '',
		required: true,
		placeholder: 'e.g. https://example.com/inbox/',
		hint: 'For PUT, a / at the end adds the key. Any other address is used as it is.',
		displayOptions: { show: { destination: ['http'] } },
	},
	...uploadFields('destination'),
	{
		displayName: 'Key',
		name: 'key',
		type: 'string',
		default: '={{ $json.key }}',
		placeholder: 'e.g. 2027/invoice-17.pdf',
		description: 'The name to save the file under. Slashes make subfolders.',
	},
	{
		displayName: 'Content Type',
		name: 'contentType',
		type: 'string',
		default: '',
		placeholder: 'e.g. application/pdf',
		description: "Leave empty for that of the source, else the one for the key's extension",
		displayOptions: { show: { destination: ['s3', 'http', 'binary'] } },
	},
	{
		displayName: 'Skip If Exists',
		name: 'skipIfExists',
		type: 'boolean',
		noDataExpression: true,
		default: false,
		description:
			'Whether to leave a file that is already there, without downloading it. This makes a run safe to repeat.',
		displayOptions: { hide: { destination: ['binary'] } },
	},
	{
		displayName: 'Expected Size',
		name: 'expectedSize',
		type: 'string',
		default: '',
		placeholder: 'e.g. 48213',
		description: 'In bytes. If set, an existing file is skipped only if it has this size.',
		displayOptions: { show: { skipIfExists: [true] } },
	},
];

export const properties: INodeProperties[] = [
	...sourceFields(SOURCES),
	...fieldSourceFields,
	...targetFields,
	...accounts.fields,
	optionsField([
		...downloadOptions(DEFAULTS.copyMb),
		...destinationOptions('destination', forLinks),
		...requestOptions,
		...s3Options,
		allowPrivateOption(forLinks),
		allowPrivateOption({ show: { '/destination': ['http'] }, hide: forLinks.show }),
		{
			displayName: 'Result Field',
			name: 'resultField',
			type: 'string',
			default: '',
			placeholder: 'e.g. transfer',
			description:
				'Gives each item a field of this name, with the status, path and size of its file',
		},
		{
			displayName: 'Unwrap Envelope',
			name: 'envelope',
			type: 'boolean',
			default: false,
			description:
				"Whether the source is a JSON object that holds the file in 'content' and 'encoding', or in 'body'",
			displayOptions: { hide: { '/source': ['field'] } },
		},
	]),
];
