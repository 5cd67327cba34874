import { createHash } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import { Client, type SFTPWrapper } from 'ssh2';
import { FileError, connectionLost, networkError, stalled } from '../../errors';

export interface SftpAccount {
	host: string;
	port: number;
	username: string;
	password?: string;
	privateKey?: string;
	passphrase?: string;
	/** `SHA256:...`, as OpenSSH prints it. */
	hostKey: string;
}

type Done<T> = (error?: Error | null, result?: T) => void;

/** Node computes these natively. ssh2's ChaCha20 runs in JavaScript. */
const FASTEST_CIPHERS = ['aes128-gcm@openssh.com', 'aes256-gcm@openssh.com'] as const;

function hostKeyRefusal(key: Buffer, account: SftpAccount, place: string): FileError | undefined {
	const fingerprint = `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
	const pinned: string[] = account.hostKey.match(/SHA256:[A-Za-z\d+/]+/g) ?? [];
	if (pinned.includes(fingerprint)) return undefined;
	return pinned.length === 0
		? new FileError(
				`The credential has no 'Host Key'. ${place} presents ${fingerprint}`,
				"Confirm this fingerprint with the server's owner, then paste it into 'Host Key'.",
			)
		: new FileError(
				`The key of ${place} is not the credential's 'Host Key'. It presents ${fingerprint}`,
				"No sign-in was sent. If the server's owner confirms this fingerprint, paste it into 'Host Key'.",
			);
}

/** n8n's password fields hold one line, so a pasted key arrives with its line breaks made spaces. */
function withLineBreaks(key: string): string {
	const [, begin, headers, body, end] =
		/(-----BEGIN [A-Z ]+-----)\s*(Proc-Type:\s*\S+\s+DEK-Info:\s*\S+)?([^]*?)(-----END [A-Z ]+-----)/.exec(
			key,
		) ?? [];
	if (!begin) return key;
	const lines = body.replace(/\s+/g, '').match(/.{1,64}/g) ?? [];
	return [begin, ...(headers ? [headers.replace(/\s+(?=DEK)/, '\n'), ''] : []), ...lines, end].join(
		'\n',
	);
}

/** ssh2 writes each packet in three pieces. Corking sends all of a turn's pieces in one call. */
function corkEachTurn(socket: Socket): void {
	const write = socket.write.bind(socket) as (...args: unknown[]) => boolean;
	socket.write = (...args: unknown[]) => {
		if (socket.writableCorked === 0) {
			socket.cork();
			process.nextTick(() => socket.uncork());
		}
		return write(...args);
	};
}

/** One SSH connection. Its requests always settle, also when it stalls or ends. */
export class SftpSession {
	readonly ready: Promise<this>;
	fault?: FileError;
	openFiles = 0;
	private sftp!: SFTPWrapper;
	private readonly socket: Socket;
	private readonly waiting = new Set<(error: FileError) => void>();
	private readonly watchdog: NodeJS.Timeout;

	constructor(
		account: SftpAccount,
		private readonly place: string,
		timeoutMs: number,
	) {
		this.watchdog = setTimeout(() => this.waiting.size > 0 && this.end(stalled(place)), timeoutMs);
		this.socket = connect({
			host: account.host,
			port: account.port,
			noDelay: true,
			keepAlive: true,
			autoSelectFamily: true,
		});
		this.socket.on('error', (error) => this.end(networkError(error, place)));
		this.socket.on('close', () => this.end());
		corkEachTurn(this.socket);
		this.ready = this.call<SFTPWrapper>((_, done) => this.signIn(account, done)).then(
			(sftp) => {
				this.sftp = sftp.on('error', () => this.end()).on('close', () => this.end());
				return this;
			},
			() => {
				this.end(
					new FileError(
						`${place} does not offer SFTP to this account`,
						"Check with the server's owner.",
					),
				);
				throw this.fault as FileError;
			},
		);
	}

	/** Rejects with the server's status, or with a FileError if the connection is gone. */
	call<T = void>(request: (sftp: SFTPWrapper, done: Done<T>) => void): Promise<T> {
		return new Promise((resolve, reject) => {
			if (this.fault) return reject(this.fault);
			if (this.waiting.size === 0) this.watchdog.refresh();
			const done: Done<T> = (error, result) => {
				this.waiting.delete(reject);
				if (!this.fault) this.watchdog.refresh();
				if (error) reject(error);
				else resolve(result as T);
			};
			this.waiting.add(reject);
			try {
				request(this.sftp, done);
			} catch (error) {
				done(error as Error);
			}
		});
	}

	async open(path: string, mode: 'r' | 'w'): Promise<{ handle: Buffer; close(): Promise<void> }> {
		const handle = await this.call<Buffer>((sftp, done) => sftp.open(path, mode, done));
		this.openFiles++;
		const close = (): Promise<void> => {
			this.openFiles--;
			return this.call((sftp, done) => sftp.close(handle, done));
		};
		return { handle, close };
	}

	end(fault = connectionLost(this.place)): void {
		this.fault ??= fault;
		clearTimeout(this.watchdog);
		this.socket.destroy();
		for (const reject of this.waiting) reject(this.fault);
		this.waiting.clear();
	}

	private signIn(account: SftpAccount, done: Done<SFTPWrapper>): void {
		const { place } = this;
		const { username, password, privateKey, passphrase } = account;
		const client = new Client()
			.on('ready', () => client.sftp(done))
			.on('keyboard-interactive', (_name, _text, _language, prompts, answer) =>
				answer(prompts.map(() => password ?? '')),
			)
			.on('error', ({ level }) =>
				this.end(
					level === 'client-authentication'
						? new FileError(
								`${place} refused the sign-in`,
								"Check the credential's user name, and its password or key.",
							)
						: level === 'handshake'
							? new FileError(
									`No SSH connection could be agreed with ${place}`,
									'The server may offer only outdated algorithms.',
								)
							: undefined,
				),
			);
		try {
			client.connect({
				sock: this.socket,
				username,
				password: password || undefined,
				privateKey: privateKey ? withLineBreaks(privateKey) : undefined,
				passphrase: passphrase || undefined,
				tryKeyboard: Boolean(password),
				readyTimeout: 0,
				algorithms: {
					cipher: { remove: [...FASTEST_CIPHERS], prepend: [...FASTEST_CIPHERS], append: [] },
				},
				hostVerifier: (key: Buffer) => {
					const refusal = hostKeyRefusal(key, account, place);
					if (refusal) this.end(refusal);
					return !refusal;
				},
			});
		} catch {
			this.end(
				new FileError(
					"The credential's 'Private Key' cannot be read",
					"Paste the whole key, and check 'Passphrase'.",
				),
			);
		}
	}
}
