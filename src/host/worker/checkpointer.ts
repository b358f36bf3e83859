import { messageOf } from '../../sdk/index.js';
import { type Checkpoint, writeCheckpoint } from '../store/checkpoint.js';
import { oneAtATime } from '../waiting.js';
import type { Journal } from './journal.js';
import type { Started, Worker } from './startup.js';

/** Large state is saved less often, so that the app waits for at most this share of its time. */
const TIME_SHARE = 0.05;

export interface CheckpointHooks {
  /** Resolves once each error record, and each event that a sink has sent to a fault stream, is in the log. */
  storeErrors(): Promise<void>;
  written(checkpoint: Checkpoint): void;
}

/** Decides when to take a checkpoint, and takes it. Events wait only while the state is copied. */
export class Checkpointer {
  /** Why the last attempt failed, if it did. */
  problem: string | undefined;
  last: { readonly entry: number; readonly time: number; readonly stateBytes: number; readonly logWritten: number };
  private readonly inTurn = oneAtATime();
  private underWay = 0;
  private due: number;

  constructor(
    private readonly worker: Worker,
    private readonly started: Started,
    private readonly journal: Journal,
    private readonly hooks: CheckpointHooks,
  ) {
    this.last = { ...started.checkpoint, logWritten: 0 };
    // A log that had to be replayed once should not have to be again.
    this.due = this.isOutdated ? 0 : performance.now() + worker.limits.checkpointInterval;
  }

  get logBytes(): number {
    return this.journal.log.written - this.last.logWritten;
  }

  takeIfDue(): void {
    const isLarge =
      !this.problem && this.logBytes >= Math.max(this.worker.limits.checkpointBytes, this.last.stateBytes);
    if (this.underWay === 0 && this.isOutdated && (isLarge || performance.now() >= this.due)) this.takeSoon();
  }

  /** A failure is logged and shown in the status, so nobody need wait for it. */
  takeSoon(): void {
    this.take().catch(() => {});
  }

  async take(): Promise<void> {
    this.underWay++;
    try {
      await this.inTurn(() => this.write());
      this.problem = undefined;
    } catch (error) {
      const problem = `No checkpoint could be taken, so the log grows. ${messageOf(error)}`;
      if (problem !== this.problem) this.worker.logger.error(problem);
      this.problem = problem;
      throw error;
    } finally {
      this.underWay--;
    }
  }

  /** Time counts too, since timers change state with no entry. */
  private get isOutdated(): boolean {
    const { machine, clock } = this.started;
    return machine.applied > this.last.entry || clock.lastAlarm > this.last.time;
  }

  private async write(): Promise<void> {
    const { worker, journal, hooks } = this;
    const { machine, program, pulse, log } = this.started;
    const { checkpointInterval } = worker.limits;
    this.due = performance.now() + checkpointInterval;
    const { checkpoint, logWritten } = await journal.alone(async () => {
      const start = performance.now();
      const checkpoint = await pulse.heavy(() => machine.capture());
      this.due = start + Math.max(checkpointInterval, (performance.now() - start) / TIME_SHARE);
      await log.rotate();
      return { checkpoint, logWritten: log.written };
    });
    // Only a replay could bring back what these hold, and the checkpoint ends the chance of one.
    await program.connections.delivered();
    await hooks.storeErrors();
    await writeCheckpoint(worker.folder, checkpoint);
    this.last = {
      entry: checkpoint.entry,
      time: checkpoint.time,
      stateBytes: checkpoint.state?.length ?? 0,
      logWritten,
    };
    await log.dropThrough(checkpoint.entry);
    await machine.errors.tidy(checkpoint.errors);
    if (checkpoint.stores) program.stores?.release(checkpoint.stores);
    await program.connections.commit(checkpoint.positions);
    hooks.written(checkpoint);
  }
}
