import type { ICredentialType, Icon, INodeProperties } from 'n8n-workflow';

/** A node holds one credential of each type, so a second account needs a type of its own. */
export class FileLinksDestinationS3Api implements ICredentialType {
	name = 'fileLinksDestinationS3Api';
	extends = ['fileLinksS3Api'];
	displayName = 'File Links Destination S3 API';
	icon: Icon = { light: 'file:fileLinks.svg', dark: 'file:fileLinks.dark.svg' };
	properties: INodeProperties[] = [];
}
