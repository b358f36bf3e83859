import type { Entry } from '../../../catalog/catalog.js';
import { didYouMean, guessOrList, listed } from '../../../catalog/suggest.js';
import type { CallRow } from '../../../plan/call.js';
import type { Span } from '../../../plan/diagnostic.js';
import type { Expr } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import type { Aggregate } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import { matchName } from '../names.js';
import type { Call, Expression, ExpressionOf } from '../syntax/tree.js';
import type { Environment } from './environment.js';

/** An expression, with what SQL knows of its type beyond the plan. */
export interface Value {
  readonly value: Expr;
  /** Of a decimal, where they are known. */
  readonly precision?: number;
  readonly scale?: number;
  /** A literal such as `1.5`, which is a double unless it meets a decimal. Arithmetic among them is exact. */
  readonly loose?: boolean;
}

export interface Typed extends Value {
  readonly span: Span;
}

/** A column that an expression can name. */
export interface Binding extends Value {
  readonly qualifier: string | undefined;
  readonly name: string;
  /** True for a column that USING has merged with another: only `table.column` reaches it. */
  readonly hidden?: boolean;
  /** True if it stands for all the columns of an empty table that was given no schema. */
  readonly open?: boolean;
}

/** After GROUP BY, only keys can be read. */
export interface Keys {
  ofExpression(syntax: Expression): Value | undefined;
  ofBinding(binding: Binding): Value | undefined;
}

/** What an expression can see and do. Where one of the callbacks is absent, what it binds is not allowed. */
export interface Scope {
  readonly env: Environment;
  /** For messages, such as `WHERE`. */
  readonly place: string;
  readonly bindings: readonly Binding[];
  readonly outer?: Scope;
  /** Selected values, which a name means if no column has it. Each may use those before it. */
  readonly aliases?: readonly { readonly name: string; readonly syntax: Expression }[];
  readonly keys?: Keys;
  /** Binds what another language means differently, and gives nothing for the rest. */
  dialect?(scope: Scope, syntax: Expression): Value | undefined;
  aggregate?(syntax: Call, entries: readonly Entry<Aggregate>[]): Value;
  grouping?(syntax: Call): Value;
  window?(syntax: Call): Value;
  subquery?(scope: Scope, syntax: ExpressionOf<'any' | 'exists' | 'subquery'>): Value;
}

/** The column that the start of a dotted name means in this scope itself. The rest of the name are its fields. */
export function findBinding(
  { bindings }: Scope,
  parts: readonly [Name, ...Name[]],
): { binding: Binding; fields: readonly Name[] } | undefined {
  const [first, second] = parts;
  const qualified = second ? matchName(second.text, bindingsOf(bindings, first.text), ({ name }) => name) : [];
  const matches =
    qualified.length > 0
      ? qualified
      : matchName(first.text, bindings, ({ name, hidden }) => (hidden ? undefined : name));
  const [binding, rival] = matches;
  if (binding && rival) {
    const hint =
      binding.qualifier === rival.qualifier
        ? 'Give them different names with AS.'
        : `Write ${matches.map(spell).join(' or ')}.`;
    refuse(
      'ambiguous-column',
      `More than one column is named "${binding.name}"`,
      (qualified.length > 0 && second ? second : first).span,
      hint,
    );
  }
  return binding && { binding, fields: parts.slice(qualified.length > 0 ? 2 : 1) };
}

export function bindingsOf(bindings: readonly Binding[], table: string): Binding[] {
  return matchName(table, bindings, ({ qualifier }) => qualifier);
}

function spell({ qualifier, name }: Binding): string {
  return qualifier === undefined ? name : `${qualifier}.${name}`;
}

export function scopesFrom(scope: Scope | undefined): Scope[] {
  return scope ? [scope, ...scopesFrom(scope.outer)] : [];
}

/** What a name means if no column or alias has it. */
export function unlisted(scope: Scope, parts: readonly [Name, ...Name[]]): Value {
  const open = scopesFrom(scope).flatMap(({ bindings }) => bindings.filter(({ open }) => open));
  const [binding] = parts.length > 1 ? bindingsOf(open, parts[0].text) : open;
  return binding ? { value: binding.value } : refuseName(scope, parts);
}

export function refuseTable(bindings: readonly Binding[], { text, span }: Name): never {
  const tables = [...new Set(bindings.flatMap(({ qualifier }) => qualifier ?? []))];
  refuse('unknown-table', `There is no table "${text}" here`, span, guessOrList(text, tables, 'The tables are'));
}

export function refuseName(scope: Scope, [first, second]: readonly [Name, ...Name[]]): never {
  const visible = scopesFrom(scope).flatMap(({ bindings }) => bindings);
  if (second) {
    const names = bindingsOf(visible, first.text).map(({ name }) => name);
    if (names.length === 0) refuseTable(visible, first);
    refuse(
      'unknown-column',
      `${first.text} has no column "${second.text}"`,
      second.span,
      guessOrList(second.text, names, 'Its columns are'),
    );
  }
  const names = [...new Set([...visible, ...(scope.aliases ?? [])].map(({ name }) => name))];
  const isQuoted = first.span.end - first.span.start > first.text.length;
  const advice =
    isQuoted || names.length === 0
      ? `A text stands in single quotes: '${first.text}'.`
      : `The columns are ${listed(names)}.`;
  refuse('unknown-column', `There is no column "${first.text}"`, first.span, didYouMean(first.text, names) ?? advice);
}

export function rowOf({ bindings, keys }: Scope): CallRow {
  const shown = bindings.filter(({ hidden }) => !hidden);
  return {
    fields: shown.map(({ name, value }, index) => ({ name, type: value.type, index })),
    values: () => shown.flatMap((binding) => (keys ? keys.ofBinding(binding) : binding)?.value ?? []),
  };
}

/** A value's sizes, for another expression that stands for it. */
export function sizedAs({ precision, scale }: Omit<Value, 'value'>, value: Expr): Value {
  return value.type === 'decimal' ? { value, precision, scale } : { value };
}
