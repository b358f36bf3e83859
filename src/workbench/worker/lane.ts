import { WorkbenchError } from '../errors.js';
import type { ProjectFiles } from '../files.js';
import { WorkerLost, WorkerProcess } from './process.js';
import type { Order, SqlHome } from './protocol.js';

/** In milliseconds, for the project's functions to load. */
const LOADING_LIMIT = 15_000;

const closed = (): Error => new WorkbenchError('The workbench is closed', 'unavailable');

/** Does tasks one at a time in a warm process, and replaces that when the functions change or when it fails. */
export class Lane {
  private worker: WorkerProcess | undefined;
  private loadedStamp: string | undefined;
  private spare: WorkerProcess | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  /** @param stamp Differs once the project's functions do. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly sqlHome: SqlHome | undefined,
    private readonly stamp: () => string,
  ) {}

  /** A task whose `signal` has aborted by its turn is skipped. */
  run(order: Order, limit: number, signal?: AbortSignal): Promise<unknown> {
    return this.inTurn(async () => {
      if (signal?.aborted) throw new WorkbenchError('The request was cancelled');
      const worker = await this.current();
      try {
        const answer = await worker.ask(order, limit);
        if (answer.isSpoiled) worker.end();
        if ('reply' in answer) return answer.reply;
        throw new WorkbenchError(answer.message, answer.code);
      } finally {
        if (!worker.isAlive) void this.warm();
      }
    });
  }

  /** Gets a worker ready. Whatever goes wrong in that is met again by the next task. */
  async warm(): Promise<void> {
    await this.inTurn(() => this.current()).catch(() => {});
  }

  /** Starts the next worker ahead of need, so that after a change only the project's functions are left to load. */
  keepSpare(): void {
    if (!this.isClosed && !this.spare?.isAlive) this.spare = new WorkerProcess(this.files.folder);
  }

  close(): void {
    this.isClosed = true;
    this.worker?.end();
    this.spare?.end();
  }

  private inTurn(work: () => Promise<unknown>): Promise<unknown> {
    const done = this.queue.then(work).catch((error) => {
      throw error instanceof WorkerLost ? new WorkbenchError(`The project's code ${error.message}`) : error;
    });
    this.queue = done.catch(() => {});
    return done;
  }

  private async current(): Promise<WorkerProcess> {
    if (this.isClosed) throw closed();
    if (this.worker?.isAlive && this.loadedStamp === this.stamp()) return this.worker;
    try {
      return await this.start(undefined);
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      // The editor must go on working, or the file could not be mended in it.
      return this.start(`Code at the top level of a function file ${error.message}`);
    }
  }

  private async start(failure: string | undefined): Promise<WorkerProcess> {
    this.worker?.end();
    if (this.isClosed) throw closed();
    const worker = this.spare?.isAlive ? this.spare : new WorkerProcess(this.files.folder);
    [this.worker, this.spare] = [worker, undefined];
    await worker.started;
    // Taken this late, so that a save while the process started does not cost another.
    this.loadedStamp = this.stamp();
    await worker.ask({ hidden: this.files.hidden, sqlHome: this.sqlHome, failure }, LOADING_LIMIT);
    return worker;
  }
}
