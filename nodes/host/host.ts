import type { IBinaryData, IExecuteFunctions, ResolvedFilePath } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import { runOneJob } from '../../lib/helper/helper';
import type { Host, Side } from '../../lib/host';
import type { Exchange } from '../../lib/http/exchange';
import type { SignIn } from '../../lib/http/signIn';
import type { TargetSpec } from '../../lib/jobs/locations';
import type { NetworkSettings } from '../../lib/jobs/network';
import { remembered } from '../../lib/remember';
import type { StoreKind } from '../../lib/stores/stores';
import { ARCHIVE_CREDENTIAL, REDIS_CREDENTIAL } from '../fields/credentialNames';
import { Parameters } from '../run/parameters';
import { signInOf } from '../signIn';
import { accessOf } from '../stores/accounts';
import type { Access } from '../stores/definition';
import { readBinary, saveBinary } from './binary';
import { isExecuting, type NodeContext } from './context';
import { credentialOf } from './credentials';
import { fileRuleOf } from './internals';
import { networkRules } from './network';

/** The Host of one node run, with what stays on n8n's side. */
export interface NodeHost extends Host {
	savedBinaries: IBinaryData[];
	/** Answers `targetsFor`, for each copy under way. */
	targetMakers: Map<string, (name: string) => Promise<TargetSpec[]>>;
}

export function hostOf(context: NodeContext, settings: NetworkSettings): NodeHost {
	// Only jobs of nodes with input items ask for binary data.
	const executing = context as IExecuteFunctions;
	const savedBinaries: IBinaryData[] = [];
	const targetMakers: NodeHost['targetMakers'] = new Map();
	const begun = new Set<string>();
	const signIn = remembered((side: Side) => signInOf(context, side) as Promise<SignIn>);
	const rules = networkRules(context);
	// Loading undici here could replace the dispatcher of n8n's own requests.
	const exchange: Exchange = (request) => runOneJob('exchange', request, rules, settings);
	const accesses: Record<string, Promise<Access>> = {};
	const access = (side: Side, store: StoreKind): Promise<Access> =>
		(accesses[`${side} ${store}`] ??= accessOf(context, side, store, exchange));

	return {
		savedBinaries,
		targetMakers,
		...rules,

		account: async (side, store) => (await access(side, store)).account,
		async renewKeys(side, store, areExpired) {
			const { account, renewKeys } = await access(side, store);
			return (await renewKeys?.(areExpired)) ?? account;
		},
		redisAccount: () => context.getCredentials(REDIS_CREDENTIAL),
		async archivePassword() {
			if (new Parameters(context).raw('options.hasPassword') !== true) return undefined;
			type Fields = { password: string };
			return (await credentialOf<Fields>(context, ARCHIVE_CREDENTIAL, 'Archive Password')).password;
		},

		async signInScope(side) {
			const whole: Partial<SignIn> | undefined = await signIn(side);
			return whole && ({ ...whole, authorization: undefined, renew: undefined } as never);
		},
		authorization: async (side) => await (await signIn(side)).authorization(),
		renewAuthorization: async (side, ...refusal) => await (await signIn(side)).renew(...refusal),

		async isPathBlocked(path) {
			const isBlocked = fileRuleOf(context);
			if (isBlocked) return isBlocked(path as ResolvedFilePath);
			throw new FileError(
				'This version of n8n does not tell a trigger which folders are allowed',
				'Use a Schedule Trigger, followed by Manage Files to list the folder.',
			);
		},

		readBinary: async (itemIndex, field) => readBinary(executing, itemIndex, field),
		saveBinary: async (...file) => savedBinaries.push(await saveBinary(executing, ...file)) - 1,
		targetsFor: async (copyId, name) => (await targetMakers.get(copyId)?.(name)) ?? [],
		noteBegun: async (step) => void begun.add(step),
		wasBegun: async (step) => begun.has(step),
		async log(text) {
			const executionId = isExecuting(context) ? context.getExecutionId() : undefined;
			context.logger.info(`${context.getNode().name}: ${text}`, { executionId });
		},
	};
}
