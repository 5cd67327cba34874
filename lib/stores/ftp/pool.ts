import { Client, FTPError } from 'basic-ftp';
import { unlessAborted } from '../../abort';
import { FileError, connectionLost, networkError } from '../../errors';

export type { Client };

export interface FtpAccount {
	host: string;
	port: number;
	username: string;
	password: string;
	tls: 'explicit' | 'implicit' | 'none';
}

export function replyOf(error: unknown): { code: number; message: string } | undefined {
	return error instanceof FTPError ? error : undefined;
}

/** An FTP connection does one thing at a time, so each file borrows one. */
export class FtpPool {
	readonly place: string;
	private readonly all = new Set<Client>();
	private readonly signingIn = new Set<Client>();
	private readonly idle: Client[] = [];
	private readonly waiting: (() => void)[] = [];
	private refusal?: FileError;

	constructor(
		private readonly account: FtpAccount,
		private readonly timeoutMs: number,
		private most: number,
	) {
		this.place = `${account.host}:${account.port}`;
	}

	/** A cancel closes the connection, which is the only sure way to stop an FTP transfer. */
	async use<T>(work: (client: Client) => Promise<T>, signal?: AbortSignal): Promise<T> {
		const borrowing = this.borrow();
		const client = await (signal ? unlessAborted(borrowing, signal) : borrowing).catch(
			(error: unknown) => {
				borrowing.then((unused) => this.giveBack(unused)).catch(() => {});
				throw error;
			},
		);
		const stop = (): void => client.close();
		signal?.addEventListener('abort', stop);
		try {
			return await work(client);
		} catch (error) {
			if (!replyOf(error)) client.close();
			throw error;
		} finally {
			signal?.removeEventListener('abort', stop);
			this.giveBack(client);
		}
	}

	close(): void {
		this.refusal ??= connectionLost(this.place).final();
		for (const client of this.all) {
			// basic-ftp's own close would leave a TLS handshake waiting for its timeout.
			if (this.signingIn.has(client)) client.ftp.socket.destroy(new Error('Closed'));
			else client.close();
		}
		for (const wake of this.waiting.splice(0)) wake();
	}

	private async borrow(): Promise<Client> {
		for (;;) {
			if (this.refusal) throw this.refusal;
			const idle = this.idle.pop();
			if (idle && !idle.closed) return idle;
			if (idle) {
				idle.close();
				this.all.delete(idle);
			} else if (this.all.size >= this.most) {
				await new Promise<void>((wake) => this.waiting.push(wake));
			} else {
				const client = await this.connect();
				if (client) return client;
			}
		}
	}

	private giveBack(client: Client): void {
		this.idle.push(client);
		this.waiting.shift()?.();
	}

	/** Gives nothing if the server takes no further connection, so that the ones there are get shared. */
	private async connect(): Promise<Client | undefined> {
		const { host, port, username: user, password, tls } = this.account;
		const client = new Client(this.timeoutMs, { allowSeparateTransferHost: false });
		this.all.add(client);
		this.signingIn.add(client);
		try {
			const secure = tls === 'implicit' ? tls : tls === 'explicit';
			await client.access({ host, port, user, password, secure, secureOptions: { host } });
			return client;
		} catch (error) {
			client.close();
			this.all.delete(client);
			const reply = replyOf(error);
			const isFull = reply && (reply.code === 421 || /too many|maximum/i.test(reply.message));
			if (isFull && this.all.size > 0) return void (this.most = this.all.size);
			if (reply && reply.code >= 500) this.refusal = this.signInRefusal(reply.code);
			for (const wake of this.waiting.splice(0)) wake();
			throw this.refusal ?? networkError(error, this.place);
		} finally {
			this.signingIn.delete(client);
		}
	}

	private signInRefusal(code: number): FileError {
		return code === 530
			? new FileError(
					`${this.place} refused the sign-in`,
					"Check the credential's user name, password and 'TLS'.",
				)
			: new FileError(
					`${this.place} does not accept the credential's 'TLS' setting (reply ${code})`,
					"Ask the server's owner which kind of TLS it uses.",
				);
	}
}
