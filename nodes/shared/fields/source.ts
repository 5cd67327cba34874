import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';
import { authenticationField } from './credentials';

const STORES = [
	{ name: 'S3', value: 's3', example: 'my-bucket/reports' },
	{ name: 'SFTP', value: 'sftp', example: '/reports' },
	{ name: 'FTP', value: 'ftp', example: '/reports' },
	{ name: 'Local Disk', value: 'local', example: '~/.n8n-files/reports' },
];

export const STORE_OPTIONS: INodePropertyOptions[] = STORES.map(({ name, value }) => ({
	name,
	value,
}));
export const BINARY_OPTION: INodePropertyOptions = { name: 'Binary Data', value: 'binary' };

/** One field per store, each with an example folder of that store. */
export function perStore(
	field: (store: (typeof STORES)[number]) => INodeProperties,
): INodeProperties[] {
	return STORES.map(field);
}

/** An expression for a subtitle: the label of a selector's value. */
export function labelOf(value: string, options: INodePropertyOptions[]): string {
	return `(${JSON.stringify(Object.fromEntries(options.map((option) => [option.value, option.name])))})[${value}]`;
}

export const SOURCE_OPTIONS: INodePropertyOptions[] = [
	{ name: 'Link', value: 'link' },
	BINARY_OPTION,
	...STORE_OPTIONS,
];

export function sourceFields(options: INodePropertyOptions[]): INodeProperties[] {
	return [
		{
			displayName: 'Source',
			name: 'source',
			type: 'options',
			noDataExpression: true,
			default: 'link',
			options,
		},
		{
			displayName: 'Link',
			name: 'link',
			type: 'string',
			default: '={{ $json.url }}',
			placeholder: 'e.g. https://example.com/report.csv',
			description:
				'The address of the file. Share links of Google Sheets, Google Drive, Dropbox, OneDrive, SharePoint and GitHub work too.',
			displayOptions: { show: { source: ['link'] } },
		},
		authenticationField('authentication', 'Authentication', { source: ['link'] }),
		{
			displayName: 'Input Binary Field',
			name: 'binaryField',
			type: 'string',
			default: 'data',
			description: 'The name of the binary field that holds the file',
			displayOptions: { show: { source: ['binary'] } },
		},
		...perStore(({ value, example }) => ({
			displayName: 'Source Path',
			name: 'sourcePath',
			type: 'string',
			default: '',
			required: true,
			placeholder: `e.g. ${example}/sales.csv`,
			displayOptions: { show: { source: [value] } },
		})),
	];
}
