import type { PipelineRecord } from '../../library/el/record/index.js';
import type { Flow, FlowError } from '../../pipeline/flow.js';
import type { Lane, RunningStage } from '../../pipeline/running-stage.js';
import type { Resume } from '../../pipeline/stage.js';
import { HostError } from '../api.js';
import type { Address } from '../store/entries.js';

/** `send` puts a copy of the record into the origin. Gives the reason if the record has to be kept after all. */
export type Passage = (send: () => void) => string | undefined;

const lanesOf = (stage: RunningStage): Lane[] => [...stage.lanes, stage.errorLane];
const readersOf = (stage: RunningStage): RunningStage[] => lanesOf(stage).flatMap(({ readers }) => readers);
const remembers = ({ processor }: RunningStage): boolean => processor.state !== undefined && !processor.isPerRecord;
const deduplicates = ({ kind }: RunningStage): boolean => kind.key === 'deduplicate';

/**
 * The way from the origin to the stage that failed, for a record that is kept as the origin made it. The stages between
 * run again, and the branches that leave them are closed, since those have had the record. Throws if there is no safe way.
 */
export function passageTo(flow: Flow, { id, halted }: Address): Passage {
  const { stages } = flow;
  const failed = stages.find(({ name }) => name === id);
  if (!failed) {
    if (stages.some((stage) => remembers(stage) || readersOf(stage).length > 1))
      throw new HostError('invalid', `the pipeline no longer has the stage ${id}`);
    return (send) => void send();
  }
  const way = [failed];
  for (const stage of stages.toReversed()) if (readersOf(stage).some((reader) => way.includes(reader))) way.push(stage);
  const counter = way.slice(1).find((stage) => remembers(stage) && !deduplicates(stage));
  if (counter)
    throw new HostError(
      'invalid',
      `the stage ${counter.name} has counted its record already. With "errorRecords: stage", later records skip it`,
    );

  return (send) => {
    const { arrivals, errors } = approach(flow, way, send);
    const [only, another] = arrivals;
    if (errors[0])
      return `On its way to the stage ${id}, the record failed in ${errors[0].stage}: ${errors[0].message}`;
    if (!only) return `The record no longer reaches the stage ${id}`;
    if (another) return `The record becomes ${arrivals.length} before the stage ${id}, and not all may have failed`;
    if (halted) return void narrowed(way, (stage) => fromFirstOn(stage, way), send);
    return void only[1](() => failed.receive(only[0]));
  };
}

/**
 * Runs only the stages before the failed one. What arrives is held, as a stage may make several records of one. What
 * fails is not reported, as an error record of an earlier stage would later go to all of that stage's branches.
 */
function approach(flow: Flow, way: readonly RunningStage[], send: () => void) {
  const [failed, ...before] = way as [RunningStage, ...RunningStage[]];
  const arrivals: [PipelineRecord, Resume][] = [];
  const errors: FlowError[] = [];
  const arrive = (record: PipelineRecord): void => {
    const copy = record.copy();
    arrivals.push([copy, failed.hold(copy)]);
  };
  const feeders = before.flatMap(lanesOf).filter(({ readers }) => readers.includes(failed));
  for (const { watchers } of feeders) watchers.push(arrive);
  try {
    flow.rehearse(errors, () => narrowed(way, () => before, send));
  } finally {
    for (const { watchers } of feeders) watchers.pop();
  }
  return { arrivals, errors };
}

/** A stop has kept the record from the branches that come later, too. */
function fromFirstOn(stage: RunningStage, way: readonly RunningStage[]): RunningStage[] {
  const readers = readersOf(stage);
  return readers.slice(readers.findIndex((reader) => way.includes(reader)));
}

/** Runs `work` while the stages before the failed one feed only some readers, and take no record for its own duplicate. */
function narrowed(
  way: readonly RunningStage[],
  openFor: (stage: RunningStage) => readonly RunningStage[],
  work: () => void,
): void {
  const undo = way.slice(1).flatMap((stage) => {
    const { processor } = stage;
    const onward = stage.lanes.find(({ readers }) => readers.some((reader) => way.includes(reader)));
    if (deduplicates(stage) && onward) stage.connect(onward.emit);
    const open = openFor(stage);
    const isOpen = (reader: RunningStage): boolean => open.includes(reader);
    const restorers = lanesOf(stage).map(({ readers }) => {
      const all = readers.splice(0);
      readers.push(...all.filter(isOpen));
      return () => void readers.splice(0, readers.length, ...all);
    });
    return [...restorers, () => void Object.assign(stage, { processor })];
  });
  try {
    work();
  } finally {
    for (const restore of undo) restore();
  }
}
