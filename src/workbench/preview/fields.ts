import { builtIns } from '../../catalog/built-ins.js';
import { CompileError } from '../../plan/compile-error.js';
import type { DiagramRequest, Field } from '../api.js';
import { attempt } from '../files.js';
import { outlineOf } from '../pipeline/outline.js';
import type { Bench } from '../worker/bench.js';
import { YamlText } from '../yaml/text.js';
import { PipelineRun } from './pipeline.js';

const SAMPLE = { rows: 20, milliseconds: 1000 };

/**
 * The fields that each stage gives for the origin's first records, up to the first stage with an error. Until a preview
 * has been asked for, the project's functions are not called, so a stage that uses one ends the sample too.
 */
export async function sampleFields(
  request: DiagramRequest,
  bench: Bench,
): Promise<ReadonlyMap<string, readonly Field[]>> {
  const catalog = request.isPreviewed ? bench.catalog : builtIns;
  for (let text: string | undefined = request.text; text !== undefined; ) {
    try {
      const run = await PipelineRun.of({ ...request, text }, bench, catalog);
      await run.play({ steps: [], limit: SAMPLE.rows }, SAMPLE.milliseconds);
      // The standard output of a shortened text is not that of the whole.
      const stages = [...run.fields.keys()].filter((stage) => text === request.text || !run.isDestination(stage));
      return new Map(stages.map((stage) => [stage, run.fieldsOf(stage)]));
    } catch (error) {
      // The diagnostics and the preview say what is wrong.
      text = stagesBefore(text, error);
    }
  }
  return new Map();
}

/** At least one stage fewer, or nothing if none would be left. */
function stagesBefore(text: string, error: unknown): string | undefined {
  if (!(error instanceof CompileError)) return undefined;
  const fault = Math.min(...error.diagnostics.map(({ span }) => span.start));
  return attempt(() => {
    const ends = outlineOf(text).flatMap(({ written }) => written?.span.end ?? []);
    const count = Math.min(ends.length - 1, ends.filter((end) => end <= fault).length);
    if (count < 1) return undefined;
    const yaml = new YamlText(text);
    yaml.rearrange(['stages'], ({ all }) => all.slice(0, count));
    yaml.remove(['rules']);
    return yaml.text;
  });
}
