import { DefinitionError } from './errors.js';
import { type Field, type Long, parseType, splitTypeList, type Type, type ValueOf } from './types.js';

/**
 * `'long'` hands a long over as a number, and `'bigint'` as a bigint. `'whole'` takes any whole number, and
 * `'number'` any number but a decimal; both hand it over as it is, so they may be a number or a bigint.
 */
export type ParamType = Type | 'bigint' | 'whole' | 'number';

/** What the engine can pass without the query writing it: the event's time, the clock's, or all its attributes. */
export type Supplied = 'eventTime' | 'now' | 'attributes';

/** A type. `?` after it lets null through; `const` demands a constant; `lazy` passes a function that evaluates it. */
export type ParamSpec = `${'' | 'const ' | 'lazy '}${ParamType}${'' | '?'}` | `supplied ${Supplied}`;

/** Parameters in order. A name may end in `?` (optional) or, for the last, start with `...` (any number of them). */
export type Params = Readonly<Record<string, ParamSpec>>;

export type ResultSpec = `${Type | 'bigint'}${'' | '?'}`;
export type Columns = Readonly<Record<string, ResultSpec>>;

export interface Parameter {
  readonly name: string;
  readonly type: ParamType;
  readonly nullable: boolean;
  readonly optional: boolean;
  readonly variadic: boolean;
  readonly passing: 'value' | 'const' | 'lazy' | Supplied;
}

interface SpecialArgs {
  long: number;
  bigint: bigint;
  whole: Long;
  number: Long;
  'supplied eventTime': number;
  'supplied now': number;
  'supplied attributes': readonly unknown[];
}

export type ArgOf<Spec> = Spec extends keyof SpecialArgs
  ? SpecialArgs[Spec]
  : Spec extends `const ${infer Rest}`
    ? ArgOf<Rest>
    : Spec extends `lazy ${infer Rest}`
      ? () => ArgOf<Rest> | null
      : Spec extends `${infer Rest}?`
        ? ArgOf<Rest> | null
        : ValueOf<Spec & string>;

/** What a callback may return for a declared result. Null is always allowed. */
export type ResultOf<Spec> = Spec extends `${infer Rest}?`
  ? ResultOf<Rest>
  : Spec extends string
    ? (Spec extends 'bigint' ? Long : ValueOf<Spec>) | null | undefined
    : unknown;

// A union of keys has no order, but inference visits properties as they were declared and intersects what it finds.
// An intersection of functions is a list of overloads, and the last overload is the one that a further inference sees.
type LastKey<T> = { [K in keyof T]: (visit: () => K) => void } extends { [K in keyof T]: (visit: infer All) => void }
  ? All extends () => infer Last
    ? Extract<Last, keyof T>
    : never
  : never;

type WithoutKey<T, Key> = { [K in keyof T as K extends Key ? never : K]: T[K] };

type ArgsFor<Name, Arg> = Name extends `...${string}` ? Arg[] : Name extends `${string}?` ? [Arg?] : [Arg];

/** The arguments that a callback gets for these parameters, in the order written. */
export type ArgsOf<P> = string extends keyof P
  ? never[]
  : [keyof P] extends [never]
    ? []
    : [...ArgsOf<WithoutKey<P, LastKey<P>>>, ...ArgsFor<LastKey<P>, ArgOf<P[LastKey<P>]>>];

/** The values to emit for these columns, in the order written. */
export type ValuesOf<C> = C extends Columns
  ? string extends keyof C
    ? unknown[]
    : [keyof C] extends [never]
      ? []
      : [...ValuesOf<WithoutKey<C, LastKey<C>>>, ResultOf<C[LastKey<C>]>]
  : unknown[];

const SUPPLIED_TYPES: Readonly<Record<Supplied, Type>> = { eventTime: 'long', now: 'long', attributes: 'array<any>' };

export function parseParams(params: Params): Parameter[] {
  const parameters = Object.entries(params).map(([key, spec]) => parseParam(key, spec));
  const written = parameters.filter((parameter) => !isSupplied(parameter));
  written.forEach(({ name, optional, variadic }, index) => {
    if (variadic && parameters.at(-1)?.name !== name)
      throw new DefinitionError(`"...${name}" must be the last parameter`);
    if (!optional && !variadic && written[index - 1]?.optional) {
      throw new DefinitionError(`"${name}" follows an optional parameter, so it must be optional too`);
    }
  });
  return parameters;
}

export function isSupplied(parameter: Parameter): parameter is Parameter & { readonly passing: Supplied } {
  return Object.hasOwn(SUPPLIED_TYPES, parameter.passing);
}

function parseParam(key: string, spec: string): Parameter {
  const [, dots, name, question] = /^(\.\.\.)?([\p{L}_$][\p{L}\p{N}_$]*)(\?)?$/u.exec(key) ?? [];
  if (name === undefined) throw new DefinitionError(`"${key}" is not a parameter name`);
  const [, mode, text = '', nullable] = /^(?:(const|lazy|supplied) )?(.*?)(\?)?$/s.exec(String(spec)) ?? [];
  const common = { name, nullable: Boolean(nullable), optional: Boolean(question), variadic: Boolean(dots) };
  if (mode === 'supplied') {
    if (!Object.hasOwn(SUPPLIED_TYPES, text)) {
      throw new DefinitionError(`the engine supplies ${Object.keys(SUPPLIED_TYPES).join(', ')}, but no "${text}"`);
    }
    return { ...common, type: SUPPLIED_TYPES[text as Supplied], passing: text as Supplied };
  }
  const type = text === 'bigint' || text === 'whole' || text === 'number' ? text : parseType(text);
  return { ...common, type, passing: (mode as 'const' | 'lazy' | undefined) ?? 'value' };
}

export function parseResult(spec: string): Type {
  return parseType(String(spec).replace(/\?$/, ''));
}

export function parseColumns(columns: Columns): Field[] {
  return Object.entries(columns).map(([name, spec]) => ({ name, type: parseResult(spec) }));
}

/**
 * Reads a MaxCompute signature, such as `'string,bigint->string,bigint'`. A last input of `*` takes any more.
 * A last output of `*` makes the results `open`: a query may name any number of further string columns.
 */
export function parseSignature(signature: string): { params: Params; results: Type[]; open: boolean } {
  const [inputs, outputs, ...more] = signature.split('->');
  if (inputs === undefined || !outputs?.trim() || more.length > 0) {
    throw new DefinitionError(`a signature looks like "string,bigint->string", not "${signature}"`);
  }
  const entries = (inputs.trim() ? splitTypeList(inputs) : []).map((input, index) =>
    input === '*'
      ? ['...more', 'any?']
      : [`arg${index + 1}`, input.toLowerCase() === 'bigint' ? 'bigint' : parseType(input)],
  );
  const results = splitTypeList(outputs);
  const open = results.at(-1) === '*';
  return { params: Object.fromEntries(entries), results: results.slice(0, open ? -1 : undefined).map(parseType), open };
}
