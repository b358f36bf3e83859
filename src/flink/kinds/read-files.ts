import type { Config } from '../../engine/connections/configure.js';
import { ErrorLog } from '../../pipeline/files/error-log.js';
import { Feed, sendMerged } from '../../pipeline/files/feed.js';
import { InputFile } from '../../pipeline/files/input-file.js';
import { Readers, type Rejection } from '../../pipeline/files/rows.js';
import { Timing } from '../../pipeline/files/timing.js';
import type { Graph } from '../app/graph.js';
import { openOutboxes } from '../app/routing.js';
import type { AppWork, InputPath } from '../app/work.js';
import { configsOfApp } from '../connectors/configs.js';
import { messagesOf } from '../connectors/file-messages.js';
import { TICKS } from '../rows/frame.js';
import { EVERY_SHARD, Outbox } from '../rows/outbox.js';
import { NO_TIE, NO_TIME, orderOfRow, orderOfTickAfter, type Stamp } from '../rows/stamp.js';
import { logger } from '../worker/log.js';
import type { SplitContext } from '../worker/task.js';
import { graphOf } from './carried-app.js';
import { Origins, sendingTo } from './error-records.js';

/**
 * Reads the files of an app as `millrace run` does: tables first, and then all inputs, merged by time. A reader's state
 * cannot be saved, so after a restore the files are read again, and the rows up to the checkpoint are passed over.
 */
export async function readSplit(context: SplitContext<AppWork>): Promise<void> {
  const { work } = context.job;
  const graph = await graphOf(work);
  const intake = sendingTo(context, new Intake(context, graph, await openOutboxes(graph, context, logger)));
  const readers = new Readers(graph.plan.catalog, work.flags);
  const timing = new Timing(work.flags);
  const usesWallClock = work.timekeeping.kind === 'rows' && !timing.replays;
  const open = async ({ name, path, location, connector }: InputPath, index: number): Promise<Feed> => {
    const isTable = index < work.tables.length;
    const file = new InputFile(path, new AbortController().signal, context.open(location));
    const reading = timing.replays && !isTable ? timing.reading(name, graph.fieldsOf(name)) : undefined;
    const batches =
      connector === undefined
        ? await readers.open(file, reading?.fields ?? graph.fieldsOf(name))
        : messagesOf(file, configsOfApp(graph.plan).sources[connector] as Config);
    const input = intake.inputOf(name, index, usesWallClock && !isTable);
    return new Feed(name, input, file, reading?.stamp(batches, file.name) ?? batches, intake);
  };
  const feeds = await Promise.all([...work.tables, ...work.inputs].map(open));
  const [tables, inputs] = [feeds.slice(0, work.tables.length), feeds.slice(work.tables.length)];
  const breathe = async (): Promise<void> => intake.endRound(work.round);

  await sendMerged(tables, undefined, breathe);
  for (const feed of inputs) await feed.fill();
  const first = usesWallClock ? Date.now() : Math.min(...inputs.map((feed) => feed.nextTime));
  if (work.timekeeping.kind !== 'watermarks') intake.start(timing.replays && !Number.isFinite(first) ? 0 : first);
  await sendMerged(inputs, undefined, breathe);
  intake.endRound(0);
}

/** Stamps rows and sends them on. Feeds tell their error log which line they are at, so this is that log. */
class Intake extends ErrorLog {
  /** Rows and rejections so far. */
  private position = 0;
  private roundStart: number;
  private lineRead = 0;
  private hasStarted = false;
  private readonly stamp: Stamp = { time: NO_TIME, order: orderOfRow(0), tie: NO_TIE };
  private readonly ticks: readonly Outbox[];

  constructor(
    private readonly context: SplitContext<AppWork>,
    graph: Graph,
    private readonly outboxes: ReadonlyMap<string, readonly Outbox[]>,
  ) {
    super(logger.error);
    this.roundStart = context.position;
    this.ticks = graph.stages.map((_, stage) => {
      const node = graph.nodeOfStage(stage);
      return new Outbox(context, { node, input: TICKS, shards: graph.shardsOf(node), types: [] }, () => EVERY_SHARD);
    });
  }

  inputOf(name: string, file: number, takesWallClock: boolean) {
    const { stamp, context } = this;
    const outboxes = this.outboxes.get(name) ?? [];
    const origins = new Origins(context.job.work);
    return {
      sendValues: (values: readonly unknown[], time = takesWallClock ? Date.now() : Number.NaN): void => {
        if (time > stamp.time) stamp.time = time;
        if (++this.position <= context.position) return;
        stamp.order = orderOfRow(this.position);
        stamp.tie = origins.tieOf(file, this.lineRead);
        for (const outbox of outboxes) outbox.add(0, stamp, time, values);
      },
    };
  }

  override enter(file: string, line: number): void {
    super.enter(file, line);
    this.lineRead = line;
  }

  override reject(file: string, stream: string, rejection: Rejection): void {
    if (++this.position > this.context.position) super.reject(file, stream, rejection);
  }

  /** Starts every shard's app, all at the same time. */
  start(time: number): void {
    this.hasStarted = true;
    if (Number.isFinite(time)) this.stamp.time = time;
    if (this.position >= this.context.position) this.tick();
  }

  endRound(leastRows: number): void {
    if (this.position < this.context.position && leastRows === 0)
      throw new Error('The input has fewer rows than had been read from it at the last checkpoint');
    if (this.position - this.roundStart < leastRows) return;
    if (this.hasStarted && this.stamp.time !== NO_TIME) this.tick();
    for (const outbox of [...this.outboxes.values(), this.ticks].flat()) outbox.flush();
    this.roundStart = this.position;
    this.context.endRound(this.position, orderOfTickAfter(this.position));
  }

  private tick(): void {
    const stamp = { time: this.stamp.time, order: orderOfTickAfter(this.position), tie: NO_TIE };
    for (const outbox of this.ticks) outbox.add(0, stamp, Number.NaN, []);
  }
}
