import type { ICredentialType, Icon, INodeProperties } from 'n8n-workflow';

/** A node holds one credential of each type, so a second account needs a type of its own. */
export class FileLinksDestinationFtpApi implements ICredentialType {
	name = 'fileLinksDestinationFtpApi';
	extends = ['fileLinksFtpApi'];
	displayName = 'File Links Destination FTP API';
	icon: Icon = { light: 'file:fileLinks.svg', dark: 'file:fileLinks.dark.svg' };
	properties: INodeProperties[] = [];
}
