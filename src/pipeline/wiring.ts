import { guessOrList } from '../catalog/suggest.js';
import { mapAll, refuse } from '../plan/problems.js';
import type { StageEntry } from './document.js';
import { DESTINATIONS, ORIGINS } from './ends.js';
import type { Flow } from './flow.js';
import { type Lane, RunningStage } from './running-stage.js';
import type { WrittenScalar } from './settings/written.js';
import { processorOf } from './stages/index.js';

/** Adds the stages to the flow and joins them. A stage reads only from those above it, so there is no loop. */
export function wire(flow: Flow, entries: readonly StageEntry[]): void {
  const names = namesOf(entries);
  const spare = new Set<Lane>();
  mapAll(entries, (entry, index) => {
    const kind = processorOf(entry.key);
    const lanes = entry.key in DESTINATIONS ? [] : (kind?.lanes?.(entry.settings) ?? ['']);
    const stage = new RunningStage(flow, names[index] as string, kind ?? entry, entry.span, entry, lanes);
    for (const lane of stage.lanes) if (kind?.spareLanes?.includes(lane.name)) spare.add(lane);
    const above = [...flow.stages];
    flow.stages.push(stage);
    for (const lane of new Set(inputsOf(entry, above))) lane.readers.push(stage);
  });
  mapAll(
    flow.stages.flatMap(({ lanes }) => lanes).filter((lane) => lane.readers.length === 0 && !spare.has(lane)),
    ({ label, owner }) =>
      refuse(
        'unread-lane',
        `No stage reads ${label}, so its records would be lost`,
        owner.span,
        `To drop them, add the stage { from: ${label}, trash: true }.`,
      ),
  );
}

function namesOf(entries: readonly StageEntry[]): string[] {
  const taken = new Set<string>();
  mapAll(entries, ({ name, span }) => {
    if (name !== undefined && taken.has(name)) refuse('duplicate-name', `Two stages are named ${name}`, span);
    if (name !== undefined) taken.add(name);
  });
  return entries.map(({ name, key }) => name ?? freeName(key, taken));
}

/** `set`, then `set-2`. */
export function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  taken.add(name);
  return name;
}

function inputsOf({ key, from, span }: StageEntry, above: readonly RunningStage[]): Lane[] {
  const previous = above.at(-1);
  if (key in ORIGINS && (previous || from))
    refuse('invalid-stage', 'A pipeline has one origin, which is its first stage and reads no other', span);
  if (from?.length === 0)
    refuse('unconnected', 'This stage reads from no other', span, 'Name a stage above it in "from".');
  if (from) return mapAll(from, (name) => laneNamed(above, name));
  if (!previous) return [];
  const main = previous.lanes.find(({ name }) => name === '');
  if (main) return [main];
  const labels = (previous.lanes.length > 0 ? [previous] : above)
    .flatMap(({ lanes }) => lanes)
    .map(({ label }) => label);
  return refuse(
    'missing-key',
    `The records of ${previous.name} do not simply go on, so the next stage needs "from"`,
    span,
    `It can read ${labels.join(', ')}.`,
  );
}

export function laneNamed(stages: readonly RunningStage[], { text, span }: WrittenScalar): Lane {
  const lanes = stages.flatMap((stage) => stage.lanes);
  const found = [...lanes, ...stages.map(({ errorLane }) => errorLane)].find(({ label }) => label === text);
  const labels = lanes.map(({ label }) => label);
  return (
    found ??
    refuse(
      'unknown-name',
      `No stage above has the output "${text}"`,
      span,
      guessOrList(text, labels, 'The outputs are'),
    )
  );
}
