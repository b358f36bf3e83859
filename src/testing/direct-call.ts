import { callbacksOf, contextOf } from '../engine/setup.js';
import { resolveCall } from '../plan/call.js';
import { type Call, column, literal } from '../plan/expression.js';
import { refuseBigLong, resultChecker } from '../runtime/errors/failure.js';
import type { Prepared } from '../runtime/prepared.js';
import { type Aggregate, compute, type Expiry, isSupplied, type Scalar, type Type } from '../sdk/index.js';
import { type Args, type Site, type Subject, silentLogger } from './site.js';

const NOWHERE = { start: 0, end: 0 };

/** A scalar or an aggregate, resolved and set up as in a query, but with its callbacks within reach. */
export interface DirectCall<Callbacks, SiteContext> extends Prepared<Callbacks, SiteContext> {
  readonly type: Type;
  readonly checkResult: (value: unknown) => unknown;
  /** What the callbacks get for these arguments, or null if a null keeps them from being called. */
  pass(args: Args): unknown[] | null;
}

export async function prepareCall<Callbacks, SiteContext>(
  { entry, logger = silentLogger }: Subject<Scalar | Aggregate>,
  site: Site,
  expiry?: Expiry,
): Promise<DirectCall<Callbacks, SiteContext>> {
  const fields = site.args.map(({ parameter, type }, index) => ({ name: parameter.name, type, index }));
  const written = site.args.map(({ type, constant }, index) =>
    constant === undefined
      ? { value: column(index, type), span: NOWHERE, field: fields[index] }
      : { value: literal(constant, type), span: NOWHERE, field: undefined },
  );
  const row = { fields, values: () => written.map(({ value }) => value) };
  const resolved = resolveCall([entry], written, row, NOWHERE);
  const type = compute(entry.definition.returns, resolved.site);
  const call = { ...resolved, outputs: [{ name: 'result', type, index: 0 }] };
  const use = { call, expiry };
  const context = contextOf(use, logger);
  const callbacks = callbacksOf(use, await entry.definition.setup?.(context as never)) as Callbacks;
  const checkResult = resultChecker(type);
  return { call, context: context as SiteContext, callbacks, type, checkResult, pass: (args) => pass(call, args) };
}

function pass(call: Call, args: Args): unknown[] | null {
  const passed: unknown[] = [];
  let next = 0;
  for (const { parameter } of call.args) {
    const given = isSupplied(parameter) ? (parameter.passing === 'attributes' ? args : 0) : args[next++];
    if (parameter.type === 'long' && typeof given === 'bigint') refuseBigLong(call, parameter.name, given);
    const value = parameter.type === 'bigint' && typeof given === 'number' ? BigInt(given) : given;
    if (parameter.passing === 'lazy') passed.push(() => value);
    else if (value === null && !parameter.nullable) return null;
    else passed.push(value);
  }
  return passed;
}
