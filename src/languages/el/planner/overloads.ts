import type { Entry } from '../../../catalog/catalog.js';
import { writtenParameters } from '../../../catalog/catalog.js';
import { bare, type FieldType, typeOf, type Value } from '../../../library/el/record/index.js';
import type { Span } from '../../../plan/diagnostic.js';
import type { Expr } from '../../../plan/expression.js';
import { chooseOverload, type WrittenArgument } from '../../../plan/overloads.js';
import { Refusal } from '../../../plan/problems.js';
import type { Parameter, Scalar } from '../../../sdk/index.js';
import { boxed } from './coerce.js';
import { apply, sharingAll } from './nodes.js';
import { planChoice } from './operators.js';

export function parameterAt(entry: Entry<Scalar>, index: number): Parameter {
  const parameters = writtenParameters(entry.definition);
  return (parameters[index] ?? parameters.at(-1)) as Parameter;
}

/** The overload that takes the arguments as they are, if their types are known. */
export function staticOverload(candidates: readonly Entry<Scalar>[], args: readonly WrittenArgument[], span: Span) {
  if (args.some(({ value }) => value.type === 'any')) return undefined;
  try {
    return chooseOverload(candidates, args, span).entry;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The parameter types that take a field without loss, the best first. Any field also suits `any` and `object`. */
const SUITED: readonly (readonly [RegExp, readonly FieldType[]])[] = [
  [/^(long|bigint|whole)$/, ['BYTE', 'SHORT', 'INTEGER', 'LONG']],
  [/^int$/, ['BYTE', 'SHORT', 'INTEGER']],
  [/^float$/, ['FLOAT']],
  [/^(double|number)$/, ['BYTE', 'SHORT', 'INTEGER', 'LONG', 'FLOAT', 'DOUBLE']],
  [/^decimal$/, ['DECIMAL']],
  [/^bool$/, ['BOOLEAN']],
  [/^string$/, ['STRING', 'CHAR']],
  [/^bytes$/, ['BYTE_ARRAY']],
  [/^(date|timestamp)$/, ['DATE', 'TIME', 'DATETIME', 'ZONED_DATETIME']],
  [/^array/, ['LIST']],
  [/^(map|struct)/, ['MAP', 'LIST_MAP']],
  [/^(short|byte)$/, ['BYTE']],
];

/** Chooses among overloads for each record, by the types of its fields. If none suits them, `fallback` coerces. */
export function dispatch(
  candidates: readonly Entry<Scalar>[],
  fallback: Entry<Scalar>,
  args: readonly WrittenArgument[],
  span: Span,
  plan: (entry: Entry<Scalar>, args: readonly WrittenArgument[]) => Expr,
): Expr {
  const place = { name: fallback.name, span };
  const rowsOf = (entry: Entry<Scalar>) =>
    args.map((_, index) => SUITED.find(([type]) => type.test(parameterAt(entry, index).type)));
  const rank = (entry: Entry<Scalar>): number =>
    rowsOf(entry).reduce((sum, row) => sum + (row ? SUITED.indexOf(row) : SUITED.length), 0);
  return sharingAll(
    args.map(({ value }) => value),
    (values) => {
      const shared = args.map((arg, index) => ({ ...arg, value: values[index] ?? arg.value }));
      const branches = candidates
        .toSorted((a, b) => rank(a) - rank(b))
        .map((entry) => {
          const rows = rowsOf(entry);
          const suits = (...values: Value[]): boolean =>
            values.every((value, index) => bare(value) === null || (rows[index]?.[1].includes(typeOf(value)) ?? true));
          const condition = apply(
            suits,
            shared.map(({ value }) => boxed(value, place)),
            'bool',
            place,
          );
          return { condition, value: plan(entry, shared) };
        });
      return planChoice(branches, plan(fallback, shared), place);
    },
  );
}
