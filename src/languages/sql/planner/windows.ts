import { ofKind } from '../../../catalog/catalog.js';
import { guessOrList, withArticle } from '../../../catalog/suggest.js';
import { type Expr, literal } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import {
  type Column,
  type Frame,
  type Ordering,
  type Relation,
  read,
  type WindowFunction,
} from '../../../plan/relational/relation.js';
import { counted } from '../../../sdk/counted.js';
import { isIntegral, type Type } from '../../../sdk/index.js';
import { bindAll, bindCondition } from '../expressions/bind.js';
import { cast, unify } from '../expressions/conversions.js';
import { fingerprint } from '../expressions/fingerprint.js';
import { findCallee, lookUpCallee, WINDOW_FUNCTIONS } from '../expressions/functions.js';
import { requirePlain, resolveAggregate } from '../expressions/resolve.js';
import { type Scope, sizedAs, type Typed, type Value } from '../expressions/scope.js';
import { matchName } from '../names.js';
import type { Call, Select, WindowSpec } from '../syntax/tree.js';
import { bindFrame } from './frames.js';

type Name = (typeof WINDOW_FUNCTIONS)[number];

interface Window {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly Ordering[];
  readonly functions: WindowFunction[];
}

/** The least and the most arguments, of those that take any. */
const ARITIES: Partial<Record<Name, readonly [number, number]>> = {
  ntile: [1, 1],
  lag: [1, 3],
  lead: [1, 3],
  first_value: [1, 1],
  last_value: [1, 1],
  nth_value: [2, 2],
};

/** The window functions of one SELECT. */
export class Windows {
  /** Both by fingerprint. */
  private readonly windows = new Map<string, Window>();
  private readonly results = new Map<string, Value>();

  /** `scope` is that of the rows which the windows see. */
  constructor(
    private readonly scope: Scope,
    private readonly named: Select['windows'],
  ) {}

  add(syntax: Call): Value {
    const { scope } = this;
    const print = fingerprint(scope, syntax);
    const known = this.results.get(print);
    if (known) return known;
    const spec = completed(syntax.over as WindowSpec, this.named);
    const { orderBy, frame } = bindFrame(scope, spec);
    const key = fingerprint(scope, [spec.partitionBy, spec.orderBy, orderBy.map(({ value }) => value.type)]);
    const window = this.windows.get(key) ?? {
      partitionBy: bindAll(scope, spec.partitionBy).map(({ value }) => value),
      orderBy,
      functions: [],
    };
    if (!this.windows.has(key)) scope.env.spend('different windows', spec.span);
    this.windows.set(key, window);
    const name = WINDOW_FUNCTIONS.find((each) => each === syntax.name.text.toLowerCase());
    const isOwn = name && lookUpCallee(scope.env.catalog, syntax)?.kind !== 'aggregate';
    const [added, result] = isOwn ? bindRanking(scope, name, syntax, frame) : bindAggregate(scope, syntax, frame);
    window.functions.push(added);
    if (result.value.kind === 'column') this.results.set(print, result);
    return result;
  }

  over(input: Relation): Relation {
    return [...this.windows.values()].reduce<Relation>(
      (below, window) => ({ kind: 'window', input: below, ...window }),
      input,
    );
  }
}

/** A window with what it takes from the named one that it starts from. */
function completed(spec: WindowSpec, named: Select['windows']): WindowSpec {
  const { base } = spec;
  if (!base) return spec;
  const [found] = matchName(base.text, named, ({ name }) => name.text);
  if (!found) {
    const hint = guessOrList(
      base.text,
      named.map(({ name }) => name.text),
      'The windows are',
    );
    refuse('unknown-window', `There is no window "${base.text}"`, base.span, hint);
  }
  const start = completed(found.spec, named.slice(0, named.indexOf(found)));
  if (spec.partitionBy.length > 0 || (spec.orderBy.length > 0 && start.orderBy.length > 0)) {
    refuse('invalid-frame', `This cannot change the PARTITION BY or ORDER BY of ${base.text}`, spec.span);
  }
  return { ...start, orderBy: [...start.orderBy, ...spec.orderBy], frame: spec.frame ?? start.frame };
}

function bindAggregate(scope: Scope, written: Call, frame: Frame): [WindowFunction, Value] {
  const { kind, entries, syntax } = findCallee(scope.env.catalog, written);
  const { name, distinct = false, orderBy, span } = syntax;
  if (kind !== 'aggregate')
    refuse('wrong-kind', `${name.text} is no aggregate or window function, so it cannot have OVER`, name.span);
  if (orderBy)
    refuse(
      'invalid-call',
      'With OVER, an aggregate gets its rows in the order of the window',
      span,
      'Move ORDER BY into OVER (…).',
    );
  const { call, result } = resolveAggregate(scope, ofKind(entries, ['aggregate']), syntax);
  const column = { id: scope.env.nextId(), name: name.text, type: call.type };
  const filter = syntax.filter && bindCondition(scope, syntax.filter, 'FILTER');
  return [{ kind: 'aggregate', column, call, distinct, filter, frame }, result(read(column))];
}

function bindRanking(scope: Scope, name: Name, syntax: Call, frame: Frame): [WindowFunction, Value] {
  const { span, ignoreNulls = false } = syntax;
  const [least, most] = ARITIES[name] ?? [0, 0];
  if (syntax.star || syntax.args.length < least || syntax.args.length > most) {
    refuse('argument-count', `${name} takes ${least === most ? '' : `${least} to `}${counted(most, 'argument')}`, span);
  }
  requirePlain(syntax, least > 0);
  const absent: Typed = { value: literal(null, 'any'), span };
  const [first = absent, second = { value: literal(1, 'int'), span }, third = absent] = bindAll(scope, syntax.args);
  const columnOf = (type: Type): Column => ({ id: scope.env.nextId(), name, type });
  const giving = (added: WindowFunction, sizes = {}): [WindowFunction, Value] => [
    added,
    sizedAs(sizes, read(added.column)),
  ];
  switch (name) {
    case 'ntile':
      return giving({ kind: name, column: columnOf('long'), buckets: whole(first) });
    case 'lag':
    case 'lead': {
      const [own, fallback] = unify([first, third], name) as [Typed, Typed];
      return giving(
        {
          kind: name,
          column: columnOf(own.value.type),
          value: own.value,
          offset: whole(second),
          fallback: fallback.value,
          ignoreNulls,
        },
        own,
      );
    }
    case 'first_value':
    case 'last_value':
    case 'nth_value': {
      const { value } = first;
      return giving(
        {
          kind: 'nth',
          column: columnOf(value.type),
          value,
          position: whole(second),
          fromEnd: name === 'last_value',
          ignoreNulls,
          frame,
        },
        first,
      );
    }
    default:
      return giving({
        kind: name,
        column: columnOf(name === 'percent_rank' || name === 'cume_dist' ? 'double' : 'long'),
      });
  }
}

function whole(given: Typed): Expr {
  const { type } = given.value;
  if (!isIntegral(type) && type !== 'any')
    refuse('argument-type', `This must be a whole number, not ${withArticle(type)}`, given.span);
  return cast(given, { type: 'long' }).value;
}
