import {
	createCredentialChain,
	fromEnv,
	fromHttp,
	fromInstanceMetadata,
	fromTemporaryCredentials,
	fromTokenFile,
} from '@aws-sdk/credential-providers';
import { FileError } from '../../errors';
import type { Exchange } from '../../http/exchange';
import type { HeaderMap } from '../../http/transport';
import type { RenewKeys, S3Keys } from './account';

export interface Role {
	arn: string;
	externalId?: string;
	sessionName: string;
	region: string;
	/** Who assumes the role. */
	caller: S3Keys | 'machine';
}

/** The parts of a request from AWS's library that STS needs. */
interface StsRequest {
	protocol: string;
	hostname: string;
	port?: number;
	path: string;
	method: string;
	headers: HeaderMap;
	body?: string;
}

type ClientConfig = NonNullable<Parameters<typeof fromTemporaryCredentials>[0]['clientConfig']>;

/** Sends the library's requests through our transport, so the proxy and egress rules hold. */
function stsConfig(region: string, exchange: Exchange): ClientConfig {
	async function handle(request: StsRequest): Promise<{ response: object }> {
		const { protocol, hostname, port, path, method, headers, body } = request;
		const url = `${protocol}//${hostname}${port ? `:${port}` : ''}${path}`;
		const answer = await exchange({ url, method, headers, body });
		return { response: { statusCode: answer.status, headers: {}, body: answer.body } };
	}
	// Repeats are left to the file's one budget of retries.
	return { region, maxAttempts: 1, requestHandler: { handle } };
}

/** The sources that n8n itself takes, in its order. Profiles in the home folder are not among them. */
function machineKeys(clientConfig: ClientConfig): () => Promise<S3Keys> {
	// The library reads this switch only in its default chain.
	const mayAskInstance = (process.env.AWS_EC2_METADATA_DISABLED || 'false') === 'false';
	const chain = createCredentialChain(
		fromEnv(),
		fromTokenFile({ clientConfig }),
		fromHttp(),
		...(mayAskInstance ? [fromInstanceMetadata()] : []),
	);
	return () =>
		chain().catch((error: unknown) => {
			if (error instanceof FileError) throw error;
			throw new FileError(
				'The machine that runs n8n has no AWS identity to assume the role with',
				"Give it one, or turn off the credential's 'Use System Credentials'.",
			);
		});
}

/** Only STS's fixed code is shown, since its message repeats the request. */
function stsError(error: unknown): FileError {
	if (error instanceof FileError) return error;
	const { name, $metadata } = error as Error & { $metadata?: { httpStatusCode?: number } };
	const code = /^\w{1,60}$/.test(name) ? ` (${name})` : '';
	if (($metadata?.httpStatusCode ?? 0) >= 500 || name.startsWith('Throttling'))
		return new FileError(`AWS could not give the role's keys${code}`, 'Try again later.', {});
	return new FileError(
		`AWS did not let the credential assume its role${code}`,
		"Check the credential's keys, 'Role ARN' and 'External ID', and the role's trust policy.",
	);
}

/** The library keeps the keys, and renews them before they expire. */
export function roleKeys(role: Role, exchange: Exchange): RenewKeys {
	const clientConfig = stsConfig(role.region, exchange);
	const createProvider = (): ReturnType<typeof fromTemporaryCredentials> =>
		fromTemporaryCredentials({
			params: { RoleArn: role.arn, RoleSessionName: role.sessionName, ExternalId: role.externalId },
			masterCredentials: role.caller === 'machine' ? machineKeys(clientConfig) : role.caller,
			clientConfig,
		});
	let provide = createProvider();
	return async (areExpired) => {
		// With a slow clock here, the library still takes its keys for good.
		if (areExpired) provide = createProvider();
		try {
			const { accessKeyId, secretAccessKey, sessionToken, expiration } = await provide();
			return { accessKeyId, secretAccessKey, sessionToken, expiresMs: expiration?.getTime() ?? 0 };
		} catch (error) {
			throw stsError(error);
		}
	};
}
