import { within } from '../../engine/connections/waiting.js';
import { messageOf } from '../../sdk/index.js';
import {
  type AppState,
  type Deployment,
  HostError,
  type ReplaceOptions,
  type ReplaceReport,
  type Status,
} from '../api.js';
import type { Figures, Notice } from '../protocol.js';
import type { Culprit, Place } from '../store/entries.js';
import { oneAtATime } from '../waiting.js';
import { compileApart } from './check.js';
import { Ended, type Ending, type ProcessOptions, WorkerProcess } from './worker-process.js';

const FIRST_DELAY = 100;
const LONGEST_DELAY = 30_000;
/** An app that has run for this many milliseconds starts its back-off afresh. */
const SETTLED = 30_000;
/** After this many starts in a row that a crash ended, with no event to blame, the app counts as failed. */
const MOST_TRIES = 3;
const FALSE_START = 2000;
const STOP_PATIENCE = 12_000;

export interface SupervisorHooks {
  notice(notice: Notice): void;
  /** The worker is new, and no call has reached it yet. */
  running(worker: WorkerProcess, figures: Figures): void;
}

/** Keeps one app's process alive, and works out which event, if any, ends it. */
export class Supervisor {
  state: AppState = 'starting';
  problem: string | undefined;
  restarts = 0;
  lastRestart: Status['lastRestart'];
  private worker: WorkerProcess | undefined;
  /** Starts and replacements. */
  private readonly inTurn = oneAtATime();
  private timer: NodeJS.Timeout | undefined;
  private delay = FIRST_DELAY;
  private tries = 0;
  private suspect: Place | undefined;
  private culprits: Culprit[] = [];

  constructor(
    private readonly options: ProcessOptions,
    private readonly hooks: SupervisorHooks,
  ) {}

  get pid(): number | undefined {
    return this.worker?.pid;
  }

  /** Throws unless the app runs. */
  get running(): WorkerProcess {
    if (this.state === 'running' && this.worker) return this.worker;
    const state = this.state === 'failed' ? 'has failed' : `is ${this.state}`;
    throw new HostError(
      'unavailable',
      `The app ${this.options.name} ${state}${this.problem ? `: ${this.problem}` : ''}`,
    );
  }

  async create(deployment: Deployment): Promise<void> {
    await this.launch(async (worker) => [await worker.call('create', deployment), undefined]);
  }

  /** Resolves after one attempt. If that fails, more follow. */
  recover(): Promise<void> {
    return this.inTurn(() => this.attempt());
  }

  replace(next: Deployment, options: ReplaceOptions): Promise<[Figures | undefined, ReplaceReport]> {
    return this.inTurn(async () => {
      // The log is for the version that wrote it, as long as there is hope that this can start.
      while (this.state === 'restarting') await this.attempt();
      if (this.state !== 'failed') return this.running.call('replace', next, options);
      if (!options.dryRun) return [undefined, await this.launch((worker) => worker.call('revive', next, options))];
      await compileApart(this.options, next);
      const reason = 'the old version cannot start, so this one would take its checkpoint and its log, if they fit';
      return [undefined, { changes: [{ id: 'app', outcome: 'rebuilt', reason }], pause: 0 }];
    });
  }

  async stop(): Promise<void> {
    const { worker, state } = this;
    this.state = 'stopped';
    this.problem = undefined;
    clearTimeout(this.timer);
    if (state === 'running' && worker)
      await within(STOP_PATIENCE, worker.call('stop')).catch(({ message }) =>
        this.options.log('warn', `The app stopped with no checkpoint, and will replay its log. ${message}`),
      );
    await worker?.kill();
  }

  private async launch<T>(start: (worker: WorkerProcess) => Promise<[Figures, T]>): Promise<T> {
    const worker = new WorkerProcess(this.options, this.restarts > 0, this.hooks.notice);
    this.worker = worker;
    try {
      const [figures, result] = await start(worker);
      if (this.state === 'stopped') return result;
      [this.state, this.problem, this.culprits] = ['running', undefined, []];
      clearTimeout(this.timer);
      this.hooks.running(worker, figures);
      void this.watch(worker);
      return result;
    } catch (error) {
      await worker.kill();
      this.worker = undefined;
      throw error;
    }
  }

  private async watch(worker: WorkerProcess): Promise<void> {
    const start = performance.now();
    const ending = await worker.ended;
    this.worker = undefined;
    if (this.state === 'stopped') return;
    const life = performance.now() - start;
    if (life > SETTLED) this.delay = FIRST_DELAY;
    // One that ends itself as soon as it runs would never live to be replaced.
    this.tries = life < FALSE_START && ending.isOwnDoing && !ending.place ? this.tries + 1 : 0;
    this.crashed(ending);
  }

  private async attempt(): Promise<void> {
    if (this.state === 'running' || this.state === 'stopped') return;
    clearTimeout(this.timer);
    try {
      await this.launch(async (worker) => [await worker.call('recover', this.culprits), undefined]);
    } catch (error) {
      if ((this.state as AppState) === 'stopped') return;
      const message = messageOf(error);
      this.tries++;
      if (error instanceof Ended) this.crashed(error.ending);
      else this.retry('failed', message, `The app cannot start: ${message}`);
    }
  }

  /** One crash may be chance. An event is blamed when two in a row come in the same entry of the log. */
  private crashed({ reason, place }: Ending): void {
    this.restarts++;
    this.lastRestart = { time: Date.now(), reason };
    if (place && place.entry === this.suspect?.entry) {
      this.culprits.push({ ...place, reason });
      [this.tries, this.delay] = [0, FIRST_DELAY];
    }
    this.suspect = place;
    this.retry(this.tries < MOST_TRIES ? 'restarting' : 'failed', reason, `The app has ended: ${reason}`);
  }

  private retry(state: AppState, problem: string, message: string): void {
    [this.state, this.problem] = [state, problem];
    this.options.log('error', `${message} (next start in ${this.delay / 1000} s)`);
    this.timer = setTimeout(() => void this.recover(), this.delay);
    this.delay = Math.min(this.delay * 2, LONGEST_DELAY);
  }
}
