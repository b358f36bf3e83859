import { type ChildProcess, fork } from 'node:child_process';
import { WorkbenchError } from '../errors.js';
import type { ProjectFiles } from '../files.js';
import type { Answer, Opening, Order, SqlHome } from './protocol.js';

/** In milliseconds: for our own modules to load, and then for the project's. A busy machine must not look like a loop. */
const STARTING_LIMIT = 120_000;
const LOADING_LIMIT = 15_000;
const HEAP_MEGABYTES = 1024;
const STDERR = 2;

/** A worker was stopped or ended by itself. The message says what became of "it". */
class WorkerLost extends Error {}

const closed = (): Error => new WorkbenchError('The workbench is closed', 'unavailable');

class WorkerProcess {
  private readonly child: ChildProcess;
  private settle: ((outcome: Answer | WorkerLost) => void) | undefined;
  isAlive = true;

  constructor(
    folder: string,
    readonly stamp: string,
  ) {
    // What functions print goes to standard error, since a language server speaks its protocol on standard output.
    this.child = fork(new URL('./main.js', import.meta.url), {
      cwd: folder,
      execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
      stdio: ['ignore', STDERR, STDERR, 'ipc'],
      serialization: 'advanced',
    });
    this.child.on('message', (answer: Answer) => this.settle?.(answer));
    this.child.on('error', (error) => this.end(`could not run: ${error.message}`));
    this.child.on('exit', (code, signal) =>
      this.end(`ended its process (${signal ?? `exit code ${code}`}). Does a function exit, or use too much memory?`),
    );
    this.child.unref();
    this.child.channel?.unref();
  }

  /** With no message it waits for the worker to say that it has started. */
  async ask(message: Opening | Order | undefined, limit: number): Promise<Answer> {
    const timer = setTimeout(() => this.end(`was stopped after ${limit / 1000} s. Is there an endless loop?`), limit);
    const outcome = await new Promise<Answer | WorkerLost>((resolve) => {
      this.settle = resolve;
      if (message) this.child.send(message);
    });
    clearTimeout(timer);
    if (outcome instanceof WorkerLost) throw outcome;
    return outcome;
  }

  end(reason = 'was cancelled'): void {
    this.isAlive = false;
    this.child.kill('SIGKILL');
    this.settle?.(new WorkerLost(reason));
  }
}

/** Does tasks one at a time in a warm process, and replaces that when the functions change or when it fails. */
export class Lane {
  private worker: WorkerProcess | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  /** @param stamp Differs once the project's functions do. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly sqlHome: SqlHome | undefined,
    private readonly stamp: () => string,
  ) {}

  get isInUse(): boolean {
    return this.worker !== undefined;
  }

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
        if (!worker.isAlive) this.warm();
      }
    });
  }

  /** Gets a worker ready. Whatever goes wrong in that is met again by the next task. */
  warm(): void {
    this.inTurn(() => this.current()).catch(() => {});
  }

  close(): void {
    this.isClosed = true;
    this.worker?.end();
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
    const stamp = this.stamp();
    if (this.worker?.isAlive && this.worker.stamp === stamp) return this.worker;
    try {
      return await this.start(stamp, undefined);
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      // The editor must go on working, or the file could not be mended in it.
      return this.start(stamp, `Code at the top level of a function file ${error.message}`);
    }
  }

  private async start(stamp: string, failure: string | undefined): Promise<WorkerProcess> {
    this.worker?.end();
    if (this.isClosed) throw closed();
    const worker = new WorkerProcess(this.files.folder, stamp);
    this.worker = worker;
    await worker.ask(undefined, STARTING_LIMIT);
    await worker.ask({ hidden: this.files.hidden, sqlHome: this.sqlHome, failure }, LOADING_LIMIT);
    return worker;
  }
}
