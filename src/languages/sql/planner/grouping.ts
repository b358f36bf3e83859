import type { Entry } from '../../../catalog/catalog.js';
import { columnsRead, type Expr, literal } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import {
  type Column,
  type Computed,
  type Measure,
  type Ordering,
  type Relation,
  read,
} from '../../../plan/relational/relation.js';
import type { Aggregate } from '../../../sdk/index.js';
import { builtInName } from '../expressions/arguments.js';
import { bindCondition, bindExpression } from '../expressions/bind.js';
import { fingerprint } from '../expressions/fingerprint.js';
import { lookUpCallee } from '../expressions/functions.js';
import { requireOrder } from '../expressions/predicates.js';
import { resolveAggregate } from '../expressions/resolve.js';
import { findBinding, type Scope, scopesFrom, sizedAs, type Value } from '../expressions/scope.js';
import type { Call, Expression, OrderItem, Select } from '../syntax/tree.js';
import { kindOf, walk } from '../syntax/walk.js';
import { GroupingSets } from './grouping-sets.js';
import { type Item, itemAt, itemsNamed } from './items.js';

const CONSTANTS = ['number', 'literal', 'parameter'];

interface Key extends Computed {
  readonly result: Value;
}

/** Whether any of this syntax calls an aggregate on the query's own groups. */
export function hasAggregate({ env }: Scope, syntax: unknown): boolean {
  let found = false;
  walk(syntax, (node) => {
    if (kindOf(node) === 'call' && !(node as Call).over)
      found ||= lookUpCallee(env.catalog, node as Call)?.kind === 'aggregate';
    return !found && kindOf(node) !== 'query';
  });
  return found;
}

export function bindOrdering(scope: Scope, items: readonly OrderItem[]): Ordering[] {
  return mapAll(items, ({ value, descending, nullsFirst }) => {
    const key = bindExpression(scope, value);
    requireOrder(key, 'ORDER BY');
    return { value: key.value, descending, nullsFirst };
  });
}

/** The keys of a GROUP BY, and the aggregates that the rest of the query asks for. */
export class Grouping {
  readonly measures: Measure[] = [];
  /** Both by fingerprint. */
  private readonly keys = new Map<string, Key>();
  private readonly results = new Map<string, Value>();
  private readonly keyKinds = new Set<string>();
  /** Selected constants that are keys, and so are null in a set that lacks them. An equal constant elsewhere is not. */
  private readonly constantKeys = new Set<Expression>();
  private readonly sets: GroupingSets | undefined;

  /** `input` is the scope of the rows before they are grouped. */
  constructor(
    private readonly input: Scope,
    groupBy: Select['groupBy'],
    items: readonly Item[],
  ) {
    const written =
      groupBy === 'all'
        ? [items.map(({ syntax }) => syntax).filter((each) => isKeyOfAll(input, each))]
        : (groupBy ?? [[]]);
    const sets = written.map((set) =>
      mapAll(set, (each) => this.addKey(groupBy === 'all' ? each : keySyntax(input, items, each)).column),
    );
    this.sets = sets.length > 1 ? new GroupingSets(input.env, sets) : undefined;
  }

  /** The scope of expressions over the groups. */
  scope(): Scope {
    const { input, keys, keyKinds } = this;
    const longest = Math.max(0, ...Array.from(keys.keys(), (print) => print.length));
    return {
      ...input,
      keys: {
        ofExpression: (syntax) =>
          keyKinds.has(syntax.kind) || (this.sets && this.constantKeys.has(syntax))
            ? keys.get(fingerprint(input, syntax, longest))?.result
            : undefined,
        ofBinding: (binding) =>
          keys.get(fingerprint(input, { kind: 'column', index: input.bindings.indexOf(binding) }))?.result,
      },
      aggregate: (syntax, entries) => this.addMeasure(syntax, entries),
      grouping: (syntax) => ({ value: this.absentKeys(syntax) }),
    };
  }

  over(input: Relation): Relation {
    const keys = [...this.keys.values()].map(({ column, value }) => ({ column, value }));
    const plain = { kind: 'aggregate', input, keys, measures: this.measures } as const;
    return this.sets?.spread(plain) ?? plain;
  }

  private addKey(syntax: Expression): Key {
    if (CONSTANTS.includes(syntax.kind)) this.constantKeys.add(syntax);
    else this.keyKinds.add(syntax.kind);
    const print = fingerprint(this.input, syntax);
    const known = this.keys.get(print);
    if (known) return known;
    const bound = bindExpression({ ...this.input, place: 'GROUP BY' }, syntax);
    const name = syntax.kind === 'name' ? (syntax.parts.at(-1)?.text ?? '') : 'key';
    const column = { id: this.input.env.nextId(), name, type: bound.value.type };
    const key = { column, value: bound.value, result: sizedAs(bound, read(column)) };
    this.keys.set(print, key);
    return key;
  }

  private addMeasure(written: Call, entries: readonly Entry<Aggregate>[]): Value {
    const print = `${entries[0]?.name} ${fingerprint(this.input, written)}`;
    const known = this.results.get(print);
    if (known) return known;
    const scope = { ...this.input, place: 'another aggregate' };
    const syntax = withOrderedValue(written, builtInName(entries[0]));
    const { call, result } = resolveAggregate(scope, entries, syntax);
    this.requireOwnRows(
      call.args.map(({ value }) => value),
      syntax,
    );
    const column: Column = { id: scope.env.nextId(), name: call.site.name, type: call.type };
    const filter = syntax.filter && bindCondition(scope, syntax.filter, 'FILTER');
    this.measures.push({
      column,
      call,
      distinct: syntax.distinct === true,
      filter,
      orderBy: bindOrdering(scope, syntax.orderBy ?? []),
    });
    const value = result(read(column));
    // A result that is more than its column holds a call, which must stand in one place only.
    if (value.value.kind === 'column') this.results.set(print, value);
    return value;
  }

  /** The standard gives such an aggregate to the outer query, which is seldom what was meant. */
  private requireOwnRows(args: readonly Expr[], { name, span }: Call): void {
    const outer = columnsRead(
      scopesFrom(this.input.outer).flatMap(({ bindings }) => bindings.map(({ value }) => value)),
    );
    const ids = [...columnsRead(args)];
    if (ids.length === 0 || !ids.every((id) => outer.has(id))) return;
    refuse(
      'misplaced-aggregate',
      `${name.text} reads only columns of the query around its own`,
      span,
      'Work it out in that query.',
    );
  }

  private absentKeys({ args, span }: Call): Expr {
    if (args.length === 0 || args.length > 30) refuse('argument-count', 'grouping takes 1 to 30 keys', span);
    const columns = args.map(
      (each) =>
        this.keys.get(fingerprint(this.input, each))?.column ??
        refuse('ungrouped-column', 'This is not a key of the GROUP BY', each.span),
    );
    return this.sets?.absence(columns) ?? literal(0, 'int');
  }
}

/** A key may be an item's position, or its alias if no column has that name. */
function keySyntax(scope: Scope, items: readonly Item[], key: Expression): Expression {
  const isColumn = key.kind === 'name' && findBinding(scope, key.parts);
  return (isColumn ? undefined : (itemAt(items, key) ?? itemsNamed(items, key)[0]))?.syntax ?? key;
}

function isKeyOfAll(scope: Scope, syntax: Expression): boolean {
  return !CONSTANTS.includes(syntax.kind) && !hasAggregate(scope, syntax);
}

/** `percentile_cont(0.5) WITHIN GROUP (ORDER BY x)` is `percentile_cont(x, 0.5)`. */
function withOrderedValue(syntax: Call, name: string): Call {
  const [key] = syntax.orderBy ?? [];
  const lacksValue =
    name === 'mode' ? syntax.args.length === 0 : name.startsWith('percentile_') && syntax.args.length === 1;
  if (!key || !lacksValue) return syntax;
  if (key.descending) refuse('invalid-call', `${name} takes its values in ascending order`, key.value.span);
  return { ...syntax, args: [key.value, ...syntax.args], orderBy: undefined };
}
