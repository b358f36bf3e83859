import { spanning } from '../../../plan/diagnostic.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { JoinInput, JoinSide } from '../../../plan/query.js';
import type * as syntax from '../syntax/tree.js';
import { type Declared, type Environment, lookUp } from './environment.js';
import { planCondition } from './expressions.js';
import { describeReading, planStoredInput, planStreamInput, requireAggregation } from './readings.js';
import { columnRelation, type Relation } from './scope.js';
import { fixedRow, type InputRow } from './selection.js';

interface Side extends syntax.JoinSide {
  readonly declared: Declared;
}

export function planJoin(env: Environment, join: syntax.Join): { input: JoinInput; row: InputRow } {
  const withSource = (side: syntax.JoinSide): Side => ({ ...side, declared: lookUp(env, side.reading.source) });
  const [left, right] = mapAll([join.left, join.right], withSource) as [Side, Side];
  checkSides(left, right);
  requireAggregation(join.range, [left.declared, right.declared]);

  // An aggregation's range reads the other side's row, so that side is planned first.
  const [first, second] = left.declared.kind === 'aggregation' ? [right, left] : [left, right];
  const firstPlan = planSide(env, first, second, join.range, []);
  const secondPlan = planSide(env, second, first, join.range, [relationOf(first, firstPlan, 0)]);
  const [leftPlan, rightPlan] = first === left ? [firstPlan, secondPlan] : [secondPlan, firstPlan];

  const row = [relationOf(left, leftPlan, 0), relationOf(right, rightPlan, leftPlan.input.fields.length)];
  const on = env.problems.attempt(() => join.on && planCondition({ env, row, aggregator: '"on"' }, join.on, '"on"'));
  const fields = row.flatMap((relation) => relation.fields);
  return { input: { kind: 'join', left: leftPlan, right: rightPlan, on, fields }, row: fixedRow(...row) };
}

function hasEvents({ declared }: Side): boolean {
  return declared.kind === 'stream' || declared.kind === 'window';
}

function nameOf({ reading }: Side): syntax.Name {
  return reading.alias ?? reading.source;
}

function checkSides(left: Side, right: Side): void {
  if (left.unidirectional && right.unidirectional) {
    const hint = 'It marks the one side whose events look for partners. For both, leave it out.';
    refuse('invalid-join', 'Only one side can be unidirectional', right.unidirectional, hint);
  }
  if (!hasEvents(left) && !hasEvents(right)) {
    const span = spanning(left.reading.source.span, right.reading.source.span);
    refuse(
      'invalid-join',
      'Neither side of this join has events',
      span,
      'One side must be a stream or a named window.',
    );
  }
  const mute = [left, right].find((side) => side.unidirectional && !hasEvents(side));
  if (mute?.unidirectional) {
    const message = `${mute.reading.source.text} has no events, so it cannot be the unidirectional side`;
    refuse('invalid-join', message, mute.unidirectional, 'Leave out "unidirectional".');
  }
  const { text, span } = nameOf(right);
  if (nameOf(left).text === text) {
    refuse(
      'invalid-join',
      `Both sides are called "${text}"`,
      span,
      'Give each its own alias, as in: S as a join S as b.',
    );
  }
}

function planSide(
  env: Environment,
  side: Side,
  other: Side,
  range: syntax.Range | undefined,
  trigger: Relation[],
): JoinSide {
  const { reading, declared, outer } = side;
  const input =
    declared.kind === 'stream'
      ? planStreamInput(env, reading, declared)
      : planStoredInput(env, reading, declared, { range, trigger });
  const late = input.kind === 'stream' && input.after.find((step) => step.kind === 'process');
  if (late) {
    const hint = 'Put it before the window, which then holds the rows that it gives.';
    refuse('invalid-join', 'In a join, a stream function cannot follow the window', late.call.span, hint);
  }
  return { input, triggers: hasEvents(side) && !other.unidirectional, outer };
}

/** Outside its own filters, a side's alias hides the name of its source. */
function relationOf({ reading, declared }: Side, { input }: JoinSide, offset: number): Relation {
  const description = describeReading(reading, declared, input.fields);
  return columnRelation(reading.alias ? { ...description, qualifiers: [reading.alias.text] } : description, offset);
}
