import type { Expr } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { type Relation, read, type SubqueryTest } from '../../../plan/relational/relation.js';
import { counted } from '../../../sdk/counted.js';
import { bindAll, bindCondition, membersOf } from '../expressions/bind.js';
import { comparable, requireOrder } from '../expressions/predicates.js';
import { type Scope, sizedAs, type Value } from '../expressions/scope.js';
import type { Expression, ExpressionOf } from '../syntax/tree.js';
import { type Context, within } from './context.js';
import { type Bound, type Output, reproject, typedIn } from './outputs.js';
import { bindQuery } from './queries.js';

type Subquery = ExpressionOf<'any' | 'exists' | 'subquery'>;

/** What is done to rows at one point of a query. It is gathered first, and laid over its input when that is known. */
export class Stage {
  private readonly steps: ((input: Relation) => Relation)[] = [];

  constructor(private readonly context: Context) {}

  get isEmpty(): boolean {
    return this.steps.length === 0;
  }

  /** The scope, with its subqueries run in this stage. */
  host(scope: Scope): Scope {
    return { ...scope, subquery: (around, syntax) => this.addSubquery(around, syntax) };
  }

  filter(scope: Scope, place: string, syntax: Expression | undefined): void {
    if (!syntax) return;
    const condition = bindCondition(this.host({ ...scope, place }), syntax);
    this.steps.push((input) => ({ kind: 'filter', input, condition }));
  }

  over(input: Relation): Relation {
    return this.steps.reduce((relation, step) => step(relation), input);
  }

  private addSubquery(scope: Scope, syntax: Subquery): Value {
    const { env } = scope;
    env.spend('SELECTs, joins and subqueries', syntax.span);
    const { bound, test } = testOf(scope, syntax, bindQuery(within(this.context, scope), syntax.query));
    const [first] = bound.outputs as [Output];
    const column = { id: env.nextId(), name: 'subquery', type: test.kind === 'scalar' ? first.column.type : 'bool' };
    this.steps.push((input) => ({ kind: 'subquery', input, subquery: bound.relation, test, column }));
    return sizedAs(first, read(column));
  }
}

function testOf(scope: Scope, syntax: Subquery, bound: Bound): { bound: Bound; test: SubqueryTest } {
  if (syntax.kind === 'exists') return { bound, test: { kind: 'exists' } };
  const sought = syntax.kind === 'any' ? bindAll(scope, membersOf(syntax.value)) : undefined;
  const width = sought?.length ?? 1;
  if (bound.outputs.length !== width) {
    refuse(
      'column-count',
      `This subquery must give ${counted(width, 'column')}, not ${bound.outputs.length}`,
      syntax.query.span,
    );
  }
  if (syntax.kind !== 'any' || !sought) return { bound, test: { kind: 'scalar' } };

  const { operator, query } = syntax;
  if (operator !== '==' && width > 1)
    refuse('not-a-value', 'A list of values can only be sought with IN', syntax.value.span);
  const pairs = sought.map((each, index) => {
    if (operator !== '==' && operator !== '!=') requireOrder(each, `"${operator}"`);
    return comparable([each, typedIn(bound.outputs[index] as Output, query.span)]) as [Expr, Expr];
  });
  const converted = reproject(
    scope.env,
    bound,
    pairs.map(([, value]) => ({ value })),
  );
  return { bound: converted, test: { kind: 'any', operator, left: pairs.map(([left]) => left) } };
}
