import { type ChildProcess, fork } from 'node:child_process';
import type { Answer, Opening, Order } from './protocol.js';

/** In milliseconds, for our own modules to load. A busy machine must not look like a loop. */
const STARTING_LIMIT = 120_000;
const HEAP_MEGABYTES = 1024;
const STDERR = 2;

/** A worker was stopped or ended by itself. The message says what became of "it". */
export class WorkerLost extends Error {}

/** It answers one message at a time, and runs none of the project's code before its `Opening`. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private settle: ((outcome: Answer | WorkerLost) => void) | undefined;
  isAlive = true;
  /** Resolves once it can be asked. */
  readonly started: Promise<unknown>;

  constructor(folder: string) {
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
    this.started = this.ask(undefined, STARTING_LIMIT);
    // A spare that is lost has nobody waiting for it.
    this.started.catch(() => {});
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
