import js from '@eslint/js';
import { n8nCommunityNodesPlugin } from '@n8n/eslint-plugin-community-nodes';
import { globalIgnores } from 'eslint/config';
import nodesBase from 'eslint-plugin-n8n-nodes-base';
import globals from 'globals';
import typescript from 'typescript-eslint';

const community = n8nCommunityNodesPlugin.configs.recommendedWithoutN8nCloudSupport;
const basePlugin = { 'n8n-nodes-base': nodesBase };

export default typescript.config(
	globalIgnores(['dist']),
	{
		files: ['**/*.{ts,mts,js,mjs,cjs}'],
		extends: [js.configs.recommended],
		languageOptions: { globals: globals.node },
	},
	{ files: ['**/*.{ts,mts}'], extends: [typescript.configs.recommended] },
	{
		files: ['{credentials,lib,nodes}/**/*.ts'],
		languageOptions: { parserOptions: { projectService: true } },
		rules: {
			'no-console': 'error',
			'@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
			'@typescript-eslint/no-floating-promises': 'error',
		},
	},
	// Tests and their tools need no types.
	{ files: ['{test,bench}/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
	{ ...community, files: ['{credentials,nodes}/**/*.ts', 'package.json'] },
	{
		files: ['package.json'],
		plugins: basePlugin,
		languageOptions: {
			parser: typescript.parser,
			parserOptions: { extraFileExtensions: ['.json'] },
		},
		rules: nodesBase.configs.community.rules,
	},
	{
		files: ['credentials/**/*.ts'],
		plugins: basePlugin,
		rules: nodesBase.configs.credentials.rules,
	},
	{ files: ['nodes/**/*.ts'], plugins: basePlugin, rules: nodesBase.configs.nodes.rules },
);
