import type { ICredentialType, Icon, INodeProperties } from 'n8n-workflow';

export class FileLinksFtpApi implements ICredentialType {
	name = 'fileLinksFtpApi';
	displayName = 'File Links FTP API';
	icon: Icon = { light: 'file:fileLinks.svg', dark: 'file:fileLinks.dark.svg' };

	properties: INodeProperties[] = [
		{
			displayName: 'Host',
			name: 'host',
			type: 'string',
			default: '',
			required: true,
			placeholder: 'e.g. ftp.example.com',
		},
		{ displayName: 'Port', name: 'port', type: 'number', default: 21 },
		{ displayName: 'User Name', name: 'username', type: 'string', default: '', required: true },
		{
			displayName: 'Password',
			name: 'password',
			type: 'string',
			default: '',
			typeOptions: { password: true },
		},
		{
			displayName: 'TLS',
			name: 'tls',
			type: 'options',
			default: 'explicit',
			options: [
				{ name: 'Explicit', value: 'explicit', description: 'Usually on port 21' },
				{ name: 'Implicit', value: 'implicit', description: 'Usually on port 990' },
				{
					name: 'None',
					value: 'none',
					description: 'The password and the files travel unencrypted',
				},
			],
		},
	];
}
