import type { Entry } from '../catalog/catalog.js';
import {
  type CallSite,
  type Computed,
  compute,
  type FunctionDefinition,
  type IndexedField,
  isSupplied,
  messageOf,
  type Parameter,
} from '../sdk/index.js';
import type { Diagnostic, Span } from './diagnostic.js';
import type { Call, CallArgument, Expr } from './expression.js';
import { chooseOverload, type Overload, type WrittenArgument } from './overloads.js';
import { Refusal } from './problems.js';

/** The row that a call sees. */
export interface CallRow {
  readonly fields: readonly IndexedField[];
  /** The value of each field. It is asked for only by a function that takes them all. */
  values(): readonly Expr[];
}

/** Matches a call with one of its name's overloads. The caller fills in `outputs`. */
export function resolveCall<D extends FunctionDefinition>(
  entries: readonly Entry<D>[],
  written: readonly WrittenArgument[],
  row: CallRow,
  span: Span,
): Call<D> {
  const overload = chooseOverload(entries, written, span);
  const args = overload.entry.definition.parameters.flatMap((parameter): CallArgument[] =>
    isSupplied(parameter)
      ? [{ parameter, value: suppliedValue(parameter.passing, row), span }]
      : overload.args
          .filter((arg) => arg.parameter === parameter)
          .map(({ value, span }) => ({ parameter, value, span })),
  );
  return { entry: overload.entry, site: siteOf(overload, row), args, outputs: [], span };
}

/** A call that no text has written, and that sees no row. */
export function impliedCall<D extends FunctionDefinition>(
  entries: readonly Entry<D>[],
  args: readonly Expr[],
  span: Span,
): Call<D> {
  const written = args.map((value) => ({ value, span, field: undefined }));
  return resolveCall(entries, written, { fields: [], values: () => [] }, span);
}

function suppliedValue(passing: 'eventTime' | 'now' | 'attributes', row: CallRow): Expr {
  if (passing === 'attributes') return { kind: 'array', type: 'array<any>', elements: row.values() };
  return { kind: passing, type: 'long' };
}

function siteOf({ entry, args }: Overload<FunctionDefinition>, row: CallRow): CallSite {
  const constants = entry.definition.parameters.flatMap((parameter) => {
    const values = args.filter((arg) => arg.parameter === parameter).map(({ value }) => constantFor(parameter, value));
    if (values.length === 0 || values.includes(undefined)) return [];
    return [[parameter.name, parameter.variadic ? values : values[0]]];
  });
  return {
    name: entry.name,
    args: args.map(({ parameter, written: { value, field } }) => ({
      name: parameter.name,
      type: value.type,
      constant: value.kind === 'literal',
      value: value.kind === 'literal' ? value.value : undefined,
      field,
    })),
    constants: Object.fromEntries(constants),
    parameter: entry.parameter,
    inputs: row.fields,
  };
}

/** A constant in the form that a callback would get it. */
function constantFor({ type }: Parameter, expr: Expr): unknown {
  if (expr.kind !== 'literal') return undefined;
  return type === 'bigint' && typeof expr.value === 'number' ? BigInt(expr.value) : expr.value;
}

/** Works out a part of a definition for this call. What the definition throws becomes a diagnostic. */
export function computeFor<T>(call: Call, value: Computed<T>): T {
  try {
    return compute(value, call.site);
  } catch (thrown) {
    throw new Refusal([blame(call, thrown)]);
  }
}

/** Describes what a definition threw for a call. An `ArgumentError`, from any copy of the SDK, marks its argument. */
export function blame(call: Call, thrown: unknown): Diagnostic {
  const name = thrown instanceof Error && 'parameter' in thrown ? thrown.parameter : undefined;
  const argument = call.args.find(({ parameter }) => parameter.name === name);
  const message = `In ${call.site.name}: ${messageOf(thrown)}`;
  return { code: argument ? 'invalid-argument' : 'invalid-call', message, span: (argument ?? call).span };
}
