import { FileError, missingFile } from '../../errors';
import { statusError } from '../../http/status';
import type { Answer } from '../../http/transport';

/** The text of the first element of that name. S3's answers are flat enough for this. */
export function xmlText(xml: string, name: string): string | undefined {
	return new RegExp(`<${name}>([^<]*)</${name}>`).exec(xml)?.[1];
}

/** Only S3's fixed code is shown. Its message may repeat the request. */
export function errorCodeIn(xml: string): string | undefined {
	return /<Error>[^]*?<Code>([A-Za-z\d.]{1,60})</.exec(xml)?.[1];
}

const PERMISSIONS: Record<string, string> = {
	GET: 's3:GetObject',
	HEAD: 's3:GetObject and s3:ListBucket',
};
const PASSING_CODES = [
	'InternalError',
	'SlowDown',
	'RequestTimeout',
	'IncompleteBody',
	'NoSuchUpload',
];

export function credentialRefusal(code = ''): FileError | undefined {
	if (
		/^(InvalidAccessKeyId|SignatureDoesNotMatch|InvalidToken|ExpiredToken|InvalidTokenId)$/.test(
			code,
		)
	) {
		return new FileError(
			`S3 does not accept the credential (${code})`,
			'Check its keys and session token.',
		);
	}
	if (/^(AuthorizationHeaderMalformed|PermanentRedirect|InvalidRegion)$/.test(code)) {
		return new FileError(
			`S3 expects another region (${code})`,
			"Set the credential's 'Region' to that of the bucket.",
		);
	}
	return code === 'RequestTimeTooSkewed'
		? new FileError("S3 refuses the time on n8n's clock", 'Set the clock right.')
		: undefined;
}

export function s3Error(
	answer: Answer,
	xml: string,
	method: string,
	path: string,
	host: string,
): FileError {
	const code = errorCodeIn(xml) ?? (answer.status === 301 ? 'PermanentRedirect' : undefined);
	const refusal = credentialRefusal(code);
	if (refusal) return refusal;
	if (code === 'NoSuchBucket') {
		return new FileError(
			`There is no bucket ${path.split('/')[0]} at ${host}`,
			'Create it, or correct the start of the path.',
		);
	}
	if (answer.status === 403) {
		return new FileError(
			`S3 denied access to ${path}. It needs the permission ${PERMISSIONS[method] ?? 's3:PutObject'}`,
			"Check the credential's keys, and grant that permission.",
		);
	}
	if (answer.status === 404 && code !== 'NoSuchUpload') return missingFile(`${path} on ${host}`);
	const { message, advice, retry } = statusError(answer, host);
	return new FileError(
		code ? `${message} (${code})` : message,
		advice,
		retry ?? (PASSING_CODES.includes(code ?? '') ? {} : undefined),
	);
}
