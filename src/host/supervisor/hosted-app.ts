import { resolve } from 'node:path';
import { within } from '../../engine/connections/waiting.js';
import {
  type AppHost,
  type Deployment,
  type ErrorPage,
  HostError,
  type Receipt,
  type ReplaceOptions,
  type ReplaceReport,
  type SendOptions,
  type Status,
  type Subscriber,
} from '../api.js';
import type { Figures, Notice } from '../protocol.js';
import { removeFolder } from '../store/folder.js';
import { Subscriptions } from './subscriptions.js';
import { Supervisor } from './supervisor.js';
import type { ProcessOptions, WorkerProcess } from './worker-process.js';

/** What a waiting request costs beside its body. */
const REQUEST_BYTES = 1024;
const PAGE = 100;

export const NO_FIGURES: Figures = {
  problem: undefined,
  schemas: [],
  calls: [],
  streams: [],
  queries: [],
  functions: [],
  stages: [],
  connections: [],
  errorRecords: 0,
  memoryBytes: 0,
  stateBytes: 0,
  logBytes: 0,
  lastCheckpoint: undefined,
};

/** The server's side of an app. */
export class HostedApp implements AppHost {
  readonly supervisor: Supervisor;
  private readonly subscriptions = new Subscriptions((stream) => this.unwatch(stream).catch(() => {}));
  private figures = NO_FIGURES;
  /** Oldest first. */
  private readonly waiting = new Set<{ readonly since: number }>();
  private waitingBytes = 0;
  private stopping: Promise<void> | undefined;

  constructor(
    private readonly options: ProcessOptions,
    public deployment: Deployment,
  ) {
    this.supervisor = new Supervisor(options, {
      notice: (notice) => this.hear(notice),
      running: (worker, figures) => this.resume(worker, figures),
    });
  }

  async send(stream: string, body: Uint8Array, { key }: SendOptions = {}): Promise<Receipt> {
    const worker = this.supervisor.running;
    if (this.waitingBytes + this.waiting.size * REQUEST_BYTES >= this.options.limits.backlog)
      throw new HostError(
        'busy',
        `The app ${this.options.name} is behind by ${this.waiting.size} requests: try again later`,
      );
    const request = { since: performance.now() };
    this.waiting.add(request);
    this.waitingBytes += body.length;
    try {
      return await worker.call('send', stream, body, key);
    } finally {
      this.waiting.delete(request);
      this.waitingBytes -= body.length;
    }
  }

  async query(text: string): Promise<string> {
    return this.supervisor.running.call('query', text);
  }

  async subscribe(stream: string, subscriber: Subscriber): Promise<() => void> {
    const worker = this.supervisor.running;
    const remove = this.subscriptions.add(stream, subscriber);
    try {
      await worker.call('watch', stream);
      return remove;
    } catch (error) {
      remove();
      throw error;
    }
  }

  async replace(next: Deployment, options: ReplaceOptions = {}): Promise<ReplaceReport> {
    const [figures, report] = await this.supervisor.replace(withAbsolutePaths(next), options);
    this.figures = figures ?? this.figures;
    return report;
  }

  async errors({ after = 0, limit = PAGE }: Parameters<AppHost['errors']>[0] = {}): Promise<ErrorPage> {
    return this.supervisor.running.call('errors', after, limit);
  }

  async resendErrors(ids?: readonly number[]): Promise<number> {
    return this.supervisor.running.call('resend', ids);
  }

  async discardErrors(ids?: readonly number[]): Promise<number> {
    return this.supervisor.running.call('discard', ids);
  }

  status(): Status {
    const { state, problem = this.figures.problem, pid, restarts, lastRestart } = this.supervisor;
    const [oldest] = this.waiting;
    const milliseconds = oldest ? performance.now() - oldest.since : 0;
    const lag = { requests: this.waiting.size, bytes: this.waitingBytes, milliseconds };
    const idle = state !== 'running' && {
      streams: [],
      queries: [],
      functions: [],
      stages: [],
      connections: [],
      memoryBytes: 0,
    };
    return { ...this.figures, ...idle, state, problem, pid, restarts, lastRestart, lag };
  }

  async freshStatus(): Promise<Status> {
    const refresh = async (): Promise<void> => {
      this.figures = await this.supervisor.running.call('figures');
    };
    await within(1000, refresh()).catch(() => {});
    return this.status();
  }

  async checkpoint(): Promise<void> {
    return this.supervisor.running.call('checkpoint');
  }

  stop(): Promise<void> {
    this.stopping ??= this.supervisor.stop().then(() => {
      for (const stream of this.subscriptions.streams) this.subscriptions.end(stream, 'The app was stopped');
    });
    return this.stopping;
  }

  async remove(): Promise<void> {
    await this.stop();
    await removeFolder(this.options.folder);
  }

  private async unwatch(stream: string): Promise<void> {
    await this.supervisor.running.call('unwatch', stream);
  }

  private resume(worker: WorkerProcess, figures: Figures): void {
    this.figures = figures;
    for (const stream of this.subscriptions.streams)
      worker.call('watch', stream).catch(({ code }) => code === 'not-found' && this.hear({ kind: 'gone', stream }));
  }

  private hear(notice: Notice): void {
    // A function may send what it likes on the channel.
    switch (notice?.kind) {
      case 'log':
        this.options.log(notice.level, notice.message);
        break;
      case 'deployment':
        this.deployment = notice.deployment;
        break;
      case 'figures':
        this.figures = notice.figures;
        break;
      case 'events':
        this.subscriptions.publish(notice.stream, notice.lines, notice.missed);
        break;
      case 'gone':
        this.subscriptions.end(notice.stream, `The app no longer has the stream ${notice.stream}`);
    }
  }
}

/** The worker has a current folder of its own. */
export function withAbsolutePaths(deployment: Deployment): Deployment {
  return { ...deployment, bundles: (deployment.bundles ?? []).map((file) => resolve(file)) };
}
