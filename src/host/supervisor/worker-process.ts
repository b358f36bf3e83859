import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { within } from '../../engine/connections/waiting.js';
import { messageOf } from '../../sdk/index.js';
import { HostError, type HostOptions, type Limits } from '../api.js';
import { LAST_WORDS_LENGTH, type LastWords, readLastWords } from '../last-words.js';
import type { Call, Calls, Notice, Reply, WorkerSettings } from '../protocol.js';
import { batching } from '../waiting.js';

/** V8 collects harder as it nears its limit, so that must lie below the one on the whole process. */
const HEAP_SHARE = 0.75;
/** A body of this many bytes waits for no others, so that the worker parses it while this process reads the next. */
const LARGE_BODY = 2048;
/** How V8 says that it aborts for want of memory. */
const OUT_OF_MEMORY = /heap out of memory|Fatal JavaScript (?:out of memory|invalid size)/;

export interface Ending extends LastWords {
  readonly reason: string;
  /** False if it was killed from outside. */
  readonly isOwnDoing: boolean;
}

/** What a call rejects with when the process ends under it. */
export class Ended extends HostError {
  constructor(
    name: string,
    readonly ending: Ending,
  ) {
    super('unavailable', `The app ${name} has ended: ${ending.reason}`);
  }
}

export interface ProcessOptions extends HostOptions {
  readonly limits: Limits;
}

/** One life of an app's process. A thread would not do: V8 aborts the whole process when an allocation fails. */
export class WorkerProcess {
  readonly ended: Promise<Ending>;
  private readonly child: ChildProcess;
  private readonly calls = new Map<number, { resolve(value: never): void; reject(error: HostError): void }>();
  // If the channel has closed, the end of the process rejects the calls.
  private readonly post = batching<Call>(
    setImmediate,
    (calls) => this.child.connected && this.child.send(calls, () => {}),
  );
  private lastId = 0;
  private isOutOfMemory = false;
  private refusal: HostError | undefined;

  constructor(
    private readonly options: ProcessOptions,
    careful: boolean,
    onNotice: (notice: Notice) => void,
  ) {
    const { name, folder, limits, cwd, env } = options;
    const settings: WorkerSettings = { name, folder, limits, careful, supervisor: process.pid };
    const lastWords = openNameless(folder);
    this.child = fork(new URL('../worker/main.js', import.meta.url), [JSON.stringify(settings)], {
      cwd,
      env,
      execArgv: [`--max-old-space-size=${Math.ceil((limits.memory * HEAP_SHARE) / 2 ** 20)}`],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', lastWords ?? 'pipe'],
    });
    this.relay(this.child.stdout, 'info');
    this.relay(this.child.stderr, 'warn');
    this.child.on('message', (message: Notice | Reply[]) => {
      if (Array.isArray(message)) for (const reply of message) this.settle(reply);
      else onNotice(message);
    });
    this.ended = this.awaitEnd(lastWords);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  call<M extends keyof Calls>(method: M, ...args: Parameters<Calls[M]>): Promise<ReturnType<Calls[M]>> {
    return new Promise((resolve, reject) => {
      if (this.refusal) throw this.refusal;
      const id = ++this.lastId;
      this.post(
        { id, method, args },
        args.some((arg) => arg instanceof Uint8Array && arg.length >= LARGE_BODY),
      );
      this.calls.set(id, { resolve, reject });
    });
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }

  private settle({ id, value, failure }: Reply): void {
    const call = this.calls.get(id);
    this.calls.delete(id);
    if (failure) call?.reject(new HostError(failure.code, failure.message, failure.details));
    else call?.resolve(value as never);
  }

  /** By the chunk, so that a function which never ends a line cannot fill this process's memory. */
  private relay(output: Readable | null, level: 'info' | 'warn'): void {
    output?.setEncoding('utf8').on('data', (chunk: string) => {
      if (level === 'warn' && OUT_OF_MEMORY.test(chunk)) this.isOutOfMemory = true;
      if (!this.isOutOfMemory && chunk.trim() !== '') this.options.log(level, chunk.trimEnd());
    });
  }

  private async awaitEnd(lastWords: number | undefined): Promise<Ending> {
    const closed = once(this.child, 'close').catch(() => {});
    const outside = await once(this.child, 'exit').then(
      ([code, signal]) => (signal ? `its process was ended by ${signal}` : `its process ended with code ${code}`),
      (error) => `its process could not be started: ${messageOf(error)}`,
    );
    // Its last output may still be on the way, but a process that it started may hold the pipes open.
    await within(100, closed);
    const words = lastWords === undefined ? undefined : readLastWords(lastWords);
    if (lastWords !== undefined) closeSync(lastWords);
    const reason = words?.reason ?? (this.isOutOfMemory ? 'it ran out of memory' : outside);
    const ending = { place: words?.place, reason, isOwnDoing: reason !== outside };
    this.refusal = new Ended(this.options.name, ending);
    for (const { reject } of this.calls.values()) reject(this.refusal);
    this.calls.clear();
    return ending;
  }
}

/** Nothing on a disk that is full, where the app must still start. */
function openNameless(folder: string): number | undefined {
  const file = path.join(folder, `.last-words-${process.pid}`);
  let fd: number | undefined;
  try {
    fd = openSync(file, 'w+');
    rmSync(file);
    writeSync(fd, Buffer.alloc(LAST_WORDS_LENGTH));
    return fd;
  } catch {
    return fd;
  }
}
