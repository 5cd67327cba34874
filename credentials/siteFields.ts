import type { ICredentialTestRequest, INodeProperties } from 'n8n-workflow';

export const baseUrlField: INodeProperties = {
	displayName: 'Base Address',
	name: 'baseUrl',
	type: 'string',
	default: '',
	required: true,
	placeholder: 'e.g. https://api.example.com/v1',
	description: 'The sign-in goes only to this scheme, host and port. Relative links start here.',
};

export const siteFields: INodeProperties[] = [
	{
		displayName: 'Extra Origins',
		name: 'extraOrigins',
		type: 'string',
		default: '',
		placeholder: 'e.g. https://files.example.com',
		description: 'Further servers that get the sign-in, separated by commas',
	},
	{
		displayName: 'Test Path',
		name: 'testPath',
		type: 'string',
		default: '',
		placeholder: 'e.g. me',
		description: 'A page under the base address that needs the sign-in. Only the test uses it.',
	},
];

const NO_PAGE =
	"The server has no page to test here. Set 'Test Path' to one that needs the sign-in.";

export const siteTest: ICredentialTestRequest = {
	request: {
		baseURL: '={{ $credentials.baseUrl }}',
		url: '={{ $credentials.testPath }}',
		// n8n would take the sign-in along to wherever a redirect leads.
		disableFollowRedirect: true,
	},
	rules: [301, 302, 303, 307, 308, 404, 405].map((value) => ({
		type: 'responseCode',
		properties: { value, message: NO_PAGE },
	})),
};
