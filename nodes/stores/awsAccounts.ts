// n8n's own credentials for S3, as the store takes them.
import { FileError } from '../../lib/errors';
import type { Exchange } from '../../lib/http/exchange';
import {
	keysOf,
	regionOf,
	type RenewKeys,
	type S3Account,
	type S3Keys,
} from '../../lib/stores/s3/account';
import type { Role } from '../../lib/stores/s3/roleKeys';
import type { DomainSetting } from '../signIn/context';

/** The fields of all these types. n8n leaves out those that its form does not show. */
interface Fields extends DomainSetting, Partial<S3Keys> {
	region?: string;
	endpoint?: string;
	forcePathStyle?: boolean;
	ignoreSSLIssues?: boolean;
	temporaryCredentials?: boolean;
	customEndpoints?: boolean;
	s3Endpoint?: string;
	useSystemCredentialsForRole?: boolean;
	stsAccessKeyId?: string;
	stsSecretAccessKey?: string;
	stsSessionToken?: string;
	roleArn?: string;
	externalId?: string;
	roleSessionName?: string;
}

export interface S3Access {
	account: S3Account;
	/** Set for a role. It runs in n8n's process, which alone has the machine's AWS settings. */
	renewKeys?: RenewKeys;
}

const MACHINE_SWITCH = 'N8N_AWS_SYSTEM_CREDENTIALS_ACCESS_ENABLED';

function allowedDomainsOf(fields: Fields): string[] | undefined {
	const { allowedHttpRequestDomains: mode = 'all', allowedDomains = '' } = fields;
	if (mode === 'all') return undefined;
	const listed = mode === 'domains' ? allowedDomains.split(',') : [];
	return listed.map((domain) => domain.trim().toLowerCase().replace(/\.$/, '')).filter(Boolean);
}

function accountOf(fields: Fields): S3Account {
	const { endpoint = '', region = '', accessKeyId = '', secretAccessKey = '' } = fields;
	return {
		endpoint,
		region,
		accessKeyId,
		secretAccessKey,
		sessionToken: fields.sessionToken,
		forcePathStyle: fields.forcePathStyle === true,
		acceptsAnyCertificate: fields.ignoreSSLIssues === true,
		allowedDomains: allowedDomainsOf(fields),
	};
}

function awsAccountOf(fields: Fields): S3Account {
	const { region = '', customEndpoints, s3Endpoint = '' } = fields;
	return accountOf({
		...fields,
		endpoint: customEndpoints ? s3Endpoint.replaceAll('{region}', regionOf({ region })) : '',
		sessionToken: fields.temporaryCredentials ? fields.sessionToken : undefined,
	});
}

function callerOf(fields: Fields): Role['caller'] {
	if (!fields.useSystemCredentialsForRole) {
		const { stsAccessKeyId: accessKeyId = '', stsSecretAccessKey: secretAccessKey = '' } = fields;
		return keysOf({ accessKeyId, secretAccessKey, sessionToken: fields.stsSessionToken });
	}
	if (/^(true|1)$/i.test(process.env[MACHINE_SWITCH] ?? '')) return 'machine';
	throw new FileError(
		"This n8n does not let credentials use the machine's own AWS identity",
		`Turn off the credential's 'Use System Credentials', or ask n8n's administrator to set ${MACHINE_SWITCH}.`,
	);
}

function roleKeysOf(fields: Fields, exchange: Exchange): RenewKeys {
	const role: Role = {
		arn: fields.roleArn?.trim() ?? '',
		externalId: fields.externalId?.trim() || undefined,
		sessionName: fields.roleSessionName?.trim() || 'n8n-session',
		region: regionOf({ region: fields.region ?? '' }),
		caller: callerOf(fields),
	};
	let loading: Promise<RenewKeys> | undefined;
	return async (areExpired) => {
		loading ??= import('../../lib/stores/s3/roleKeys.js').then(({ roleKeys }) =>
			roleKeys(role, exchange),
		);
		return await (
			await loading
		)(areExpired);
	};
}

export function s3AccessOf(credentialType: string, fields: Fields, exchange: Exchange): S3Access {
	if (credentialType === 'awsAssumeRole')
		return { account: awsAccountOf(fields), renewKeys: roleKeysOf(fields, exchange) };
	return { account: credentialType === 'aws' ? awsAccountOf(fields) : accountOf(fields) };
}
