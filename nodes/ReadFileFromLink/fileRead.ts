import type { IDataObject, INodeExecutionData } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import type { Source } from '../../lib/files/file';
import { redactData } from '../../lib/http/redact';
import { Notes } from '../../lib/read/notes';
import { addField, readFile } from '../../lib/read/readFile';
import type { ReadableFile, ReadOptions, Row } from '../../lib/read/reading';
import { count, formatBytes } from '../../lib/wording';
import { DEFAULTS } from '../shared/fields/options';
import type { Parameters } from '../shared/parameters';
import type { Run } from '../shared/run';
import { maxBytesOf, watched } from '../shared/sources';
import { assertRoom } from './memory/heap';
import { readOptionsOf } from './parsingSettings';

/** The reading of one input item's file, and what its run line says. */
export class FileRead {
	readonly options: ReadOptions;
	name: string;
	bytes = 0;
	rows = 0;
	notes = new Notes();
	private readonly kept?: { prefix: string; fields: unknown };

	constructor(
		private readonly run: Run,
		readonly parameters: Parameters,
		private readonly source: Source,
	) {
		this.name = source.name;
		this.options = readOptionsOf(parameters, maxBytesOf(parameters, DEFAULTS.readMb));
		if (parameters.raw('keepFields', false) !== true) return;
		const prefix = parameters.text('prefix', 'Put Them Under').trim();
		if (prefix === '')
			throw new FileError(
				"'Put Them Under' is empty",
				'Give the kept fields a name, such as report.',
			);
		this.kept = { prefix, fields: redactData(run.items[parameters.index].json) };
	}

	/** The source, reporting to this read and to `onName`. */
	watch(onName: (name: string) => void): Source {
		return watched(this.run, this.source, this.options.maxBytes, (name, bytes) => {
			onName((this.name = name));
			this.bytes = bytes;
		});
	}

	/** Starts afresh on each call, as a retry does. */
	async *items(file: ReadableFile): AsyncIterable<INodeExecutionData[]> {
		const { options, kept } = this;
		const pairedItem = { item: this.parameters.index };
		const notes = (this.notes = new Notes());
		this.rows = 0;
		for await (const rows of readFile(file, {
			options,
			notes,
			signal: this.run.signal,
			assertRoom,
		})) {
			if (kept) for (const row of rows) addField(row, kept.prefix, kept.fields, 'Put Them Under');
			this.rows += rows.length;
			yield rows.map((row) => ({ json: asData(row), pairedItem }));
		}
		this.bytes = file.size ?? this.bytes;
	}

	get runLine(): string {
		const head = `${count(this.rows, 'row')} read from ${this.name} (${formatBytes(this.bytes)}) at ${this.source.place}`;
		return [head, ...this.notes.list()].join('; ');
	}
}

const FAILURE_KEYS = ['error', 'message', 'details'];

/** n8n takes rows of two shapes for failed items, and would merge the input's link into one. */
function asData(row: Row): IDataObject {
	if (row.$error !== undefined && row.$json !== undefined) {
		throw new FileError(
			'n8n reserves rows with both a "$error" and a "$json" column',
			"Leave one of them out with 'Columns'.",
		);
	}
	// A key without a value changes the shape, and is in no saved or shown data.
	if (row.error && Object.keys(row).every((key) => FAILURE_KEYS.includes(key)))
		row._row = undefined;
	return row as IDataObject;
}
