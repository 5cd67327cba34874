import type { IExecuteFunctions } from 'n8n-workflow';
import { FileError } from '../../lib/errors';
import { headerMap, type NameAndValue } from '../../lib/http/headers';
import type { HeaderMap } from '../../lib/http/transport';

/** An expression can give a setting any type, whatever its field declares. */
export function asText(value: unknown, label: string): string {
	if (value === undefined || value === null) return '';
	if (typeof value !== 'object') return String(value);
	throw new FileError(
		`'${label}' must be text, but its expression gives ${Array.isArray(value) ? 'a list' : 'an object'}`,
		'Pick a single field in the expression. For a list, add a Split Out node first.',
	);
}

/** Undefined if the setting is absent or empty. */
export function asNumber(value: unknown, label: string, least = 0): number | undefined {
	if (value === undefined || value === null || value === '') return undefined;
	const number = typeof value === 'number' || typeof value === 'string' ? Number(value) : NaN;
	if (number >= least) return number;
	throw new FileError(
		`'${label}' must be a number of ${least} or more`,
		'Check its value or expression.',
	);
}

export function asInteger(value: unknown, label: string, least = 0): number | undefined {
	const number = asNumber(value, label, least);
	return number === undefined ? undefined : Math.floor(number);
}

/** The entries of a field made by `pairsField`. */
export function asPairs(value: unknown, label: string): NameAndValue[] {
	const entries = Object.values(value ?? {}).flat() as Partial<
		Record<keyof NameAndValue, unknown>
	>[];
	return entries
		.map((entry) => ({ name: asText(entry.name, label), value: asText(entry.value, label) }))
		.filter(({ name }) => name !== '');
}

export function asHeaders(value: unknown, label: string): HeaderMap {
	return headerMap(asPairs(value, label));
}

/** The value of an expression that only puts the item's own text or number fields into text. */
export function withFields(
	expression: string,
	json: Record<string, unknown>,
): string | number | undefined {
	const pieces: unknown[] = expression.slice(1).split(/\{\{ *\$json\.([A-Za-z]\w*) *\}\}/);
	for (const [i, piece] of (pieces as string[]).entries()) {
		if (i % 2 === 0 && /[{}\\]/.test(piece)) return undefined;
		if (i % 2 === 1) pieces[i] = Object.hasOwn(json, piece) ? json[piece] : undefined;
		if (typeof pieces[i] !== 'string' && !Number.isFinite(pieces[i])) return undefined;
	}
	const isLoneField = pieces.length === 3 && pieces[0] === '' && pieces[2] === '';
	return isLoneField ? (pieces[1] as string | number) : pieces.join('');
}

/** A node's settings for one input item. */
export class Parameters {
	private evaluatedOptions?: Record<string, unknown>;

	constructor(
		readonly context: IExecuteFunctions,
		readonly index: number,
	) {}

	get options(): Record<string, unknown> {
		return (this.evaluatedOptions ??= this.value('options', {}) as Record<string, unknown>);
	}

	value(name: string, fallback: unknown = ''): unknown {
		const raw = this.raw(name, fallback);
		// n8n walks even plain values and starts its sandbox for each expression, half a millisecond a time.
		if (typeof raw === 'string' ? !raw.startsWith('=') : !JSON.stringify(raw).includes('"='))
			return raw;
		const filledIn =
			typeof raw === 'string'
				? withFields(raw, this.context.getInputData()[this.index].json)
				: undefined;
		return filledIn ?? this.context.getNodeParameter(name, this.index, fallback);
	}

	text(name: string, label: string): string {
		return asText(this.value(name), label);
	}

	/** As the author typed it, with its expressions unevaluated. */
	raw(name: string, fallback: unknown = ''): unknown {
		return this.context.getNodeParameter(name, this.index, fallback, { rawExpressions: true });
	}
}
