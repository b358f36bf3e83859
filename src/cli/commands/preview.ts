import { printable } from '../../catalog/marked-line.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { Halt } from '../../pipeline/flow.js';
import { Intake, type IntakeFlags } from '../../pipeline/io/intake.js';
import { sampleSource } from '../../pipeline/io/transports.js';
import { type Picture, pictureOf } from '../../pipeline/picture.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import { counted } from '../../sdk/counted.js';
import { CommandError, EXIT } from '../exit.js';
import { isPipelineFile } from '../files/source-text.js';
import type { AppFlags } from '../load-app.js';
import { changeLines } from '../pipeline/changes.js';
import { loadPipeline } from '../pipeline/load.js';
import { Stopper } from '../run/stopper.js';
import { styled } from '../terminal/text.js';

export async function preview(
  file: string,
  flags: AppFlags & IntakeFlags & { readonly records: string },
): Promise<void> {
  if (!isPipelineFile(file)) throw new CommandError('preview takes a pipeline: a .yaml, .yml or .json file');
  const most = /^[1-9]\d{0,3}$/.test(flags.records) ? Number(flags.records) : undefined;
  if (!most) throw new CommandError(`--records takes a number from 1 to 9999, not "${flags.records}"`);
  const pipeline = await loadPipeline(file, flags);
  const { flow } = pipeline;
  const intake = await Intake.of(pipeline, flags);
  const where = (): string => (flow.current.file ? `${flow.current.file}:${flow.current.line}` : 'record');
  const logs = flow.stages.map((stage) => ({ stage, lines: logOf(stage, where) }));
  for (const { stage, target } of pipeline.destinations) if (target.kind !== 'trash') stage.connect(() => {});

  const stopper = new Stopper();
  const fail = (error: unknown): void => stopper.fail(error);
  const source = sampleSource(pipeline, { usesSource: !intake, most, enough: () => stopper.finish(), fail });
  await source.startSources();
  stopper.catchSignals();
  await stopper.until(intake ? intake.run(stopper.signal, async () => {}, most) : source.sourcesEnded());
  stopper.finish();
  await source.stop();
  try {
    flow.end();
  } catch (error) {
    fail(error);
  }
  flow.release();

  const blocks = logs.map(({ stage, lines }) => [heading(stage), ...lines].join('\n'));
  writeFully(STDOUT, `${blocks.join('\n\n')}\n`);
  if (stopper.failure && !(stopper.failure.error instanceof Halt)) throw stopper.failure.error;
  process.exitCode = flow.stages.some((stage) => stage.counts().errors > 0) ? EXIT.errors : EXIT.ok;
}

function heading(stage: RunningStage): string {
  const { received, passed, dropped, errors, discarded } = stage.counts();
  const parts = [
    `${received} in`,
    stage.lanes.length > 0 ? `${passed} out` : passed > 0 && `${passed} to write (nothing was written)`,
    dropped > 0 && `${dropped} dropped`,
    errors + discarded > 0 && counted(errors + discarded, 'error'),
  ];
  const kind = stage.name === stage.kind.key ? '' : ` (${stage.kind.key})`;
  return `${styled(STDOUT, 'bold', stage.name + kind)}: ${parts.filter(Boolean).join(', ')}`;
}

/** The lines fill as the stage works. */
function logOf(stage: RunningStage, where: () => string): string[] {
  const lines: string[] = [];
  const note = (text: string): void => void lines.push(printable(`  ${where()}${text}`));
  let before: Picture = new Map();
  if (stage.lanes.length === 0) stage.observers.push({ fail: (message) => note(` error: ${message}`) });
  else
    stage.observers.push({
      enter(record) {
        before = pictureOf(record);
      },
      drop: () => note(' dropped'),
      fail: (message) => note(` error: ${message}`),
    });
  for (const lane of stage.lanes) {
    lane.watchers.push((record) => {
      const after = pictureOf(record);
      const isSame = after.size === before.size && [...after].every(([path, value]) => before.get(path) === value);
      const isShown = !isSame || stage.isOrigin;
      note(`${lane.name && ` → ${lane.name}`}${isShown ? '' : ' unchanged'}`);
      if (isShown) for (const line of changeLines(before, after)) lines.push(line);
    });
  }
  return lines;
}
