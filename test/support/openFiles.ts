import { readdirSync, readlinkSync } from 'node:fs';

/** The package's temporary files that a process holds open. They have no name on disk, so only Linux tells. */
export function openTemporaryFiles(pid = process.pid): string[] {
	const targets = (process.platform === 'linux' ? readdirSync(`/proc/${pid}/fd`) : []).map((fd) => {
		try {
			return readlinkSync(`/proc/${pid}/fd/${fd}`);
		} catch {
			return '';
		}
	});
	return targets.filter((target) => /\/n8n-file-links-|n8n-partial/.test(target));
}
