import type { ICredentialType, Icon, INodeProperties } from 'n8n-workflow';

/** A node holds one credential of each type, so a second account needs a type of its own. */
export class FileLinksDestinationSftpApi implements ICredentialType {
	name = 'fileLinksDestinationSftpApi';
	extends = ['fileLinksSftpApi'];
	displayName = 'File Links Destination SFTP API';
	icon: Icon = { light: 'file:fileLinks.svg', dark: 'file:fileLinks.dark.svg' };
	properties: INodeProperties[] = [];
}
