import { TLSSocket } from 'node:tls';
import type { FTPContext, FTPResponse } from 'basic-ftp';
import {
	connectForPassiveTransfer,
	parseEpsvResponse,
	parsePasvResponse,
} from 'basic-ftp/dist/transfer';
import { FileError } from '../../errors';
import { placeOf } from '../folders/servers';
import type { FtpAccount } from './account';
import { replyOf } from './replies';
import { certificateRefusal } from './tls';

const PORT_READERS = {
	EPSV: parseEpsvResponse,
	PASV: (reply: string): number => parsePasvResponse(reply).port,
};

/** For each encrypted data connection, whether it proved to lead to the server. */
const handshakes = new WeakMap<object, Promise<boolean>>();

/** basic-ftp may start an upload before the handshake has ended. */
export async function isReadyForData({ dataSocket }: FTPContext): Promise<boolean> {
	return dataSocket !== undefined && (await (handshakes.get(dataSocket) ?? true));
}

function watch(ftp: FTPContext, account: FtpAccount): void {
	const socket = ftp.dataSocket;
	if (!socket) return;
	// A server that refuses a file may reset this connection first. basic-ftp would then close the
	// other one too, and lose the reply. A transfer under way still notices the reset by itself.
	socket.removeAllListeners('error').on('error', () => {});
	socket.removeListener('close', socket.listeners('close').at(-1) as () => void);
	socket.setNoDelay();
	if (!(socket instanceof TLSSocket)) return;
	const handshake = new Promise<boolean>((resolve) => {
		socket.once('close', () => resolve(false));
		socket.once('secureConnect', () => {
			// Only the server that was checked at the sign-in can resume its session.
			const refusal = socket.isSessionReused() ? undefined : certificateRefusal(socket, account);
			if (refusal) ftp.closeWithError(refusal);
			// While the handshake's last write is under way, Node ends a socket without TLS's closing
			// message. A server would take an empty file for a broken one.
			setImmediate(resolve, !refusal);
		});
	});
	handshakes.set(socket, handshake);
}

/**
 * Opens data connections, always to the host of the control connection: a server behind a router
 * often names an address that cannot be reached, and none may send us to a third party.
 */
export function passiveMode(account: FtpAccount): (ftp: FTPContext) => Promise<FTPResponse> {
	let commands: (keyof typeof PORT_READERS)[] = ['EPSV', 'PASV'];
	return async (ftp) => {
		let fault: unknown;
		for (const command of commands) {
			try {
				const reply = await ftp.request(command);
				const port = PORT_READERS[command](reply.message);
				await connectForPassiveTransfer(ftp.socket.remoteAddress ?? account.host, port, ftp);
				watch(ftp, account);
				commands = [command];
				return reply;
			} catch (error) {
				if (ftp.closed) throw error;
				fault = error;
			}
		}
		if (replyOf(fault)) throw fault;
		throw new FileError(
			`${placeOf(account)} accepts the sign-in, but its passive ports for files cannot be reached`,
			"Ask the server's owner to open them in the firewall.",
			{},
		);
	};
}
