import type { CallSite, Computed } from './context.js';
import { DefinitionError } from './errors.js';
import {
  type Columns,
  type Parameter,
  type Params,
  parseColumns,
  parseParams,
  parseResult,
  parseSignature,
  type ResultSpec,
} from './params.js';
import { closest } from './spelling.js';
import type { Field, Type } from './types.js';

/** Registered, so that a definition made by another copy of the SDK is still recognised. */
export const DEFINITION: unique symbol = Symbol.for('millrace.definition');

export const FUNCTION_NAME = /^[A-Za-z_][\w-]*(:[A-Za-z_]\w*)?$/;

export interface Named {
  /** `name` or `namespace:name`. Definitions of one kind that share a name are overloads. */
  readonly name: string;
  readonly description?: string;
}

/** What an author writes for anything that a query calls. */
export interface FunctionOptions<P extends Params> extends Named {
  readonly params?: P;
  /** Parameters and results in MaxCompute's notation, such as `'string,bigint->string'`. */
  readonly signature?: string;
  /**
   * False if equal arguments can give different results, or the call has an effect. A scalar then runs once for each
   * row, and no kind is held to laws that compare two runs.
   */
  readonly deterministic?: boolean;
}

/** What every builder returns. */
export interface Defined<Kind extends string> {
  readonly [DEFINITION]: true;
  readonly kind: Kind;
  readonly name: string;
  readonly description: string;
}

export interface DefinedFunction<Kind extends string> extends Defined<Kind> {
  readonly parameters: readonly Parameter[];
  readonly deterministic: boolean;
}

/** A callback as the engine holds it. The planner has matched its arguments to the declared parameters. */
export type Callback = (...args: unknown[]) => unknown;

/** Checks a definition's name and builds the rest, naming the definition in any complaint. */
export function define<Kind extends string, Rest>(kind: Kind, options: Named, build: () => Rest): Defined<Kind> & Rest {
  const { name, description = '' } = options;
  if (typeof name !== 'string' || !FUNCTION_NAME.test(name)) {
    throw new DefinitionError(`Each ${kind} needs a name such as "fee" or "trade:fee", not ${JSON.stringify(name)}`);
  }
  try {
    refuseMisspeltKeys(options);
    return { ...build(), [DEFINITION]: true, kind, name, description };
  } catch (error) {
    if (error instanceof DefinitionError) error.message = `In ${kind} ${name}: ${error.message}`;
    throw error;
  }
}

/** Keys that may be left out, and whose absence changes a result or leaks a resource. */
const QUIET_KEYS =
  `deterministic mutates params signature setup init remove merge forever release close save load migrate stateVersion
  order edits keyedBy onTimer onChunkEnd combiner reducer partitionBy sortBy groupBy options examples`.split(/\s+/);

/** Keys that need no second look. Comparing each anew for hundreds of built-ins would slow every start. */
const soundKeys = new Set(QUIET_KEYS);

/** Files in `functions/` load with no type check. Other keys are let be, since callbacks may use them through `this`. */
function refuseMisspeltKeys(options: object): void {
  for (const key of Object.keys(options).filter((each) => !soundKeys.has(each))) {
    const meant = closest(key, QUIET_KEYS);
    if (meant === undefined) soundKeys.add(key);
    else if (!(meant in options))
      throw new DefinitionError(`it has the unknown key "${key}". Did you mean "${meant}"?`);
  }
}

/** What all kinds that a query calls have in common. */
export function callableOf({ params, signature, deterministic = true }: FunctionOptions<Params>) {
  const parameters = parseParams(params ?? (signature === undefined ? {} : parseSignature(signature).params));
  return { parameters, deterministic };
}

export function resultOf(options: { returns?: Computed<ResultSpec>; signature?: string }): Computed<Type> {
  const { returns, signature } = options;
  if (typeof returns === 'function') return (site) => parseResult(returns(site));
  if (returns !== undefined) return parseResult(returns);
  const parsed = signature === undefined ? undefined : parseSignature(signature);
  const [result, ...more] = parsed?.results ?? [];
  if (result === undefined || more.length > 0 || parsed?.open)
    throw new DefinitionError('"returns" must give one result type');
  return result;
}

export function columnsOf(options: { columns?: Computed<Columns>; signature?: string }): Computed<readonly Field[]> {
  const { columns, signature } = options;
  if (typeof columns === 'function') return (site) => parseColumns(columns(site));
  if (columns !== undefined || signature === undefined) return parseColumns(columns ?? {});
  return parseSignature(signature).results.map((type, index) => ({ name: `col${index + 1}`, type }));
}

/** Files in `functions/` load with no type check, so a wrong shape would otherwise crash whatever shows or runs them. */
export function checkedExamples<Example>(
  options: { examples?: readonly Example[] },
  key: 'args' | 'rows',
): readonly Example[] {
  const { examples = [] } = options;
  const fits = (example: Example): boolean => {
    const given: unknown = Reflect.get(Object(example), key);
    return Array.isArray(given) && (key === 'args' || given.every(Array.isArray));
  };
  if (Array.isArray(examples) && examples.every(fits)) return examples;
  const shape = key === 'args' ? 'args: [a, b]' : 'rows: [[a, b], [a, b]]';
  throw new DefinitionError(`"examples" must look like [{ ${shape}, result }]`);
}

export function compute<T>(value: Computed<T>, site: CallSite): T {
  return typeof value === 'function' ? (value as (site: CallSite) => T)(site) : value;
}

/** Refuses callbacks that are incomplete. With `setup` they may still come, so they are checked again after it. */
export function requireCallbacks(callbacks: object, required: readonly string[]): void {
  const has = (name: string): boolean => typeof Reflect.get(callbacks, name) === 'function';
  const missing = has('setup') ? undefined : required.find((name) => !has(name));
  if (missing) throw new DefinitionError(`"${missing}" must be a function`);
  if (has('save') !== has('load')) throw new DefinitionError('"save" and "load" go together');
  const version: unknown = Reflect.get(callbacks, 'stateVersion') ?? 1;
  if (!Number.isInteger(version) || (version as number) < 1)
    throw new DefinitionError('"stateVersion" must be a whole number from 1');
}
