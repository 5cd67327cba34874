import { hash } from 'node:crypto';
import { FileError } from '../../errors';
import type { SftpAccount } from './account';

/** `keyType` tells which of its keys the server showed, as it may have others. */
export class WrongHostKey extends FileError {
	constructor(
		message: string,
		advice: string,
		readonly keyType: string,
	) {
		super(message, advice);
	}
}

function digestOf(key: Buffer): string {
	return hash('sha256', key, 'base64').replace(/=+$/, '');
}

/** Takes fingerprints with or without their "SHA256:", and whole public keys. */
function pinnedDigests(text: string): string[] {
	return (text.match(/[A-Za-z\d+/]{43,}/g) ?? []).flatMap((word) => {
		if (word.length === 43) return [word];
		return word.startsWith('AAAA') ? [digestOf(Buffer.from(word, 'base64'))] : [];
	});
}

export function hostKeyRefusal(
	key: Buffer,
	{ hostKey, hostKeySetting }: SftpAccount,
	place: string,
): FileError | undefined {
	const [digest, pinned] = [digestOf(key), pinnedDigests(hostKey)];
	if (pinned.includes(digest)) return undefined;
	const [owner, label] = hostKeySetting ? ['node', hostKeySetting] : ['credential', 'Host Key'];
	if (pinned.length > 0) {
		return new WrongHostKey(
			`The key of ${place} is not the ${owner}'s '${label}'. It presents SHA256:${digest}`,
			`No sign-in was sent. If the server's owner confirms this fingerprint, paste it into '${label}'.`,
			key.toString('latin1', 4, 4 + key.readUInt32BE(0)),
		);
	}
	const fault = hostKey.trim()
		? `The ${owner}'s '${label}' is not a SHA256 fingerprint`
		: `The ${owner} has no '${label}'`;
	return new FileError(
		`${fault}. ${place} presents SHA256:${digest}`,
		`Confirm this fingerprint with the server's owner, then paste it into '${label}'.`,
	);
}
