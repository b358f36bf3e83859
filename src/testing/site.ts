import type { Catalog, Entry } from '../catalog/catalog.js';
import { writtenParameters } from '../catalog/catalog.js';
import {
  checkerFor,
  type Definition,
  type FunctionDefinition,
  keyOf,
  type Logger,
  type Parameter,
  type Type,
} from '../sdk/index.js';
import { ordinaryValues, typeOfValues } from './values.js';

/** What is under test, and the catalog that it lives in. */
export interface Subject<D extends Definition = FunctionDefinition> {
  readonly entry: Entry<D>;
  readonly catalog: Catalog;
  /** The default is silent. */
  readonly logger?: Logger;
}

/** The values of one call's arguments, constants included. */
export type Args = readonly unknown[];

/** One way in which a query could call a function: the types of its arguments, and the values of the constant ones. */
export interface Site {
  readonly args: readonly SiteArgument[];
  /** The rows of the examples that call it this way. */
  readonly samples: readonly Args[];
}

export interface SiteArgument {
  readonly parameter: Parameter;
  readonly type: Type;
  /** Undefined unless the parameter demands a constant. */
  readonly constant: unknown;
}

const ignore = (): void => {};

/** Made-up input would fill the screen with whatever a function logs. */
export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** The type of a column that fills a parameter. One that takes several types gets `preferred`, if it can. */
export function columnType({ type }: Parameter, preferred: Type): Type {
  if (type === 'any') return preferred;
  if (type === 'bigint') return 'long';
  if (type === 'whole') return preferred === 'int' ? 'int' : 'long';
  if (type === 'number') return preferred === 'int' || preferred === 'long' ? preferred : 'double';
  return type;
}

/** The site of an example, with its rows as the engine would hold them. Throws if they do not fit the parameters. */
export function siteOfRows(definition: FunctionDefinition, rows: readonly Args[]): Site {
  const parameters = writtenParameters(definition);
  const [first] = rows;
  if (!first) return madeUpSite(definition, parameters.length, 'double', 0, []);
  if (rows.some((row) => row.length !== first.length)) {
    throw new Error('each row must have the same number of arguments');
  }
  const args = first.map((value, index): SiteArgument => {
    const parameter = parameters[index] ?? parameters.find(({ variadic }) => variadic);
    if (!parameter) throw new Error(`it has ${first.length} arguments, but the function takes ${parameters.length}`);
    // A null takes the type of the values beside it.
    const beside = first.filter((_, at) => (parameters[at] ?? parameters.at(-1))?.type === parameter.type);
    const type = columnType(parameter, typeOfValues(rows.map((row) => row[index])) ?? typeOfValues(beside) ?? 'double');
    return { parameter, type, constant: parameter.passing === 'const' ? checkerFor(type)(value) : undefined };
  });
  return { args, samples: rows.map((row) => args.map(({ type }, index) => checkerFor(type)(row[index]))) };
}

/** The examples' sites, and then guesses, some of which the function may refuse. */
export function candidateSites(definition: FunctionDefinition, ofExamples: readonly Site[]): Site[] {
  const parameters = writtenParameters(definition);
  const fewest = parameters.filter(({ optional, variadic }) => !optional && !variadic).length;
  const most = parameters.length + (parameters.at(-1)?.variadic ? 1 : 0);
  const guesses = [...new Set([fewest, parameters.length, most])].flatMap((count) =>
    (['int', 'double', 'string'] as const).map((type, attempt) =>
      madeUpSite(definition, count, type, attempt, ofExamples),
    ),
  );
  const distinct = new Map<unknown, Site>();
  for (const { args, samples } of [...ofExamples, ...guesses]) {
    const key = keyOf(args.map(({ type, constant }) => [type, constant]));
    distinct.set(key, { args, samples: [...(distinct.get(key)?.samples ?? []), ...samples] });
  }
  return [...distinct.values()];
}

/** Sizes and shares are the usual constants. */
const CONSTANT_GUESSES: Partial<Record<Type, readonly unknown[]>> = {
  int: [3, 1],
  long: [3, 1000],
  float: [0.5, 2],
  double: [0.5, 2],
};

function madeUpSite(
  definition: FunctionDefinition,
  count: number,
  preferred: Type,
  attempt: number,
  ofExamples: readonly Site[],
): Site {
  const parameters = writtenParameters(definition);
  const args = [...parameters, ...parameters.slice(-1)].slice(0, count).map((parameter): SiteArgument => {
    const type = columnType(parameter, preferred);
    if (parameter.passing !== 'const') return { parameter, type, constant: undefined };
    const guesses = CONSTANT_GUESSES[type] ?? ordinaryValues(type);
    const known = ofExamples.flatMap((site) => site.args).find((arg) => arg.parameter === parameter);
    return known ?? { parameter, type, constant: guesses[attempt % guesses.length] };
  });
  return { args, samples: [] };
}

/** For each argument, the values to try there. */
export function columnsAt({ args }: Site, valuesOf: (type: Type) => unknown[]): unknown[][] {
  return args.map(({ parameter, type, constant }) => {
    if (constant !== undefined) return [constant];
    // The engine keeps what no number can hold from a parameter that wants a number.
    return valuesOf(type).filter((value) => parameter.type !== 'long' || typeof value !== 'bigint');
  });
}

/** Spares a `setup`, which may load a model, from running for each value. */
export function oncePerSite<T>(make: (site: Site) => T): (site: Site) => T {
  const made = new Map<Site, T>();
  return (site) => {
    if (!made.has(site)) made.set(site, make(site));
    return made.get(site) as T;
  };
}
