import type { INodeCredentialDescription, INodeProperties } from 'n8n-workflow';

export type Conditions = Record<string, (string | boolean)[]>;

export const CREDENTIAL_TYPES = {
	signIn: {
		label: 'Sign-In',
		first: 'fileLinksSignInApi',
		second: 'fileLinksDestinationSignInApi',
		testedBy: undefined,
	},
	oAuth2: {
		label: 'OAuth2',
		first: 'fileLinksOAuth2Api',
		second: 'fileLinksDestinationOAuth2Api',
		testedBy: undefined,
	},
	s3: {
		label: 'S3',
		first: 'fileLinksS3Api',
		second: 'fileLinksDestinationS3Api',
		testedBy: 'testS3',
	},
	sftp: {
		label: 'SFTP',
		first: 'fileLinksSftpApi',
		second: 'fileLinksDestinationSftpApi',
		testedBy: 'testSftp',
	},
	ftp: {
		label: 'FTP',
		first: 'fileLinksFtpApi',
		second: 'fileLinksDestinationFtpApi',
		testedBy: 'testFtp',
	},
};

export type AccountKind = keyof typeof CREDENTIAL_TYPES;

/** Without this field, the editor puts the credentials beside whichever setting it takes for their cause. */
const CREDENTIALS_GO_HERE: INodeProperties = {
	displayName: 'Credentials',
	name: 'credentials',
	type: 'credentials',
	default: '',
};

/** When an end of the node uses each kind of account. */
export type AccountUse = Partial<Record<AccountKind, Conditions>>;

export const SOURCE_ACCOUNTS: AccountUse = {
	signIn: { source: ['link'], authentication: ['signIn'] },
	oAuth2: { source: ['link'], authentication: ['oAuth2'] },
	s3: { source: ['s3'] },
	sftp: { source: ['sftp'] },
	ftp: { source: ['ftp'] },
};

export function destinationAccounts(selector: string): AccountUse {
	return {
		signIn: { [selector]: ['http'], destinationAuthentication: ['signIn'] },
		oAuth2: { [selector]: ['http'], destinationAuthentication: ['oAuth2'] },
		s3: { [selector]: ['s3'] },
		sftp: { [selector]: ['sftp'] },
		ftp: { [selector]: ['ftp'] },
	};
}

/**
 * A node's credentials, and the fields that show them. n8n takes one entry per type and joins its
 * conditions with "and", so a type that either end may use hangs on a hidden field that both declare.
 */
export function accountsOf(
	source: AccountUse,
	destination: AccountUse = {},
): { credentials: INodeCredentialDescription[]; fields: INodeProperties[] } {
	const credentials: INodeCredentialDescription[] = [];
	const fields: INodeProperties[] = [];
	for (const [kind, { label, first, second, testedBy }] of Object.entries(CREDENTIAL_TYPES)) {
		const [from, to] = [source[kind as AccountKind], destination[kind as AccountKind]];
		const entry = (name: string, displayName: string, show?: Conditions): number =>
			credentials.push({ name, displayName, required: true, testedBy, displayOptions: { show } });
		if (!from || !to) {
			if (from ?? to) entry(first, `${label} Account`, from ?? to);
			continue;
		}
		const gate = `${kind}InUse`;
		entry(first, `${label} Account`, { [gate]: [true] });
		entry(second, `${label} Account of the Destination`, {
			...from,
			...to,
			separateAccounts: [true],
		});
		for (const show of [from, to]) {
			fields.push({
				displayName: `${label} in Use`,
				name: gate,
				type: 'hidden',
				default: true,
				displayOptions: { show },
			});
		}
		fields.push({
			displayName: 'Use Another Account for the Destination',
			name: 'separateAccounts',
			type: 'boolean',
			default: false,
			noDataExpression: true,
			description: 'Whether the destination has its own credential instead of that of the source',
			displayOptions: { show: { ...from, ...to } },
		});
	}
	return { credentials, fields: [...fields, CREDENTIALS_GO_HERE] };
}

export function authenticationField(
	name: string,
	displayName: string,
	show?: Conditions,
): INodeProperties {
	return {
		displayName,
		name,
		type: 'options',
		noDataExpression: true,
		default: 'none',
		options: [
			{ name: 'None', value: 'none', description: 'For public and signed links' },
			{ name: 'Token, Password or API Key', value: 'signIn' },
			{ name: 'OAuth2', value: 'oAuth2' },
		],
		displayOptions: show && { show },
	};
}
