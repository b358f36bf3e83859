import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Relation } from '../../plan/relational/relation.js';
import type { Batch, Split } from '../../plan/relational/table-source.js';
import type { PartialGroups } from '../../runtime/batch/group-table.js';
import { unpack } from '../../runtime/packing.js';
import { type Logger, messageOf } from '../../sdk/index.js';
import { defaultLogger } from '../logger.js';
import { type Assignment, type Order, packPlan, type Report } from './assignment.js';
import type { Execution } from './execution.js';

/** The milliseconds that a worker gets to release its states before it is ended. */
const GRACE = 1000;

type Answer = Exclude<Report, { readonly kind: 'log' }>;
export type Outcome =
  Exclude<Answer, { readonly kind: 'groups' }> | { readonly kind: 'groups'; readonly groups: PartialGroups };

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

/** The workers of one part of a query. If they cannot be started, each of their outcomes is a failure. */
export class Crew {
  private readonly hands: Hand[] = [];
  private readonly logger: Logger;
  private readonly signal: AbortSignal | undefined;

  constructor(
    size: number,
    plan: Relation,
    copies: ReadonlyMap<Relation, readonly Batch[]>,
    { options, workspace }: Execution,
  ) {
    this.logger = options.logger ?? defaultLogger;
    this.signal = options.signal;
    try {
      const memory = workspace.budget.bytes / size;
      const assignment = {
        plan: packPlan(plan, copies),
        catalog: options.catalog,
        memory,
        tempFolder: workspace.folder,
      };
      while (this.hands.length < size) this.hands.push(new Hand(assignment, this.logger));
    } catch (error) {
      this.logger.debug(`A worker could not be started: ${messageOf(error)}`);
    }
  }

  /** Starts on the splits, and keeps a little ahead of whoever takes their outcomes. */
  run(splits: readonly Split[], grouped: () => boolean): { next(): Promise<Outcome | undefined> } {
    const { hands } = this;
    const recipes = splits.flatMap(({ recipe }) => recipe ?? []);
    const answers: Promise<Answer>[] = [];
    const topUp = (): void => {
      for (const split of recipes.splice(0, 2 * hands.length - answers.length)) {
        const idlest = hands.reduce((best, hand) => (hand.backlog < best.backlog ? hand : best));
        answers.push(idlest.ask({ split, grouped: grouped() }));
      }
    };
    topUp();
    return {
      next: async () => {
        const answer = await this.unlessAborted(answers.shift());
        if (answer?.kind === 'failed') {
          this.logger.debug(`A worker gave up, so the main thread reads the rest: ${answer.message}`);
          recipes.length = 0;
        }
        topUp();
        return answer?.kind === 'groups' ? { kind: 'groups', groups: unpack(answer.packed) as PartialGroups } : answer;
      },
    };
  }

  async stop(): Promise<void> {
    await Promise.all(this.hands.map((hand) => hand.stop()));
  }

  private unlessAborted(answer: Promise<Answer> | undefined): Promise<Answer | undefined> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', abort);
      Promise.resolve(answer)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener('abort', abort));
    });
  }
}
