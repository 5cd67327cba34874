import { certificate } from './certificate';
import { lacks, type Program } from './programs';
import { scratchFolder } from './scratch';

/** Does once what the workers would otherwise race for. */
export default function setup() {
	process.env.FILE_LINKS_SCRATCH = scratchFolder('tests');
	certificate();
	for (const name of ['minio', 'sshd', 'python3', 'redis-server'] satisfies Program[]) lacks(name);
}
