import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// The test runner names one folder for all its workers, and removes it itself.
const root =
	process.env.FILE_LINKS_SCRATCH ?? mkdtempSync(join(realpathSync(tmpdir()), 'file-links-'));
if (!process.env.FILE_LINKS_SCRATCH)
	process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new folder that is gone when the command ends. */
export function scratchFolder(name: string): string {
	return mkdtempSync(join(root, `${name}-`));
}
