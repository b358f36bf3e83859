import { HostError } from '../api.js';
import { type Entry, type Logged, NO_BODY } from '../store/entries.js';
import type { Log } from '../store/log.js';
import type { LogClock } from './clock.js';

/** A group ends once it has this many bytes, so that the first in it do not wait long for the last. */
const GROUP_BYTES = 4 * 2 ** 20;

export interface Proposal<T> {
  readonly entry: Entry;
  readonly body?: Uint8Array;
  /** Runs once the entry is on disk. It may throw a `HostError` that a replay would throw too. */
  apply(logged: Logged): T;
  /** Runs in its place if the disk refuses, before any later proposal is made. */
  undo?(): void;
}

interface Settlers {
  resolve(value: never): void;
  reject(error: unknown): void;
}

type Waiting = Settlers & ({ propose(): Proposal<unknown> } | { task(): unknown });

/** Puts all that happens to an app in one order. What arrives while the disk syncs is written and synced together. */
export class Journal {
  /** Why the last write failed, if it did. */
  problem: string | undefined;
  /** Runs after each group and each task. */
  afterWork = (): void => {};
  private readonly queue: Waiting[] = [];
  private isWorking = false;

  constructor(
    readonly log: Log,
    private readonly clock: LogClock,
    /** For a failure after which the state may differ from the log. */
    private readonly abort: (error: unknown) => never,
  ) {}

  /** Logs an entry and applies it. `propose` runs when its turn comes, and may throw to refuse. */
  commit<T>(propose: () => Proposal<T>): Promise<T> {
    return new Promise((resolve, reject) => this.enqueue({ propose, resolve, reject }));
  }

  /** Runs a task when all before it has been applied, and with nothing beside it. */
  alone<T>(task: () => T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => this.enqueue({ task, resolve, reject }));
  }

  private enqueue(waiting: Waiting): void {
    this.queue.push(waiting);
    if (this.isWorking) return;
    this.isWorking = true;
    // Never from within the caller, which may be in the middle of an event.
    queueMicrotask(() => this.work().catch(this.abort));
  }

  private async work(): Promise<void> {
    for (let next = this.queue[0]; next; next = this.queue[0]) {
      if ('task' in next) {
        this.queue.shift();
        await (async () => next.task() as never)().then(next.resolve, next.reject);
      } else await this.commitGroup(this.takeGroup());
      this.afterWork();
    }
    this.isWorking = false;
  }

  private takeGroup(): (Settlers & Proposal<unknown>)[] {
    const group: (Settlers & Proposal<unknown>)[] = [];
    let bytes = 0;
    for (let next = this.queue[0]; next && 'propose' in next && bytes < GROUP_BYTES; next = this.queue[0]) {
      this.queue.shift();
      try {
        const proposal = next.propose();
        group.push({ ...proposal, resolve: next.resolve, reject: next.reject });
        bytes += proposal.body?.length ?? 0;
      } catch (error) {
        next.reject(error);
      }
    }
    return group;
  }

  private async commitGroup(group: readonly (Settlers & Proposal<unknown>)[]): Promise<void> {
    if (group.length === 0) return;
    const { log } = this;
    const [first, time] = [log.next, this.clock.present];
    try {
      await log.append(
        time,
        group.map(({ entry }) => entry),
        group.map(({ body = NO_BODY }) => body),
      );
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      this.problem = error.message;
      for (const { undo } of group.toReversed()) undo?.();
      for (const { reject } of group) reject(error);
      return;
    }
    this.problem = undefined;
    for (const [index, { entry, body = NO_BODY, apply, resolve, reject }] of group.entries()) {
      try {
        resolve(apply({ number: first + index, time, entry, body }) as never);
      } catch (error) {
        if (!(error instanceof HostError)) throw error;
        reject(error);
      }
    }
  }
}
