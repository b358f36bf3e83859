import type { Recipe } from '../../../plan/relational/table-source.js';
import { ArgumentError, type Extractor, findOption, type Outputer, readOptions } from '../../../sdk/index.js';
import type { Functions } from '../functions.js';
import { encodingNamed } from './bytes.js';

/** A table's format as plain data, for the warehouse and for workers. */
export interface FormatSpec {
  /** What followed STORED AS or STORED BY. */
  readonly name: string;
  /** The resources that may hold it. */
  readonly using: readonly string[];
  readonly properties: Readonly<Record<string, string>>;
}

export interface Format {
  readonly spec: FormatSpec;
  readonly extractor: Extractor | undefined;
  readonly outputer: Outputer | undefined;
  /** Its values need no checking. */
  readonly isBuiltIn: boolean;
  /** How a worker finds it. Absent for one that was passed as an object. */
  readonly home: Recipe<Functions> | undefined;
}

const ENCODING = 'encoding';

export function optionsFor({ options }: Extractor | Outputer, { properties }: FormatSpec): Record<string, unknown> {
  const own = Object.entries(properties).filter(([key]) => findOption(options, key));
  return readOptions(options, own);
}

export function encodingOf({ properties }: FormatSpec): string {
  return encodingNamed(properties[ENCODING], (problem) => new ArgumentError(ENCODING, problem));
}

/** Throws an `ArgumentError` for a property that is missing or ill-formed, or that neither half has. */
export function checkProperties({ spec, extractor, outputer }: Format): void {
  const halves = [extractor, outputer].filter((half) => half !== undefined);
  const options = halves.flatMap((half) => half.options);
  const unknown = Object.keys(spec.properties).find((key) => key !== ENCODING && !findOption(options, key));
  if (unknown !== undefined) {
    const known = [...new Set([...options.map(({ name }) => name), ENCODING])].join(', ');
    throw new ArgumentError(unknown, `is not an option of ${spec.name}, which has ${known}`);
  }
  encodingOf(spec);
  for (const half of halves) optionsFor(half, spec);
}

/** Adds options that the user has not given. */
export function withProperties(format: Format, added: Readonly<Record<string, unknown>>): Format {
  const given = Object.keys(format.spec.properties).map((key) => key.toLowerCase());
  const fresh = Object.entries(added).filter(
    ([key, value]) => value !== undefined && !given.includes(key.toLowerCase()),
  );
  const properties = {
    ...format.spec.properties,
    ...Object.fromEntries(fresh.map(([key, value]) => [key, `${value}`])),
  };
  return { ...format, spec: { ...format.spec, properties } };
}
