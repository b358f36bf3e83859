import { calculate } from '../../../plan/coercion.js';
import { column, columnsRead, type Expr, literal, mapColumns } from '../../../plan/expression.js';
import type { PatternStep } from '../../../plan/pattern.js';
import { refuse } from '../../../plan/problems.js';
import type { JoinSide } from '../../../plan/query.js';
import { comparison, logic } from '../../../plan/relational/conditions.js';
import { conjunctsOf } from '../../../plan/search.js';
import { LIMITS } from '../../shared/limits.js';
import { bindCondition } from '../../sql/expressions/bind.js';
import type { Binding } from '../../sql/expressions/scope.js';
import type { Amount, Select } from '../syntax/tree.js';
import { unsupported } from '../syntax/words.js';
import type { AppBuilder } from './app.js';
import { bindingsFor, scopeOf } from './expressions.js';
import { bindKeys, type Input, type Source, streamInput } from './inputs.js';
import { milliseconds, planJoinWindow } from './windows.js';

function allOf(conditions: readonly Expr[]): Expr | undefined {
  return conditions.length > 0 ? logic('and', conditions) : undefined;
}

/** The sources' fields side by side, and the parts of the WHERE over them. */
function combine({ env }: AppBuilder, sources: readonly Source[], { where, forEach, span }: Select) {
  if (forEach) unsupported('FOREACH in a join or a pattern', forEach.list.span, 'Put the FOREACH in a subquery.');
  const bindings: Binding[] = [];
  for (const [index, { fields, qualifier }] of sources.entries()) {
    if (sources.findIndex((other) => other.qualifier === qualifier) < index)
      refuse('duplicate-source', `Two sources are called "${qualifier}"`, span, 'Give each a name with AS.');
    bindings.push(...bindingsFor(fields, qualifier, bindings.length));
  }
  const scope = scopeOf(env, 'WHERE', bindings);
  const conditions = where ? conjunctsOf(bindCondition(scope, where)) : [];
  return { scope, bindings, conditions, fields: sources.flatMap(({ fields }) => fields) };
}

export function planJoin(app: AppBuilder, left: Source, right: Source, outer: boolean, select: Select): Input {
  const { scope, bindings, conditions, fields } = combine(app, [left, right], select);
  const isTable = ({ name }: Source) => app.kindOf(name) === 'table';
  const join = (sides: readonly [JoinSide, JoinSide], on: readonly Expr[]) =>
    ({ kind: 'join', left: sides[0], right: sides[1], on: allOf(on), fields }) as const;

  if (isTable(left) && isTable(right))
    refuse('invalid-join', 'Neither side of this join has tuples', select.span, 'One side must be a stream.');
  if (isTable(left) || isTable(right)) {
    const sideOf = (source: Source): JoinSide => {
      if (source.window) unsupported('A window in a join with a table', source.window.span, 'Join in a subquery.');
      if (!isTable(source)) return { input: streamInput(source), triggers: true, outer };
      const input = { kind: 'table', source: source.name, fields: source.fields, filter: undefined } as const;
      return { input, triggers: false, outer: false };
    };
    const plan = join([sideOf(left), sideOf(right)], conditions);
    return { plan, bindings, covers: 'rows', sortable: true, groupBy: bindKeys(scope, select.groupBy) };
  }

  if (outer) unsupported('An OUTER JOIN of two streams', select.span, 'It joins a stream with a table.');
  const windowed = (source: Source) => {
    const hint = `Write, for example, ${source.qualifier}[SIZE 10 ADVANCE 1 TUPLES].`;
    if (!source.window) refuse('invalid-join', 'Each stream of a join needs a window', select.span, hint);
    const planned = planJoinWindow({ ...scope, bindings: bindingsFor(source.fields, source.qualifier) }, source.window);
    return { ...planned, side: { input: { ...streamInput(source), window: planned.window }, triggers: true, outer } };
  };
  const [a, b] = [windowed(left), windowed(right)];
  // Only its own stream moves a window ON a field, so the other stream may be far ahead of what it holds.
  const near = (own: Expr, other: Expr, size: number) =>
    comparison('<', calculate('-', other, own, 'double'), literal(size, 'double'));
  const later = b.position && mapColumns(b.position, ({ index, type }) => column(left.fields.length + index, type));
  const close = a.position && later ? [near(a.position, later, a.size), near(later, a.position, b.size)] : [];
  return { plan: join([a.side, b.side], [...conditions, ...close]), bindings, sortable: true };
}

/** Each part of the WHERE is tried at the first step that has all of its fields. */
export function planPattern(app: AppBuilder, sources: readonly Source[], within: Amount, select: Select): Input {
  if (sources.length > LIMITS.patternSteps)
    refuse('limit', `A pattern has at most ${LIMITS.patternSteps} steps`, select.span);
  const { bindings, conditions, fields } = combine(app, sources, select);
  const captures = sources.flatMap((source, slot) =>
    source.fields.map(({ type }, part) => ({ kind: 'bound', type, slot, position: 0, part }) as const),
  );
  const captureAt = (index: number) => captures[index] as (typeof captures)[number];
  const slotOf = (condition: Expr) => Math.max(0, ...[...columnsRead([condition])].map((at) => captureAt(at).slot));
  const steps = sources.map(({ name }, slot): PatternStep => {
    const own = allOf(conditions.filter((condition) => slotOf(condition) === slot));
    const filter =
      own &&
      mapColumns(own, ({ index, type }) => {
        const capture = captureAt(index);
        return capture.slot === slot ? column(capture.part, type) : capture;
      });
    return { kind: 'count', operands: [{ kind: 'event', source: name, slot, filter }], min: 1, max: 1 };
  });
  const slots = sources.map(({ qualifier }) => qualifier);
  const repeats = [{ first: 0, last: 0 }];
  const limit = milliseconds(within, 'WITHIN');
  return {
    plan: { kind: 'pattern', contiguous: false, steps, repeats, within: limit, slots, captures, fields },
    bindings,
  };
}
