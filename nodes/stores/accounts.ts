import type { Side } from '../../lib/host';
import type { Exchange } from '../../lib/http/exchange';
import type { StoreKind } from '../../lib/stores/stores';
import { accountLabel, typeSettingOf } from '../fields/credentialNames';
import type { NodeContext } from '../host/context';
import { credentialOf } from '../host/credentials';
import type { Access, StoreCredentials } from './definition';
import { STORES } from './stores';

/** Both sides share a credential, unless the author chose a second one. */
export function hasSecondAccount(context: NodeContext, store: StoreKind): boolean {
	const { source, separateAccounts } = context.getNode().parameters;
	return source === store && separateAccounts === true;
}

export async function accessOf(
	context: NodeContext,
	side: Side,
	store: StoreKind,
	exchange: Exchange,
): Promise<Access> {
	const { label, credentials } = STORES[store];
	const { first, second, borrowed } = credentials as StoreCredentials;
	const isSecond = side === 'destination' && hasSecondAccount(context, store);
	const chosen = context.getNode().parameters[typeSettingOf(store)] ?? first;
	const type = isSecond ? second : String(chosen);
	const account = await credentialOf(context, type, accountLabel(label, isSecond));
	return borrowed[type]?.accessOf(account, context, exchange) ?? { account };
}
