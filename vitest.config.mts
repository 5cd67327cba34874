import { defineConfig } from 'vitest/config';

const shared = {
	globalSetup: 'test/support/globalSetup.ts',
	testTimeout: 60_000,
	hookTimeout: 120_000,
};
const slow = { ...shared, testTimeout: 1_800_000, hookTimeout: 1_800_000, fileParallelism: false };
/** These start a process for each case or run for long, so they go with the servers. */
const heavy = ['test/promises/{faults,helper,limits,soak}.test.ts'];
const seeded = ['test/**/*.property.test.ts', 'test/promises/*.test.ts'];

export default defineConfig({
	test: {
		maxWorkers: 2,
		projects: [
			{
				test: {
					...shared,
					name: 'quick',
					include: ['test/**/*.test.ts'],
					exclude: ['test/n8n/**', 'test/servers/**', ...heavy],
				},
			},
			{ test: { ...shared, name: 'servers', include: ['test/servers/**/*.test.ts', ...heavy] } },
			{ test: { ...slow, name: 'long', include: seeded, env: { FILE_LINKS_LONG: 'true' } } },
			{
				test: {
					...slow,
					name: 'n8n',
					include: ['test/n8n/*.test.ts'],
					testTimeout: 600_000,
					globalSetup: [shared.globalSetup, 'test/support/n8n/globalSetup.ts'],
				},
			},
		],
	},
});
