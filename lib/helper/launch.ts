import { spawn, type ChildProcess } from 'node:child_process';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { FileError, codeOf } from '../errors';
import { MIB } from '../limits';
import { WORK_FOLDER_PREFIX } from './workFolder';

export const HEAP_VARIABLE = 'FILE_LINKS_HELPER_HEAP_MB';
const HEAP_MB = { least: 256, most: 2048, leastChosen: 64 };

/** n8n's environment holds its secrets, so only settings of the system and of TLS are passed on. */
const PASSED_VARIABLES =
	/^(PATH|HOME|USERPROFILE|SYSTEMROOT|TMPDIR|TE?MP|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|OPENSSL_(CONF|MODULES)|NODE_(EXTRA_CA_CERTS|USE_SYSTEM_CA|TLS_REJECT_UNAUTHORIZED|ICU_DATA))$/i;
const PASSED_FLAGS = /^--(use-\w+-ca|tls-(min|max|cipher)\S+|openssl-\S+|(enable|force)-fips)$/;

/** Nearly all that a job allocates is soon garbage, which young collections free at little cost. */
const COLLECTOR_FLAGS = [
	'--min-semi-space-size=8',
	'--max-semi-space-size=8',
	`--initial-old-space-size=${HEAP_MB.leastChosen}`,
	// Rows that outlive one collection would make V8 put all later ones in the old space.
	'--no-allocation-site-pretenuring',
	// So little survives that waking more threads costs more than they save.
	'--no-parallel-scavenge',
	// For `noteSpent`.
	'--expose-gc',
];

/** A quarter of the machine or container, unless the operator chose a size. */
export function heapMb(): number {
	const chosen = process.env[HEAP_VARIABLE]?.trim();
	if (!chosen) {
		const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
		return Math.round(Math.min(HEAP_MB.most, Math.max(HEAP_MB.least, memory / MIB / 4)));
	}
	if (/^\d+$/.test(chosen) && Number(chosen) >= HEAP_MB.leastChosen) return Number(chosen);
	throw notStarted(`${HEAP_VARIABLE} is not a whole number of ${HEAP_MB.leastChosen} or more`);
}

export function notStarted(cause: string): FileError {
	return new FileError(
		`The helper process could not start: ${cause}`,
		"These nodes do their work in a child process of n8n. n8n's administrator can check its settings, that n8n may start processes, and that the package is installed whole.",
	);
}

export function launch(): ChildProcess {
	const heap = heapMb();
	const ownFlags = [...process.execArgv, ...(process.env.NODE_OPTIONS ?? '').split(/\s+/)];
	const args = [
		...ownFlags.filter((flag) => PASSED_FLAGS.test(flag)),
		`--max-old-space-size=${heap}`,
		...COLLECTOR_FLAGS,
		// No stack trace leaves the helper, and the FTP client records one for every command.
		'--stack-trace-limit=0',
		join(__dirname, 'main.js'),
		WORK_FOLDER_PREFIX,
		String(heap),
	];
	const passed = Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name));
	// glibc would keep a pool of freed memory for each thread.
	const env = { ...Object.fromEntries(passed), MALLOC_ARENA_MAX: '1' };
	try {
		// The last is the pipe for messages, which Windows can use both ways at once only in this mode.
		return spawn(process.execPath, args, {
			env,
			stdio: ['ignore', 'ignore', 'pipe', 'overlapped'],
		});
	} catch (error) {
		throw notStarted(`the system answered ${codeOf(error)}`);
	}
}
