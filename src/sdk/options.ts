import { ArgumentError, DefinitionError } from './errors.js';
import { describeValue } from './values.js';

interface OptionValues {
  string: string;
  int: number;
  double: number;
  bool: boolean;
}

/** A type, or the list of words that are allowed. */
export type OptionSpec = keyof OptionValues | readonly string[];

/** The options of a format, a source or a sink. A name that ends in `?` may be left out. */
export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

type OptionValue<Spec> = Spec extends readonly (infer Word)[] ? Word : OptionValues[Spec & keyof OptionValues];

/** The values that a callback gets for these options. */
export type OptionsOf<O> = string extends keyof O
  ? Readonly<Record<string, unknown>>
  : { readonly [K in keyof O as K extends `${string}?` ? never : K]: OptionValue<O[K]> } & {
      readonly [K in keyof O as K extends `${infer Name}?` ? Name : never]?: OptionValue<O[K]>;
    };

export interface Option {
  readonly name: string;
  readonly spec: OptionSpec;
  readonly optional: boolean;
}

const READERS: Readonly<Record<keyof OptionValues, (text: string) => unknown>> = {
  string: (text) => text,
  int: (text) => (/^[+-]?\d{1,15}$/.test(text) ? Number(text) : undefined),
  double: (text) => (text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined),
  bool: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined),
};

const EXPECTED = { string: 'a text', int: 'a whole number', double: 'a number', bool: 'true or false' };

export function declareOptions(specs: OptionSpecs = {}): Option[] {
  return Object.entries(specs).map(([key, spec]) => {
    if (!Array.isArray(spec) && !Object.hasOwn(READERS, String(spec))) {
      throw new DefinitionError(`option "${key}" must be ${Object.keys(READERS).join(', ')} or a list of words`);
    }
    return { name: key.replace(/\?$/, ''), spec, optional: key.endsWith('?') };
  });
}

export function findOption(options: readonly Option[], key: string): Option | undefined {
  const wanted = key.toLowerCase();
  return options.find(({ name }) =>
    name.endsWith('*') ? wanted.startsWith(name.slice(0, -1).toLowerCase()) : name.toLowerCase() === wanted,
  );
}

/** Types the options that a user wrote. One that is unknown, missing or ill-formed is an `ArgumentError`. */
export function readOptions(
  options: readonly Option[],
  written: Iterable<readonly [key: string, text: string]>,
): Record<string, unknown> {
  const values = new Map<string, unknown>();
  for (const [key, text] of written) {
    const option = findOption(options, key);
    if (!option) {
      const known = options.map(({ name }) => name).join(', ');
      throw new ArgumentError(key, `is not one of its options (${known || 'it has none'})`);
    }
    values.set(option.name.endsWith('*') ? key : option.name, readOption(option, text));
  }
  const missing = options.find(({ name, optional }) => !optional && !values.has(name));
  if (missing) throw new ArgumentError(missing.name, 'must be given');
  return Object.fromEntries(values);
}

function readOption({ name, spec }: Option, text: string): unknown {
  const value =
    typeof spec === 'string' ? READERS[spec](text) : spec.find((word) => word.toLowerCase() === text.toLowerCase());
  if (value !== undefined) return value;
  const expected = typeof spec === 'string' ? EXPECTED[spec] : `one of ${spec.join(', ')}`;
  throw new ArgumentError(name, `must be ${expected}, not ${describeValue(text)}`);
}
