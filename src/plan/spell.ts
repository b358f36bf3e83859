import { describeValue, type Field, isSupplied, unreachable } from '../sdk/index.js';
import type { AppPlan } from './app.js';
import type { Call, Expr } from './expression.js';

/** What to call the things that an expression reads. */
export interface Names {
  readonly app: AppPlan;
  readonly columns: readonly string[];
  readonly stored?: readonly string[];
  /** For each slot of a pattern, its reference and its stream's attributes. */
  readonly slots?: readonly { readonly name: string; readonly columns: readonly string[] }[];
}

/** Outside an app there are no tables to name. */
type NamesAnywhere = Omit<Names, 'app'> & Partial<Names>;

export function storedNames(app: AppPlan | undefined, store: string): string[] {
  const { fields = [] } = app?.tables.get(store) ?? app?.windows.get(store) ?? app?.aggregations.get(store) ?? {};
  return fields.map(({ name }) => `${store}.${name}`);
}

export function spellFields(fields: readonly Field[]): string {
  return `(${fields.map(({ name, type }) => `${name} ${type}`).join(', ')})`;
}

/** An expression as a person would write it. */
export function spell(expr: Expr, names: NamesAnywhere): string {
  const operand = (inner: Expr): string => {
    const shown = inner.kind === 'widen' ? inner.value : inner;
    const binds =
      shown.kind === 'and' || shown.kind === 'or' || (shown.kind === 'arithmetic' && expr.kind === 'arithmetic');
    return binds || (shown.kind === 'compare' && expr.kind !== 'and' && expr.kind !== 'or')
      ? `(${spell(shown, names)})`
      : spell(shown, names);
  };
  switch (expr.kind) {
    case 'literal':
      return describeValue(expr.value);
    case 'column':
      return names.columns[expr.index] ?? '?';
    case 'stored':
      return names.stored?.[expr.index] ?? '?';
    case 'bound': {
      const slot = names.slots?.[expr.slot];
      const position =
        expr.position === 0 || expr.position === 'all'
          ? ''
          : `[${expr.position < 0 ? `last${expr.position + 1 || ''}` : expr.position}]`;
      return `${slot?.name}${position}${expr.part === 'time' ? '' : `.${slot?.columns[expr.part]}`}`;
    }
    case 'eventTime':
    case 'now':
      return expr.kind;
    case 'widen':
      return spell(expr.value, names);
    case 'coalesce':
      // The false that stands in for a null bool is the language's doing, not the user's.
      return expr.type === 'bool'
        ? spell(expr.value, names)
        : `coalesce(${spell(expr.value, names)}, ${spell(expr.fallback, names)})`;
    case 'arithmetic':
    case 'compare':
      return `${operand(expr.left)} ${expr.operator} ${operand(expr.right)}`;
    case 'and':
    case 'or':
      return expr.operands.map(operand).join(` ${expr.kind} `);
    case 'not':
      return `not ${operand(expr.value)}`;
    case 'isNull':
      return `${operand(expr.value)} is null`;
    case 'case': {
      const branches = expr.branches.map(
        ({ condition, value }) => `when ${spell(condition, names)} then ${spell(value, names)}`,
      );
      return `case ${branches.join(' ')} else ${spell(expr.otherwise, names)} end`;
    }
    case 'let':
      return `(let $${expr.id} = ${spell(expr.value, names)} in ${spell(expr.body, names)})`;
    case 'local':
      return `$${expr.id}`;
    case 'array':
      return `[${spellAll(expr.elements, names)}]`;
    case 'member':
      return `${spell(expr.value, names)}[${describeValue(expr.key)}]`;
    case 'call':
      return spellCall(expr.call, names);
    case 'exists':
      return `(${spell(expr.condition, { ...names, stored: storedNames(names.app, expr.table) })}) in ${expr.table}`;
    default:
      return unreachable(expr);
  }
}

export function spellAll(exprs: readonly Expr[], names: NamesAnywhere, separator = ', '): string {
  return exprs.map((expr) => spell(expr, names)).join(separator);
}

export function spellCall({ site, args }: Call, names: NamesAnywhere): string {
  return `${site.name}(${spellAll(
    args.filter(({ parameter }) => !isSupplied(parameter)).map(({ value }) => value),
    names,
  )})`;
}
