import { type ChildProcess, fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import { reasonOf } from '../../catalog/file-errors.js';
import { ApiError } from '../errors.js';
import { spellSize } from '../limits.js';
import type { Surroundings } from '../services.js';
import type { Answer, Order, Report, Setup } from './protocol.js';

/** The server's end of one SQL process. */
export class SqlProcess {
  /** Why it can take no more orders. */
  ending: unknown;
  private readonly child: ChildProcess;
  private waiting: { resolve(answer: Answer): void; reject(error: unknown): void } | undefined;

  constructor(
    { folder, limits, log }: Surroundings,
    readonly bundles: readonly string[],
    project: string | undefined,
  ) {
    const setup: Setup = { folder, bundles: project ? [] : bundles, project, heap: limits.queryMemory };
    this.child = fork(new URL('./main.js', import.meta.url), [JSON.stringify(setup)], {
      cwd: project ?? folder.tables,
      execArgv: [`--max-old-space-size=${Math.ceil(limits.queryMemory / 2 ** 20)}`],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    for (const input of [this.child.stdout, this.child.stderr])
      if (input) createInterface({ input }).on('line', (line) => line && log('info', line, { source: 'sql' }));
    this.child.on('message', (report: Report) => {
      if (report.kind === 'log') log(report.level, report.message, { source: 'sql' });
      else this.waiting?.resolve(report);
    });
    this.child.on('error', (error) => this.end(new ApiError('unavailable', `SQL cannot run: ${reasonOf(error)}`)));
    this.child.on('exit', (code, signal) => {
      const cause =
        signal === 'SIGABRT' || signal === 'SIGKILL'
          ? `ended with ${signal}, as it does when it needs more than its ${spellSize(limits.queryMemory)} of memory`
          : `ended with ${signal ?? `the exit code ${code}`}. What it printed is in the server's log`;
      this.end(new ApiError('invalid', `The process that ran the functions ${cause}`));
    });
  }

  ask(order: Order): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.ending) return reject(this.ending);
      this.waiting = { resolve, reject };
      // If it cannot be sent, the process has ended, and its exit says why.
      this.child.send(order, () => {});
    });
  }

  /** Only a kill stops a function that never returns. A table that was being written stays as it was. */
  end(reason: unknown = new ApiError('unavailable', 'The server is stopping')): void {
    this.ending ??= reason;
    this.waiting?.reject(this.ending);
    this.child.kill('SIGKILL');
  }
}
