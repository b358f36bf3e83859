import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../errors.js';
import type { Surroundings } from '../services.js';
import { SqlProcess } from './process.js';
import type { Answer, Job, SqlJob } from './protocol.js';

/** For how many milliseconds a process is kept for the next request. */
const IDLE_TIME = 300_000;

/** Runs SQL, and all else that loads users' code, in processes that can be killed. */
export class SqlPool {
  private readonly idle = new Map<SqlProcess, NodeJS.Timeout>();
  private readonly busy = new Set<SqlProcess>();
  /** Queries in order of arrival, each with what starts it. The first few run. */
  private readonly line: (() => void)[] = [];
  private lookups: Promise<unknown> = Promise.resolve();

  /** With a `project`, SQL runs there, and `bundles` need only differ once its functions do. */
  constructor(
    private readonly surroundings: Surroundings,
    private readonly project?: string,
  ) {}

  get queries(): number {
    return this.line.length;
  }

  /** Gives the reply in pieces. The query works only as they are taken, and ends with the signal or the loop. */
  async *query(job: SqlJob, bundles: () => readonly string[], signal: AbortSignal): AsyncGenerator<string> {
    const { queries, queryTime } = this.surroundings.limits;
    let start = (): void => {};
    const turn = new Promise<void>((resolve) => {
      start = () => resolve();
    });
    signal.addEventListener('abort', start);
    if (this.line.push(start) <= queries || signal.aborted) start();
    try {
      await turn;
      signal.throwIfAborted();
      yield* this.run(job, bundles(), queryTime, signal);
    } finally {
      this.line.splice(this.line.indexOf(start), 1);
      this.line[queries - 1]?.();
    }
  }

  /** For short jobs, which take turns with each other but never wait for queries. */
  lookUp(job: Exclude<Job, SqlJob>, bundles: readonly string[]): Promise<string> {
    const result = this.lookups.then(async () => {
      let text = '';
      for await (const piece of this.run(job, bundles, this.surroundings.limits.loadTime)) text += piece;
      return text;
    });
    this.lookups = result.catch(() => {});
    return result;
  }

  async tryLoading(bundles: readonly string[]): Promise<void> {
    await this.lookUp({ kind: 'load' }, bundles).catch((error: ApiError) => {
      throw new ApiError(error.code, `The bundle does not load: ${error.message}`);
    });
  }

  stop(): void {
    for (const process of [...this.busy, ...this.idle.keys()]) this.retire(process);
  }

  private async *run(job: Job, bundles: readonly string[], time: number, signal?: AbortSignal) {
    const process = this.take(bundles);
    const cancel = (): void => process.end(signal?.reason);
    const tooLong = (): void => process.end(new ApiError('invalid', `It was stopped after ${time / 1000} seconds`));
    const timer = setTimeout(tooLong, time);
    signal?.addEventListener('abort', cancel);
    let answer: Answer | undefined;
    const isOver = (): boolean => answer?.kind === 'failure' || answer?.isLast === true;
    try {
      while (!isOver()) {
        answer = await process.ask(answer ? { kind: 'more' } : job);
        if (answer.kind === 'failure') throw ApiError.from(answer.failure);
        if (!answer.isLast) yield answer.text;
      }
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      this.busy.delete(process);
      if (isOver()) this.idle.set(process, setTimeout(() => this.retire(process), IDLE_TIME).unref());
      else process.end();
    }
    if (answer?.kind === 'piece') yield answer.text;
  }

  private take(bundles: readonly string[]): SqlProcess {
    if (this.surroundings.stopping.aborted) throw new ApiError('unavailable', 'The server is stopping');
    for (const process of this.idle.keys())
      if (process.ending || !isDeepStrictEqual(process.bundles, bundles)) this.retire(process);
    const process = [...this.idle.keys()].at(-1) ?? new SqlProcess(this.surroundings, bundles, this.project);
    clearTimeout(this.idle.get(process));
    this.idle.delete(process);
    this.busy.add(process);
    return process;
  }

  private retire(process: SqlProcess): void {
    clearTimeout(this.idle.get(process));
    this.idle.delete(process);
    process.end();
  }
}
