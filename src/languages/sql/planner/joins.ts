import { refuse } from '../../../plan/problems.js';
import { extended, joined } from '../../../plan/relational/compose.js';
import { type Relation, read } from '../../../plan/relational/relation.js';
import type { Name } from '../../shared/token.js';
import { bindCondition } from '../expressions/bind.js';
import { unify } from '../expressions/conversions.js';
import { compare } from '../expressions/predicates.js';
import { type Binding, findBinding, sizedAs, type Typed } from '../expressions/scope.js';
import type { FromOf, JoinType } from '../syntax/tree.js';
import { type Context, scopeOf } from './context.js';
import { bindFrom, type Rows } from './from.js';
import { Stage } from './subqueries.js';

type Join = FromOf<'join'>;

export function bindJoin(context: Context, join: Join): Rows {
  const { type } = join;
  context.env.spend('SELECTs, joins and subqueries', join.span);
  const left = bindFrom(context, join.left);
  const right = bindFrom(context, join.right, type === 'right' || type === 'full' ? [] : left.bindings);
  if (join.using) return bindUsing(context, join, left, right);

  const both = [...left.bindings, ...right.bindings];
  const bindings = keepsLeftOnly(type) ? left.bindings : both;
  const stage = new Stage(context);
  const scope = scopeOf(context, type === 'full' ? 'the condition of a FULL JOIN' : 'ON', both);
  const on = join.on && bindCondition(type === 'full' ? scope : stage.host(scope), join.on, 'ON');
  if (!on || stage.isEmpty) return { relation: joined(type, left.relation, right.relation, on ? [on] : []), bindings };

  // A subquery may read both sides, so it runs on each pair: after an inner join, and otherwise inside the optional side.
  const tested = (input: Relation): Relation => ({ kind: 'filter', input: stage.over(input), condition: on });
  if (type === 'inner') return { relation: tested(joined(type, left.relation, right.relation, [])), bindings };
  const [kept, optional] = type === 'right' ? [right, left] : [left, right];
  return { relation: joined(type === 'right' ? 'left' : type, kept.relation, tested(optional.relation), []), bindings };
}

function keepsLeftOnly(type: JoinType): boolean {
  return type === 'semi' || type === 'anti';
}

function sharedNames({ span }: Join, left: Rows, right: Rows): Name[] {
  const shown = ({ bindings }: Rows) => bindings.filter(({ hidden }) => !hidden).map(({ name }) => name);
  const others = new Set(shown(right).map((name) => name.toLowerCase()));
  const names = shown(left).filter((name) => others.has(name.toLowerCase()));
  if (names.length === 0)
    refuse('unknown-column', 'The sides of this NATURAL JOIN share no column name', span, 'Use ON, or CROSS JOIN.');
  return names.map((text) => ({ text, span }));
}

/** Each pair of columns becomes one, in the place of the left. A qualified name still reaches either. */
function bindUsing(context: Context, join: Join, left: Rows, right: Rows): Rows {
  const { env } = context;
  const { type, using } = join;
  const pairs = (using === 'natural' || !using ? sharedNames(join, left, right) : using).map((name) => {
    const columnOf = (rows: Rows, side: string) =>
      findBinding(scopeOf(context, 'USING', rows.bindings), [name])?.binding ??
      refuse('unknown-column', `The ${side} side of the join has no column "${name.text}"`, name.span);
    const [a, b] = [columnOf(left, 'left'), columnOf(right, 'right')];
    return {
      a,
      b,
      sides: [
        { ...a, span: name.span },
        { ...b, span: name.span },
      ] as const,
    };
  });
  const on = pairs.map(({ sides }) => compare(env, '==', ...sides));
  const relation = joined(type, left.relation, right.relation, on);
  if (keepsLeftOnly(type)) return { relation, bindings: left.bindings };

  const merged = pairs.map(({ a, b, sides }) => {
    const value = type === 'full' ? either(sides) : type === 'right' ? b : a;
    return { a, value, column: { id: env.nextId(), name: a.name, type: value.value.type } };
  });
  const added = merged.map(({ column, value }) => ({ column, value: value.value }));
  const bindings = [...left.bindings, ...right.bindings].flatMap((binding): Binding[] => {
    if (!pairs.some(({ a, b }) => a === binding || b === binding)) return [binding];
    const hidden = { ...binding, hidden: true };
    const own = merged.find(({ a }) => a === binding);
    if (!own) return [hidden];
    // Where the merged column is simply the left one, both names mean one binding, so that GROUP BY may use either.
    if (own.value === binding) return [binding];
    return [{ ...sizedAs(own.value, read(own.column)), qualifier: undefined, name: binding.name }, hidden];
  });
  return { relation: type === 'right' || type === 'full' ? extended(relation, added) : relation, bindings };
}

function either(sides: readonly Typed[]) {
  const [a, b] = unify(sides, 'USING') as [Typed, Typed];
  return sizedAs(a, { kind: 'coalesce', type: a.value.type, value: a.value, fallback: b.value });
}
