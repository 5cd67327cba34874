import { posix } from 'node:path';
import type { Bytes } from '../../files/file';
import type { Member } from '../archives/members';
import { damaged } from '../refusals';
import { partKey } from '../workbooks/kinds';
import type { Sheet, Workbook } from '../workbooks/sheet';
import { SharedStrings } from './sharedStrings';
import { sheetRows, type CellContext } from './sheet';
import { readNumberRules } from './styles';
import { parseWhole, unescapeXml } from './xml';

type OpenPart = (path: string | undefined) => Bytes | undefined;

const IS_ON = /^(1|true)$/;

/** The paths that a part refers to: those of sheets by their id, and the others by their kind. */
async function relationsOf(path: string, open: OpenPart): Promise<Map<string, string>> {
	const { dir, base } = posix.parse(path);
	const paths = new Map<string, string>();
	await parseWhole(open(posix.join(dir, '_rels', `${base}.rels`)), {
		open(name, attributes) {
			if (name !== 'Relationship') return;
			const { Id, Type = '', Target = '' } = attributes();
			const kind = posix.basename(Type);
			const target = unescapeXml(Target).replaceAll('\\', '/');
			paths.set(kind === 'worksheet' ? Id : kind, posix.resolve('/', dir, target));
		},
	});
	return paths;
}

/** Reads all that cells refer to. A sheet itself is streamed when its rows are asked for. */
export async function openXlsx(members: Member[]): Promise<Workbook> {
	const parts = new Map(members.map((member) => [partKey(member.path), member]));
	const open: OpenPart = (path) => (path ? parts.get(partKey(path))?.open() : undefined);
	const path = parts.has('xl/workbook.xml')
		? '/xl/workbook.xml'
		: ((await relationsOf('/', open)).get('officeDocument') ?? '');
	const paths = await relationsOf(path, open);

	const entries: Record<string, string>[] = [];
	let [from1904, isUncalculated] = [false, false];
	await parseWhole(open(path), {
		open(name, attributes) {
			if (name === 'workbookPr') from1904 ||= IS_ON.test(attributes().date1904);
			if (name === 'calcPr') isUncalculated = IS_ON.test(attributes().fullCalcOnLoad);
			if (name === 'sheet') entries.push(attributes());
		},
	});
	const styles = open(paths.get('styles'));
	const lostStyles = paths.has('styles') && !styles;
	const numberRules = await readNumberRules(styles, from1904);
	const strings = await SharedStrings.of(open(paths.get('sharedStrings')));
	const context: CellContext = { from1904, isUncalculated, numberRules, lostStyles, strings };

	const sheets = entries.flatMap(({ name = '', state = '', ...rest }): Sheet[] => {
		const sheetPath = paths.get(
			Object.entries(rest).find(([key]) => key.endsWith(':id'))?.[1] ?? '',
		);
		// A chart can be a sheet of its own, and has no cells.
		if (!sheetPath) return [];
		const rows: Sheet['rows'] = () => {
			const bytes = open(sheetPath);
			if (!bytes) throw damaged('Excel file');
			return sheetRows(bytes, context);
		};
		return [{ name: unescapeXml(name), isHidden: /hidden/i.test(state), rows }];
	});
	return { sheets, close: () => strings.close() };
}
