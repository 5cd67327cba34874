const { rm } = require('node:fs/promises');
const { dest, src } = require('gulp');

exports.clean = () => rm('dist', { recursive: true, force: true });

// n8n looks for icons and search words beside the compiled files.
exports.assets = () =>
	src('{nodes,credentials}/**/*.{svg,node.json}', { base: '.', encoding: false }).pipe(
		dest('dist'),
	);
