import type { ICredentialType, Icon, INodeProperties } from 'n8n-workflow';
import { serverFields } from './serverFields';

export class FileLinksRedisApi implements ICredentialType {
	name = 'fileLinksRedisApi';
	displayName = 'File Links Redis API';
	icon: Icon = { light: 'file:fileLinks.svg', dark: 'file:fileLinks.dark.svg' };

	properties: INodeProperties[] = [
		...serverFields('redis', 6379, false),
		{ displayName: 'Database Number', name: 'database', type: 'number', default: 0 },
		{
			displayName: 'TLS',
			name: 'tls',
			type: 'boolean',
			default: false,
			description: 'Whether to connect with TLS',
		},
	];
}
