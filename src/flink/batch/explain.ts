import { indented } from '../../plan/explain-input.js';
import { describe, namesIn, onlyHandsOn } from '../../plan/relational/explain.js';
import type { Relation } from '../../plan/relational/relation.js';
import type { Input, Stage } from './stage.js';

/** For each stage: its key or the reason why it has none, where its rows come from, and what it does to them. */
export function explainCut(root: Relation, stages: readonly Stage[]): string {
  const names = namesIn(root);
  const explainInput = ({ from, route }: Input): string => {
    const keys = route.kind === 'key' && route.keys.map((at) => from.columns[at]?.name).join(', ');
    const way = keys ? `, by ${keys}` : route.kind === 'all' ? ', to every task' : '';
    return `${from.isPartial ? 'merges the groups of' : 'reads'} stage ${stages.indexOf(from) + 1}${way}`;
  };
  const blocks = stages.map((stage, index) => {
    const { steps, inputs, isPartial } = stage;
    const lines = steps
      .filter((step) => !onlyHandsOn(step))
      .map((step) => `${isPartial && step === steps.at(-1) ? 'partial ' : ''}${describe(step, names)}`);
    const written = stage === stages.at(-1) ? ['writes the result'] : [];
    return [`stage ${index + 1}`, ...indented([explainKey(stage), ...inputs.map(explainInput), ...lines, ...written])];
  });
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}

function explainKey({ placement }: Stage): string {
  if (placement.kind === 'single') return `no key, so it runs in one task: ${placement.reason}`;
  if (placement.kind === 'key') return `key: ${placement.keys.map(({ name }) => name).join(', ')}`;
  return `no key needed: any task takes any ${placement.kind === 'splits' ? 'split' : 'row'}`;
}
