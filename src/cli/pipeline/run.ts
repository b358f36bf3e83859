import type { CompiledPipeline } from '../../pipeline/compile.js';
import type { Origin, Target } from '../../pipeline/ends.js';
import { ErrorLog, PIPELINE_ERROR_FIELDS } from '../../pipeline/files/error-log.js';
import { formatNamed } from '../../pipeline/files/formats.js';
import { Halt } from '../../pipeline/flow.js';
import { FileDestination } from '../../pipeline/io/file-destination.js';
import { Intake, type IntakeFlags } from '../../pipeline/io/intake.js';
import { withOutputs } from '../../pipeline/io/replacements.js';
import { connectionsOf } from '../../pipeline/io/transports.js';
import { counted } from '../../sdk/counted.js';
import { CommandError, EXIT } from '../exit.js';
import { Outputs } from '../files/outputs.js';
import { filesOfConnectors, overlapGuard } from '../files/overlap.js';
import type { AppFlags } from '../load-app.js';
import { conclude, type ExecutionFlags } from '../run/execution.js';
import { Stopper } from '../run/stopper.js';
import { printError, printMessage } from '../terminal/messages.js';
import { showProgress } from '../terminal/progress.js';
import { tableFormat } from '../terminal/table.js';
import { loadPipeline } from './load.js';

type Flags = AppFlags & ExecutionFlags & IntakeFlags & { readonly output?: readonly string[] };

export async function run(path: string, flags: Flags): Promise<void> {
  const stray = ['table', 'time', 'lateness'].find((flag) => flag in flags);
  if (stray) throw new CommandError(`--${stray} is for SiddhiQL apps, not pipelines`);
  const pipeline = await loadPipeline(path, flags);
  const { flow, catalog } = pipeline;
  const stopper = new Stopper();
  const fail = (error: unknown): void => stopper.fail(error);
  const outputs = new Outputs(catalog, flags, fail);
  const intake = await Intake.of(pipeline, flags);
  const isLive = intake?.size === undefined;
  // Without a file to find it in, what is printed is all that is left of a record.
  const errors = new ErrorLog(printError, pipeline.hidesValues && (!isLive || flags.errors !== undefined));
  const claim = overlapGuard([path, ...(intake?.paths ?? filesOf([pipeline.origin]))]);
  const destinations = withOutputs(pipeline, flags.output);
  filesOf(destinations.map(({ target }) => target)).forEach(claim);
  const format =
    flags.format === 'table'
      ? tableFormat(false)
      : flags.format === undefined
        ? undefined
        : formatNamed(catalog, 'outputer', flags.format);
  const files = destinations.flatMap(({ stage, target }) =>
    target.kind === 'write' ? new FileDestination(stage, target, { catalog, format, outputs, claim, fail }) : [],
  );
  for (const file of files) await file.start();
  outputs.options.refuseUnused();
  if (flags.errors !== undefined) {
    claim(flags.errors);
    const writers = await outputs.open(
      flags.errors,
      [{ name: 'errors', fields: PIPELINE_ERROR_FIELDS }],
      formatNamed(catalog, 'outputer', 'jsonl'),
    );
    for (const write of writers.values()) errors.copyTo(flags.errors, write);
  }

  const connections = connectionsOf(pipeline, { destinations, usesSource: !intake, fail });
  connections.addOutput(async () => {
    for (const file of files) await file.drain();
    outputs.flush();
    if (stopper.failure) throw stopper.failure.error;
  });
  flow.onHalt = fail;
  flow.onErrors = (records) => {
    for (const record of records) errors.addAt(record);
  };
  const drain = async (): Promise<void> => {
    for (const file of files) await file.drain();
    await connections.drain();
  };
  const breathe = async (): Promise<void> => {
    await drain();
    stopper.signal.throwIfAborted();
  };
  const finish = async (): Promise<void> => {
    flow.end();
    for (const file of files) await file.end();
    // After Ctrl-C it is the stop that waits for the sinks, as that gives up on a dead one.
    await stopper.until(drain());
  };
  outputs.keepUnfinished = isLive;

  async function feed(): Promise<void> {
    await connections.openSinks();
    await connections.openSources();
    await (intake ? intake.run(stopper.signal, breathe) : connections.sourcesEnded());
  }

  stopper.catchSignals();
  const hideProgress = showProgress(intake ? [intake] : []);
  await stopper.until(feed());
  hideProgress();
  await connections.stopSources();
  // Ctrl-C is how a live run ends, so what its stages hold still goes out.
  if (!stopper.failure && (isLive || !stopper.signal.aborted)) await finish().catch(fail);
  await connections.stop().catch(fail);
  flow.release();

  const halt = stopper.failure?.error;
  if (halt instanceof Halt) {
    errors.addAt(halt.record);
    const message = `the pipeline stopped, as ${halt.record.stage} has "onError: stop"`;
    stopper.failure = { error: new CommandError(message, EXIT.errors) };
  }
  if (!stopper.failure) summarise(pipeline);
  process.exitCode = conclude(stopper, outputs, errors, isLive);
}

function filesOf(ends: readonly (Origin | Target)[]): string[] {
  return filesOfConnectors(
    ends.flatMap((end) =>
      end.kind === 'source' || end.kind === 'sink' ? { type: end.type.name, options: end.options } : [],
    ),
  );
}

/** Says what rules have dropped, if anything. */
function summarise({ flow }: CompiledPipeline): void {
  const counts = flow.stages.map((stage) => stage.counts());
  const losses = counts.flatMap(({ stage, dropped, discarded }) => [
    ...(dropped > 0 ? [`${counted(dropped, 'record')} dropped in stage ${stage}`] : []),
    ...(discarded > 0 ? [`${counted(discarded, 'error record')} discarded in stage ${stage}`] : []),
  ]);
  if (losses.length > 0) printMessage(`${counted(counts[0]?.received ?? 0, 'record')} read; ${losses.join(', ')}`);
}
