import { FileError } from '../../lib/errors';
import { s3AccessOf } from './awsAccounts';
import type { BorrowedCredential, StoreDefinition } from './definition';
import { checkS3 } from './s3Test';

function borrowed(type: string, label: string): BorrowedCredential {
	return { label, accessOf: (data, _, exchange) => s3AccessOf(type, data, exchange) };
}

export const s3: StoreDefinition = {
	label: 'S3',
	folderLabel: 'Bucket and Folder',
	exampleFolder: 'my-bucket/reports',
	needsFolder: true,
	mayForbidRenaming: false,
	keepsContentType: true,
	listsOnlyWholeFiles: true,
	cleanPath(path) {
		if (!/^~(\/|$)/.test(path)) return path.replace(/^(s3:\/\/|\/+)/i, '');
		throw new FileError(
			'S3 has no home folder, so a path cannot start with ~',
			'Start it with the bucket, as in my-bucket/reports.',
		);
	},
	credentials: {
		first: 'fileLinksS3Api',
		second: 'fileLinksDestinationS3Api',
		borrowed: {
			s3: borrowed('s3', "n8n's S3"),
			aws: borrowed('aws', "n8n's AWS (IAM)"),
			awsAssumeRole: borrowed('awsAssumeRole', "n8n's AWS (Assume Role)"),
		},
		test: checkS3,
	},
};
