// npm run bench -- [section] [words of the rows to run]
import { cpus } from 'node:os';
import { benchBatches } from './batches';
import { benchCopying, benchCopyingAtScale } from './copying';
import { benchGrowth } from './growth';
import { benchReading } from './reading';
import { benchSources } from './sources';

const SECTIONS = {
	read: benchReading,
	sources: benchSources,
	copy: benchCopying,
	scale: benchCopyingAtScale,
	batches: benchBatches,
	growth: benchGrowth,
};

async function main(): Promise<void> {
	const [choice] = process.argv.slice(2);
	const names = choice === 'all' ? Object.keys(SECTIONS) : choice ? [choice] : ['read', 'copy'];
	if (!names.every((name) => name in SECTIONS))
		throw new Error(`The sections are ${Object.keys(SECTIONS).join(', ')} and all`);
	console.log(`${cpus().length} cores of ${cpus()[0].model}`);
	for (const name of names) await SECTIONS[name]();
}

main().catch((error) => {
	console.error(error);
	process.exit(1);
});
