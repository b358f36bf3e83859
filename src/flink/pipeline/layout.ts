import type { CompiledPipeline } from '../../pipeline/compile.js';
import type { Writing } from '../../pipeline/io/file-destination.js';
import { layoutFor, type RowLayout } from '../../pipeline/io/rows.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import type { Outputer } from '../../sdk/index.js';
import type { Ends } from './ends.js';

/** A job has a reader, a node that runs all stages, a writer for each output, and then one for each sink. */
export const [PROCESSOR, FIRST_WRITER] = [1, 2];

/** A destination that writes files. */
export interface Output {
  readonly stage: RunningStage;
  readonly target: Writing;
  /** With the stage's options. */
  readonly format: Outputer;
}

export interface Outside {
  readonly outputs: readonly Output[];
  readonly ends: Ends;
}

/** Nothing if the first record is to give the columns, which only the writer knows. */
export function knownLayout({ target, format }: Output): RowLayout | undefined {
  return target.columns || format.nested ? layoutFor(format, target.columns, null) : undefined;
}

/** Why one task has to see all records, if it has. */
export function reasonForOneTask({ flow, rules }: CompiledPipeline): string | undefined {
  const stateful = flow.stages.find(({ processor }) => processor.state && !processor.isPerRecord);
  if (stateful) return `stage ${stateful.name} remembers earlier records`;
  return rules[0] && `the rule on ${rules[0].on.text} counts all records`;
}
