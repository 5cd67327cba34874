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
			'no-restricted-syntax': [
				'error',
				{
					selector: ':function :function[generator=true]',
					message:
						'Make this generator a method or a top-level function. V8 keeps all that an inner one can reach until a full collection.',
				},
			],
		},
	},
	// Tests and their tools need no types.
	{ files: ['{test,bench}/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
	{
		files: ['test/**'],
		rules: {
			'no-restricted-syntax': [
				'error',
				{
					selector:
						'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
					message: 'Await this property, or it cannot fail its test.',
				},
			],
		},
	},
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
	// n8n's rules that cannot apply, each with its reason.
	{
		rules: {
			// Streaming needs libraries, which is why this is not a verified Cloud node.
			'@n8n/community-nodes/no-runtime-dependencies': 'off',
			// `prepare` builds an install from a git URL. n8n's installer runs no scripts.
			'@n8n/community-nodes/no-forbidden-lifecycle-scripts': 'off',
			// The project has no web or mail address to name.
			'@n8n/community-nodes/require-homepage': 'off',
			'@n8n/community-nodes/valid-author': 'off',
			'n8n-nodes-base/cred-class-field-documentation-url-missing': 'off',
			// It cannot see `testedBy` in a list that a function builds. test/n8n runs every test.
			'@n8n/community-nodes/credential-test-required': 'off',
			// Faults become n8n errors in one place, which first takes the links out of them.
			'@n8n/community-nodes/require-node-api-error': 'off',
			// They demand the literal 'main', which n8n's newer node-connection-type-literal forbids.
			'n8n-nodes-base/node-class-description-inputs-wrong-regular-node': 'off',
			'n8n-nodes-base/node-class-description-outputs-wrong': 'off',
			// It takes a default that is a named constant for a missing one. tsc demands a default.
			'n8n-nodes-base/node-param-default-missing': 'off',
		},
	},
	{
		// A credential's test is given no other way to send a request.
		files: ['nodes/signIn/signInTest.ts', 'nodes/stores/s3Test.ts'],
		rules: { '@n8n/community-nodes/no-deprecated-workflow-functions': 'off' },
	},
	{
		// A model must not choose what is overwritten or deleted.
		files: ['nodes/{ImportFiles,ManageFiles,TransferFile}/*.node.ts'],
		rules: { '@n8n/community-nodes/node-usable-as-tool': 'off' },
	},
	{
		// Their `{ name, value }` pairs are HTTP headers, not labels.
		files: ['nodes/signIn/own.ts', 'nodes/TransferFile/{plan,s3Settings}.ts'],
		rules: {
			'n8n-nodes-base/node-param-display-name-miscased': 'off',
			'n8n-nodes-base/node-param-display-name-miscased-id': 'off',
		},
	},
);
