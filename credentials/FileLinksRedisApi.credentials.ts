import type { ICredentialType, Icon, INodeProperties } from 'n8n-workflow';

export class FileLinksRedisApi implements ICredentialType {
	name = 'fileLinksRedisApi';
	displayName = 'File Links Redis API';
	icon: Icon = { light: 'file:fileLinks.svg', dark: 'file:fileLinks.dark.svg' };

	properties: INodeProperties[] = [
		{
			displayName: 'Host',
			name: 'host',
			type: 'string',
			default: '',
			required: true,
			placeholder: 'e.g. redis.example.com',
		},
		{ displayName: 'Port', name: 'port', type: 'number', default: 6379 },
		{ displayName: 'User Name', name: 'username', type: 'string', default: '' },
		{
			displayName: 'Password',
			name: 'password',
			type: 'string',
			default: '',
			typeOptions: { password: true },
		},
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
