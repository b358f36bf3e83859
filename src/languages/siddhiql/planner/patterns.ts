import { column, type Expr } from '../../../plan/expression.js';
import type { Operand, PatternInput, PatternStep } from '../../../plan/pattern.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Field, Type } from '../../../sdk/index.js';
import type * as syntax from '../syntax/tree.js';
import { type Declared, type Environment, lookUpEvents, titleOf } from './environment.js';
import { allOf, planCondition } from './expressions.js';
import { columnRelation, type Relation, type Scope } from './scope.js';
import type { InputRow } from './selection.js';

/** A place where a match keeps the events of one operand. */
interface Slot {
  readonly index: number;
  readonly name: string;
  readonly source: Declared;
  readonly counted: boolean;
}

type Bound = Extract<Expr, { kind: 'bound' }>;

/** The pattern's `captures` and `fields` fill up as the selection reads from `row`. */
export function planPattern(env: Environment, pattern: syntax.Pattern): { input: PatternInput; row: InputRow } {
  const slots: Slot[] = [];
  mapAll(
    pattern.steps.flatMap((step) => [...step.operands]),
    (operand) => lookUpEvents(env, operand.source),
  );
  const steps = pattern.steps.map((step) => planStep(env, step, slots));

  const captures: Expr[] = [];
  const fields: Field[] = [];
  const places = new Map<string, number>();
  const capture = (node: Bound, name: string): Expr => {
    const key = `${node.slot} ${node.position} ${node.part}`;
    const index = places.get(key) ?? captures.length;
    if (index === captures.length) {
      places.set(key, index);
      captures.push(node);
      fields.push({ name, type: node.type });
    }
    return column(index, node.type);
  };

  const { contiguous, repeats, within } = pattern;
  return {
    input: {
      kind: 'pattern',
      contiguous,
      steps,
      repeats,
      within,
      slots: slots.map(({ name }) => name),
      captures,
      fields,
    },
    row: { relations: slots.map((slot) => boundRelation(slot, 'all', capture)), width: () => captures.length },
  };
}

function planStep(env: Environment, step: syntax.PatternStep, slots: Slot[]): PatternStep {
  if (step.kind !== 'single') {
    const [left, right] = step.operands;
    return { kind: step.kind, operands: [planOperand(env, left, slots, false), planOperand(env, right, slots, false)] };
  }
  const operand = planOperand(env, step.operands[0], slots, step.count !== undefined);
  if (operand.kind === 'absence') return { kind: 'absence', operands: [operand] };
  return { kind: 'count', operands: [operand], min: 1, max: 1, ...step.count };
}

/** An event operand takes the next slot. */
function planOperand(env: Environment, operand: syntax.Operand, slots: Slot[], counted: boolean): Operand {
  const source = lookUpEvents(env, operand.source);
  const others = slots.map((slot) => boundRelation(slot, -1, (node) => node));
  const filterOver = (offered: Relation): Expr | undefined => {
    const scope: Scope = { env, row: [offered], others, aggregator: 'a filter' };
    return env.problems.attempt(() => allOf(mapAll(operand.filters, (each) => planCondition(scope, each, 'A filter'))));
  };
  const offered = columnRelation({
    title: titleOf(source),
    qualifiers: [operand.source.text],
    fields: source.plan.fields,
  });
  if (operand.kind === 'absence') {
    return { kind: 'absence', source: source.plan.name, duration: operand.duration, filter: filterOver(offered) };
  }

  const { reference } = operand;
  if (reference && slots.some(({ name }) => name === reference.text)) {
    refuse('duplicate-step', `Two steps are named "${reference.text}"`, reference.span, 'Give each a name of its own.');
  }
  const slot: Slot = { index: slots.length, name: (reference ?? operand.source).text, source, counted };
  slots.push(slot);
  // In its own filter a step's name means the offered event, and with a position one that it has collected.
  const filter = filterOver({
    ...offered,
    qualifiers: [slot.name, operand.source.text],
    read: (field, position) =>
      position === undefined ? offered.read(field, position) : bound(slot, position, field.index, field.type),
    time: (position) =>
      position === undefined ? { kind: 'eventTime', type: 'long' } : bound(slot, position, 'time', 'long'),
  });
  return { kind: 'event', source: source.plan.name, slot: slot.index, filter };
}

function bound(slot: Slot, position: Bound['position'], part: Bound['part'], type: Type): Bound {
  return { kind: 'bound', type: position === 'all' ? 'object' : type, slot: slot.index, position, part };
}

/** `unindexed` is what a counted step's name means with no position. `use` turns a node into what the reader gets. */
function boundRelation(slot: Slot, unindexed: -1 | 'all', use: (node: Bound, name: string) => Expr): Relation {
  const label = (position: number | undefined): string => {
    if (position === undefined) return slot.name;
    return `${slot.name}[${position >= 0 ? position : `last${position === -1 ? '' : position + 1}`}]`;
  };
  return {
    title: titleOf(slot.source),
    qualifiers: [slot.name],
    fields: slot.source.plan.fields,
    read: ({ name, index, type }, position) =>
      use(bound(slot, position ?? (slot.counted ? unindexed : 0), index, type), `${label(position)}.${name}`),
    time: (position) =>
      use(bound(slot, position ?? (slot.counted ? -1 : 0), 'time', 'long'), `eventTimestamp(${label(position)})`),
  };
}
