import type { Catalog } from '../../catalog/catalog.js';
import type { App } from '../../engine/api.js';
import { ERROR_FIELDS, ErrorLog } from '../../pipeline/files/error-log.js';
import { Feed, sendMerged } from '../../pipeline/files/feed.js';
import type { Route, WriteFlags } from '../../pipeline/files/flags.js';
import { formatNamed } from '../../pipeline/files/formats.js';
import { InputFile } from '../../pipeline/files/input-file.js';
import { Readers, type ReadFlags } from '../../pipeline/files/rows.js';
import type { Timing } from '../../pipeline/files/timing.js';
import type { ManualClock } from '../../runtime/time/clock.js';
import { counted } from '../../sdk/counted.js';
import { messageOf } from '../../sdk/index.js';
import { EXIT } from '../exit.js';
import { reportFailure } from '../failure.js';
import { Outputs } from '../files/outputs.js';
import { printError, printMessage } from '../terminal/messages.js';
import { showProgress } from '../terminal/progress.js';
import type { Routes } from './routes.js';
import { Stopper } from './stopper.js';

export interface ExecutionFlags extends ReadFlags, WriteFlags {
  readonly errors?: string;
}

interface Job {
  readonly app: App;
  readonly catalog: Catalog;
  readonly routes: Routes;
  readonly timing: Timing;
  /** Present in a replay. */
  readonly clock: ManualClock | undefined;
  readonly flags: ExecutionFlags;
}

/** One run of a compiled app, from opening its files to its exit code. */
export class Execution {
  private readonly stopper = new Stopper();
  private readonly errors = new ErrorLog(printError);
  private readonly outputs: Outputs;
  /** True once events flow that cannot be read again: those of a pipe, a source or the wall clock. */
  private isLive = false;

  constructor(private readonly job: Job) {
    this.outputs = new Outputs(job.catalog, job.flags, (error) => this.stopper.fail(error));
  }

  async run(): Promise<number> {
    const { stopper, errors, outputs } = this;
    const { tables, inputs } = await this.openInputs();
    await this.openOutputs();
    this.job.app.onError((record) => errors.add(record));

    this.job.app.connections.addOutput(() => {
      outputs.flush();
      if (stopper.failure) throw stopper.failure.error;
    });

    stopper.catchSignals();
    const hideProgress = showProgress([...tables, ...inputs]);
    await stopper.until(this.process(tables, inputs));
    hideProgress();
    await this.job.app.stop();
    return conclude(stopper, outputs, errors, this.isLive);
  }

  private async openInputs(): Promise<{ tables: Feed[]; inputs: Feed[] }> {
    const { app, catalog, routes, timing, flags } = this.job;
    const readers = new Readers(catalog, flags);
    const open = async ({ name, path }: Route, isTimed: boolean): Promise<Feed> => {
      const file = new InputFile(path, this.stopper.signal);
      const reading = isTimed ? timing.reading(name, app.schema(name)) : undefined;
      const batches = await readers.open(file, reading?.fields ?? app.schema(name));
      return new Feed(name, app.input(name), file, reading?.stamp(batches, file.name) ?? batches, this.errors);
    };
    const [tables, inputs] = await Promise.all([
      Promise.all(routes.tables.map((route) => open(route, false))),
      Promise.all(routes.inputs.map((route) => open(route, timing.replays))),
    ]);
    readers.options.refuseUnused();
    return { tables, inputs };
  }

  private async openOutputs(): Promise<void> {
    const { app, catalog, routes, flags } = this.job;
    for (const path of new Set(routes.outputs.map((route) => route.path))) {
      const names = new Set(routes.outputs.filter((route) => route.path === path).map(({ name }) => name));
      const results = [...names].map((name) => ({ name, fields: app.schema(name) }));
      for (const [stream, write] of await this.outputs.open(path, results)) {
        app.on(stream, (event, time) => {
          try {
            write(event);
          } catch (cause) {
            this.errors.add({ message: `cannot write a row: ${messageOf(cause)}`, input: event, stream, time, cause });
          }
        });
      }
    }
    this.outputs.options.refuseUnused();
    if (flags.errors === undefined) return;
    const format = formatNamed(catalog, 'outputer', 'jsonl');
    const writers = await this.outputs.open(flags.errors, [{ name: 'errors', fields: ERROR_FIELDS }], format);
    for (const write of writers.values()) this.errors.copyTo(flags.errors, write);
  }

  private async process(tables: readonly Feed[], inputs: readonly Feed[]): Promise<void> {
    const { app, clock, timing } = this.job;
    const { signal } = this.stopper;
    const breathe = async (): Promise<void> => {
      await app.drain();
      signal.throwIfAborted();
    };
    if (clock) {
      for (const feed of inputs) await feed.fill();
      const firstTime = Math.min(...inputs.map((feed) => feed.nextTime));
      clock.advanceTo(Number.isFinite(firstTime) ? firstTime : 0);
    }
    await sendMerged(tables, undefined, breathe);

    const { sources, triggers } = app.plan;
    this.isLive = inputs.length === 0 || sources.length > 0 || inputs.some(({ size }) => size === undefined);
    this.outputs.keepUnfinished = this.isLive;
    await app.start();
    if (timing.usesWallClock) await Promise.all(inputs.map((feed) => sendMerged([feed], undefined, breathe)));
    else await sendMerged(inputs, clock, breathe);
    await app.sourcesEnded();
    const ticksForEver = inputs.length === 0 && sources.length === 0 && triggers.some(({ at }) => at.kind !== 'start');
    if (ticksForEver) await this.stopper.stopped;
    if (signal.aborted) return;
    app.flush();
    await app.drain();
  }
}

/** Commits or abandons the outputs of a run that has ended, says what went wrong, and gives the exit code. */
export function conclude(stopper: Stopper, outputs: Outputs, errors: ErrorLog, isLive: boolean): number {
  // Ctrl-C is how a live run ends. A run over files that it cuts short has no result to replace an older one with.
  const isComplete = !stopper.failure && (stopper.signalExitCode === undefined || isLive);
  if (isComplete) outputs.commit();
  outputs.abandon();
  const failureCode = stopper.failure && reportFailure(stopper.failure.error);
  const where = errors.path !== undefined && isComplete ? `, written to ${errors.path}` : '';
  if (errors.count > 0) printMessage(counted(errors.count, 'error record') + where);
  return failureCode || stopper.signalExitCode || (errors.count > 0 ? EXIT.errors : EXIT.ok);
}
