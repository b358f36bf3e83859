import type { AppPlan } from '../../plan/app.js';
import { attributesOf, indented } from '../../plan/explain-input.js';
import { queriesOf } from '../../plan/flow.js';
import { spell } from '../../plan/spell.js';
import type { Stage, StageInput } from './stage.js';

/** For each stage: what runs in it, its key or the reason why it has none, and where its rows come from. */
export function explainStages(app: AppPlan, stages: readonly Stage[]): string {
  const all = queriesOf(app);
  const keysOf = ({ name, route }: StageInput): string | undefined => {
    if (route.kind !== 'key') return undefined;
    const names = { app, columns: attributesOf(app, name) };
    return [...new Set(route.keys.map((key) => spell(key, names)))].join(', ');
  };
  const explainKey = ({ placement, inputs }: Stage): string => {
    if (placement.kind === 'single') return `no key, so it runs in one task: ${placement.reason}`;
    if (placement.kind === 'stateless') return 'no key needed: it keeps no state, so any task takes any row';
    return `key: ${[...new Set(inputs.flatMap((input) => keysOf(input) ?? []))].join(' = ')}`;
  };
  const explainInput = (input: StageInput): string => {
    const origins = [...(input.external ? ['outside'] : []), ...input.from.map((index) => `stage ${index + 1}`)];
    const route =
      input.route.kind === 'all' ? ', to every task' : input.route.kind === 'key' ? `, by ${keysOf(input)}` : '';
    return `reads ${input.name} from ${origins.join(' and ')}${route}`;
  };

  const blocks = stages.map((stage, index) => {
    const { plan, inputs, outputs } = stage;
    const members = [
      ...plan.triggers.map(({ name }) => `trigger ${name}`),
      ...[...plan.windows.keys()].map((name) => `window ${name}`),
      ...[...plan.aggregations.keys()].map((name) => `aggregation ${name}`),
      ...queriesOf(plan).map((query) => `query ${query.name ?? all.indexOf(query) + 1}`),
    ];
    const written = outputs.length > 0 ? [`writes ${outputs.join(', ')}`] : [];
    return [
      `stage ${index + 1}: ${members.join(', ')}`,
      ...indented([explainKey(stage), ...inputs.map(explainInput), ...written]),
    ];
  });
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
