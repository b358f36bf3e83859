import { isUntypedNull } from '../../../plan/coercion.js';
import type { Span } from '../../../plan/diagnostic.js';
import { refuse } from '../../../plan/problems.js';
import { type Column, type Relation, read } from '../../../plan/relational/relation.js';
import { counted } from '../../../sdk/counted.js';
import type { Name } from '../../shared/token.js';
import type { Environment } from '../expressions/environment.js';
import { type Binding, sizedAs, type Typed, type Value } from '../expressions/scope.js';
import { MAX_PRECISION } from '../syntax/types.js';
import type { SqlField } from './options.js';

export interface Output {
  readonly column: Column;
  readonly precision?: number;
  readonly scale?: number;
  /** Its value, if that is a literal, whose type gives way to others in a UNION. */
  readonly constant?: Value;
}

/** A query's plan. Its outputs pair off with the relation's columns. */
export interface Bound {
  readonly relation: Relation;
  readonly outputs: readonly Output[];
}

export function newOutput(env: Environment, name: string, given: Value): Output {
  const { value, precision, scale } = sizedAs(given, given.value);
  return {
    column: { id: env.nextId(), name, type: value.type },
    precision,
    scale,
    constant: value.kind === 'literal' ? given : undefined,
  };
}

export function renewed(env: Environment, outputs: readonly Output[]): Output[] {
  return outputs.map((output) => ({ ...output, column: { ...output.column, id: env.nextId() } }));
}

export function columnsIn(outputs: readonly Output[]): Column[] {
  return outputs.map(({ column }) => column);
}

export function valueIn(output: Output): Value {
  // A column of bare nulls still fits anywhere.
  return output.constant && isUntypedNull(output.constant.value)
    ? output.constant
    : sizedAs(output, read(output.column));
}

export function typedIn(output: Output, span: Span): Typed {
  return { ...(output.constant ?? valueIn(output)), span };
}

export function bindingsIn(outputs: readonly Output[], qualifier?: string): Binding[] {
  return outputs.map((output) => ({ ...valueIn(output), qualifier, name: output.column.name }));
}

export function project(
  env: Environment,
  input: Relation,
  values: readonly (Value & { readonly name: string })[],
): Bound {
  const computed = values.map((each) => ({ output: newOutput(env, each.name, each), value: each.value }));
  return {
    relation: {
      kind: 'project',
      input,
      outputs: computed.map(({ output, value }) => ({ column: output.column, value })),
    },
    outputs: computed.map(({ output }) => output),
  };
}

/** The same rows, with these values in place of their columns. */
export function reproject(env: Environment, { relation, outputs }: Bound, values: readonly Value[]): Bound {
  return project(
    env,
    relation,
    values.map((value, index) => ({ ...value, name: outputs[index]?.column.name ?? '' })),
  );
}

/** Gives the first columns these names. */
export function renamed(outputs: readonly Output[], names: readonly Name[]): Output[] {
  const extra = names[outputs.length];
  if (extra)
    refuse('column-count', `There are ${names.length} names for ${counted(outputs.length, 'column')}`, extra.span);
  return outputs.map((output, index) => ({
    ...output,
    column: { ...output.column, name: names[index]?.text ?? output.column.name },
  }));
}

/** A name that comes again gets `_1`, `_2` and so on, so that a row can be an object. */
export function fieldsOf(outputs: readonly Output[]): SqlField[] {
  const written = new Set(outputs.map(({ column }) => column.name));
  const repeats = new Map<string, number>();
  return outputs.map(({ column: { name: wanted, type }, precision = MAX_PRECISION, scale }) => {
    let repeat = repeats.get(wanted) ?? 0;
    while (repeat > 0 && written.has(`${wanted}_${repeat}`)) repeat++;
    repeats.set(wanted, repeat + 1);
    const name = repeat === 0 ? wanted : `${wanted}_${repeat}`;
    return scale === undefined || scale > precision ? { name, type } : { name, type, precision, scale };
  });
}
