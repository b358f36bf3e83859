import type { PatternInput } from '../../plan/pattern.js';
import type { QueueRules, StepRules } from './partial.js';

/** How each operand's queue is indexed, in the order of the pattern. */
export type Indexing = readonly Pick<QueueRules, 'parts' | 'keyOf' | 'comparedOf' | 'hasThreshold'>[];

/** Lays a pattern's steps out in the form that the matcher reads for each move. */
export function stepRules({ steps, repeats, contiguous }: PatternInput, indexing: Indexing): StepRules[] {
  const slots: number[] = [];
  let operands = 0;
  return steps.map((step, index) => {
    const { min, max } = step.kind === 'count' ? step : { min: 1, max: 1 };
    // The `every` of a sequence makes no copies.
    const restarts = repeats.filter(({ last }) => last === index && !contiguous).map(({ first }) => first);
    const forks = step.kind === 'count' && min === 1 && max === 1 && index === 0 && restarts.length === 1;
    const queues: QueueRules[] = [];
    const rules = { index, kind: step.kind, min, max, queues, restarts, slotsBefore: [...slots], forks };
    step.operands.forEach((operand, position) => {
      const indexed = indexing[operands] as Indexing[number];
      const slot = operand.kind === 'event' ? operand.slot : -1;
      const silence = operand.kind === 'absence' ? operand.duration : undefined;
      queues.push({ number: operands++, step: rules, second: position === 1, slot, silence, ...indexed });
      if (slot >= 0) slots.push(slot);
    });
    return rules;
  });
}
