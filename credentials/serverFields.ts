import type { INodeProperties } from 'n8n-workflow';

/** Where a server is and who signs in there. */
export function serverFields(protocol: string, port: number, needsUser = true): INodeProperties[] {
	return [
		{
			displayName: 'Host',
			name: 'host',
			type: 'string',
			default: '',
			required: true,
			placeholder: `e.g. ${protocol}.example.com`,
		},
		{ displayName: 'Port', name: 'port', type: 'number', default: port },
		{
			displayName: 'User Name',
			name: 'username',
			type: 'string',
			default: '',
			required: needsUser,
		},
		{
			displayName: 'Password',
			name: 'password',
			type: 'string',
			typeOptions: { password: true },
			default: '',
		},
	];
}
