import type { CompiledPipeline } from '../../pipeline/compile.js';
import type { WriteFlags } from '../../pipeline/files/flags.js';
import { formatNamed } from '../../pipeline/files/formats.js';
import { configured, formatAt } from '../../pipeline/io/file-destination.js';
import type { IntakeFlags } from '../../pipeline/io/intake.js';
import { withOutputs } from '../../pipeline/io/replacements.js';
import type { Source } from '../../plan/diagnostic.js';
import { endsOf } from './ends.js';
import type { Output, Outside } from './layout.js';

/** What the workers of a pipeline are told. */
export interface PipelineWork {
  readonly source: Source;
  readonly flags: IntakeFlags & WriteFlags & { readonly output?: readonly string[]; readonly set?: readonly string[] };
  /** Where relative paths of inputs start. */
  readonly folder: string;
  /** The files that each path stood for when the job was submitted. */
  readonly listings: readonly (readonly [written: string, files: string[]])[];
  /** How many records go to a shard at once. */
  readonly block: number;
}

/** Where records come from and go to, once `--input` and `--output` have had their say. */
export function outsideOf(pipeline: CompiledPipeline, flags: PipelineWork['flags']): Outside {
  const { catalog } = pipeline;
  const formats = {
    catalog,
    format: flags.format === undefined ? undefined : formatNamed(catalog, 'outputer', flags.format),
  };
  const destinations = withOutputs(pipeline, flags.output);
  const outputs = destinations.flatMap(({ stage, target }): Output | [] => {
    if (target.kind !== 'write') return [];
    const format = formatAt((target.fixedPath ?? target.template).replace(/\/+$/, ''), target, formats);
    return { stage, target, format: configured(format, target, formats) };
  });
  return { outputs, ends: endsOf(pipeline, destinations, flags.input === undefined) };
}
