import type { ICredentialTestFunctions, INodeProperties } from 'n8n-workflow';
import type { Exchange } from '../../lib/http/exchange';
import type { NodeContext } from '../host/context';

/** What opens a store: plain data for the helper, and a way to renew keys that expire. */
export interface Access {
	account: object;
	renewKeys?(areExpired: boolean): Promise<object>;
}

/** A credential of n8n's own that can stand in for ours. */
export interface BorrowedCredential {
	/** As the panel offers it. */
	label: string;
	/** Settings that the node shows with it, for what the credential lacks. */
	fields?: INodeProperties[];
	accessOf(data: object, context: NodeContext, exchange: Exchange): Access;
}

export interface StoreCredentials {
	/** Our own type, and its twin for a destination with another account. */
	first: string;
	second: string;
	/** Chosen by the setting `<store>CredentialType`, by n8n's type name. */
	borrowed: Record<string, BorrowedCredential>;
	test(account: never, context: ICredentialTestFunctions): Promise<unknown>;
}

/** All that the nodes know of a store. Their fields, credentials and tests are made from it. */
export interface StoreDefinition {
	label: string;
	folderLabel: string;
	exampleFolder: string;
	/** Without a folder, an item's key would choose the bucket, or any place on the disk. */
	needsFolder: boolean;
	/** Some servers forbid renaming, so 'Write Directly' is offered. */
	mayForbidRenaming: boolean;
	keepsContentType: boolean;
	/** A file is listed only once it is complete, so a trigger need not wait for it. */
	listsOnlyWholeFiles: boolean;
	/** The path as the store takes it, from the ways in which people write it. */
	cleanPath(path: string): string;
	/** Undefined for a store without a sign-in. */
	credentials: StoreCredentials | undefined;
}
