import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Relation } from '../../plan/relational/relation.js';
import type { Batch, Split } from '../../plan/relational/table-source.js';
import { type Logger, messageOf } from '../../sdk/index.js';
import { defaultLogger } from '../logger.js';
import { type Assignment, type Order, packPlan, type Report } from './assignment.js';
import type { Execution } from './execution.js';
import { type Answer, answerFor } from './share.js';

/** The milliseconds that a worker gets to release its states before it is ended. */
const GRACE = 1000;

/** One worker, and the orders that it has yet to answer. */
class Hand {
  private readonly worker: Worker;
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private failure: Answer | undefined;

  constructor(workerData: Assignment, logger: Logger) {
    // This process's own options, such as --eval, are not for a worker.
    this.worker = new Worker(new URL('./worker.js', import.meta.url), { workerData, execArgv: [] });
    this.worker.on('message', (report: Report) => {
      if (report.kind === 'log') logger[report.level](report.message);
      else if (report.kind === 'print') console.log('%s', report.text);
      else this.waiting.shift()?.(report);
      // A reader that walks away from a query must not keep the process alive.
      if (this.waiting.length === 0) this.worker.unref();
    });
    this.worker.on('error', (error) => this.fail(messageOf(error)));
    this.worker.on('exit', () => this.fail('it ended early'));
  }

  get backlog(): number {
    return this.waiting.length;
  }

  async ask(order: Order): Promise<Answer> {
    if (this.failure) return this.failure;
    this.worker.ref();
    this.worker.postMessage(order);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  async stop(): Promise<void> {
    if (!this.failure && this.backlog > 0) {
      this.worker.postMessage('stop' satisfies Order);
      await once(this.worker, 'exit', { signal: AbortSignal.timeout(GRACE) }).catch(() => {});
    }
    this.worker.ref();
    await this.worker.terminate();
  }

  private fail(message: string): void {
    this.failure ??= { kind: 'failed', message };
    for (const resolve of this.waiting.splice(0)) resolve(this.failure);
  }
}

/** One part of a query, to be run on each of some splits. */
export interface Work {
  readonly plan: Relation;
  readonly copies: ReadonlyMap<Relation, readonly Batch[]>;
  readonly splits: readonly Split[];
  /** Whether groups are still wanted, rather than rows. */
  grouped(): boolean;
  /** Makes the plan's table read only this split on the main thread. */
  turnTo(split: Split): void;
}

interface Slot {
  readonly settled: Promise<void>;
  answer?: Answer;
}

/** Shares splits out among workers and the main thread, which takes one whenever it would otherwise wait. */
export class Crew {
  private readonly hands: Hand[] = [];
  private readonly logger: Logger;
  private readonly untaken: Split[];
  /** For the splits that have been taken, in their order. */
  private readonly slots: Slot[] = [];

  constructor(
    size: number,
    private readonly work: Work,
    private readonly execution: Execution,
  ) {
    const { options, workspace } = execution;
    this.logger = options.logger ?? defaultLogger;
    this.untaken = [...work.splits];
    try {
      const memory = workspace.budget.bytes / (size + 1);
      const assignment = {
        plan: packPlan(work.plan, work.copies),
        catalog: options.catalog,
        memory,
        tempFolder: workspace.folder,
      };
      while (this.hands.length < size) this.hands.push(new Hand(assignment, this.logger));
    } catch (error) {
      this.giveUp(messageOf(error));
    }
    this.giveOrders();
  }

  /** The answer for the next split. After a failure there are soon no more. */
  async next(): Promise<Answer | undefined> {
    const [slot] = this.slots;
    while (slot && !slot.answer) {
      const split = this.take();
      await (split ? this.doHere(split) : this.unlessAborted(slot.settled));
    }
    this.slots.shift();
    if (slot?.answer?.kind === 'failed') this.giveUp(slot.answer.message);
    this.giveOrders();
    return slot?.answer;
  }

  async stop(): Promise<void> {
    this.untaken.length = 0;
    await Promise.all(this.hands.map((hand) => hand.stop()));
  }

  /** Answers are held until their turn, so nobody gets far ahead, least of all with rows. */
  private take(): Split | undefined {
    const lead = (this.hands.length + 1) * (this.work.grouped() ? 4 : 2);
    return this.slots.length < lead ? this.untaken.shift() : undefined;
  }

  private giveOrders(): void {
    for (const backlog of [0, 1]) {
      for (const hand of this.hands.filter((each) => each.backlog === backlog)) {
        const split = this.take()?.recipe;
        if (split) this.expect(hand.ask({ split, grouped: this.work.grouped() }));
      }
    }
  }

  private async doHere(split: Split): Promise<void> {
    this.work.turnTo(split);
    await this.expect(answerFor(this.work.plan, this.work.grouped(), this.execution));
    // Workers' answers come in only when the event loop turns.
    await setImmediate();
    this.execution.options.signal?.throwIfAborted();
  }

  private expect(pending: Promise<Answer>): Promise<void> {
    const settled = pending.then((answer) => {
      slot.answer = answer;
      if (answer.kind !== 'failed') this.giveOrders();
    });
    const slot: Slot = { settled };
    this.slots.push(slot);
    return settled;
  }

  private giveUp(reason: string): void {
    this.logger.debug(`Workers gave up, so the main thread reads the rest: ${reason}`);
    this.untaken.length = 0;
  }

  private unlessAborted(settled: Promise<void>): Promise<void> {
    const { signal } = this.execution.options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', abort);
      settled.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
    });
  }
}
