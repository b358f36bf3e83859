import { bare, type FieldType, ScaledDecimal, typeOf, type Value } from '../../../library/el/record/index.js';
import { impliedCall } from '../../../plan/call.js';
import type { Span } from '../../../plan/diagnostic.js';
import { column, type Expr, literal } from '../../../plan/expression.js';
import { scalar, type Type, ValueError } from '../../../sdk/index.js';

// An expression of a known type gives a bare value of that type. One of the type `any` gives a record's `Value`.

/** The row that an expression sees: the record's root value, the record, and the scope. */
export const COLUMNS = { root: column(0, 'any'), record: column(1, 'object'), scope: column(2, 'object') };

/** What a failure is blamed on: an operator, or the function whose argument is being coerced. */
export interface Place {
  readonly name: string;
  readonly span: Span;
}

export const FIELD_TYPE_OF: Partial<Record<Type, FieldType>> = {
  bool: 'BOOLEAN',
  byte: 'BYTE',
  short: 'SHORT',
  int: 'INTEGER',
  long: 'LONG',
  float: 'FLOAT',
  double: 'DOUBLE',
  decimal: 'DECIMAL',
  string: 'STRING',
  bytes: 'BYTE_ARRAY',
  date: 'DATE',
  timestamp: 'DATETIME',
};

/** A literal in its own type, where it has one. */
export function constant(value: Value): Expr {
  const known = Object.entries(FIELD_TYPE_OF).find(([, fieldType]) => fieldType === typeOf(value));
  return known && value !== null && !(value instanceof ScaledDecimal)
    ? literal(bare(value), known[0] as Type)
    : literal(value, 'any');
}

/** A call of one of the language's own rules, which no catalog lists. It gets nulls too. */
export function apply(
  rule: (...args: never[]) => unknown,
  args: readonly Expr[],
  type: Type,
  { name, span }: Place,
): Expr {
  const definition = scalar({ name: 'rule', params: { '...operands': 'any?' }, returns: type, call: rule as never });
  const call = impliedCall([{ name, definition, origin: { kind: 'built-in' } }], args, span);
  return { kind: 'call', type, call };
}

/** As `apply`, but a rule on literals is worked out now. A failure is left for the evaluation that reaches it. */
export function fold(rule: (...args: never[]) => unknown, args: readonly Expr[], type: Type, place: Place): Expr {
  const values = args.flatMap((arg) => (arg.kind === 'literal' ? [arg.value as never] : []));
  try {
    if (values.length === args.length) return literal(rule(...values), type);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
  }
  return apply(rule, args, type, place);
}

let lastLocal = 0;

/** Lets `use` read a value any number of times, though it is evaluated once. */
export function sharing(value: Expr, use: (shared: Expr) => Expr): Expr {
  if (value.kind === 'literal' || value.kind === 'column' || value.kind === 'local') return use(value);
  const id = ++lastLocal;
  const body = use({ kind: 'local', type: value.type, id });
  return { kind: 'let', type: body.type, id, value, body };
}

export function sharingAll([first, ...rest]: readonly Expr[], use: (shared: readonly Expr[]) => Expr): Expr {
  return first ? sharing(first, (shared) => sharingAll(rest, (others) => use([shared, ...others]))) : use([]);
}

/** A member by a constant key: read in place from a plain object or an array, and by `rule` from anything else. */
export function member(
  parent: Expr,
  key: string | number,
  rule: (parent: Value, key: never) => Value,
  place: Place,
): Expr {
  return sharing(parent, (value) => {
    const otherwise = apply(rule, [value, constant(key)], 'any', place);
    return { kind: 'member', type: 'any', value, key, otherwise };
  });
}
