import { within } from '../../engine/connections/waiting.js';
import { messageOf } from '../../sdk/index.js';
import { type Deployment, HostError, type ReplaceOptions, type ReplaceReport } from '../api.js';
import type { Figures } from '../protocol.js';
import type { Checkpoint } from '../store/checkpoint.js';
import { type Entry, NO_BODY, type Version } from '../store/entries.js';
import { dropFunctionsExcept, pinFunctions } from '../store/functions.js';
import { oneAtATime } from '../waiting.js';
import { Checkpointer } from './checkpointer.js';
import { ErrorDesk } from './error-desk.js';
import { Journal } from './journal.js';
import type { Handover } from './program.js';
import { Rates } from './rates.js';
import { Requests } from './requests.js';
import { announce, type Started, setUp, type Worker } from './startup.js';
import { Taps } from './taps.js';

/** For how many milliseconds a checkpoint that somebody waits for may wait for the sinks. */
const SINK_PATIENCE = 5000;
/** The same for the one after a deploy, which has been made whether or not this is written. */
const DEPLOY_PATIENCE = 2000;

const DELIVERIES: Entry = { kind: 'deliveries' };

/** A running app, as its worker serves it. */
export class Service {
  readonly requests: Requests;
  readonly errors: ErrorDesk;
  readonly taps: Taps;
  private readonly journal: Journal;
  private readonly checkpointer: Checkpointer;
  private readonly rates: Rates;
  /** For all that adds to the stored functions or deletes them. */
  private readonly changingFunctions = oneAtATime();
  private isStopping = false;

  constructor(
    private readonly worker: Worker,
    private readonly started: Started,
    private readonly onCheckpoint: () => void,
  ) {
    const { log, clock, program, pulse, inflow, machine } = started;
    this.journal = new Journal(log, clock, (error) => pulse.die(`could not go on: ${messageOf(error)}`));
    this.requests = new Requests(started, this.journal);
    this.errors = new ErrorDesk(worker, started, this.journal, this.requests);
    inflow.refusal = () => machine.refusal?.message;
    inflow.open(() =>
      this.journal.commit(() => ({ ...inflow.takeAll(), entry: DELIVERIES, apply: (logged) => machine.apply(logged) })),
    );
    this.taps = new Taps(program, worker.notify);
    this.rates = new Rates(program.counts());
    this.checkpointer = new Checkpointer(worker, started, this.journal, {
      storeErrors: () => inflow.stored().then(() => this.errors.store()),
      written: (checkpoint) => this.tidy(checkpoint),
    });
  }

  /** Lets time pass, and opens the sources. */
  async run(): Promise<void> {
    const { program, machine } = this.started;
    await program.connections.startSources(machine.positions).catch(async (error) => {
      // The log has been replayed into its own version, and need not be left to the one that mends the source.
      await this.checkpoint().catch(() => {});
      throw error;
    });
    this.journal.afterWork = () => this.checkpointer.takeIfDue();
    this.started.clock.follow(async () => {
      await this.requests.room();
      await this.journal.alone(() => this.catchUp());
    });
    this.maintain();
  }

  /** Called now and then. */
  maintain(): void {
    if (this.isStopping) return;
    this.errors.storeSoon();
    this.started.inflow.storeSoon();
    this.checkpointer.takeIfDue();
  }

  figures(): Figures {
    const { program, machine } = this.started;
    const { last, logBytes, problem } = this.checkpointer;
    return {
      ...program.describe(),
      ...this.rates.of(program.counts()),
      connections: program.connections.status(),
      problem: machine.refusal?.message ?? this.journal.problem ?? problem,
      errorRecords: machine.errors.size,
      memoryBytes: process.memoryUsage.rss(),
      stateBytes: last.stateBytes,
      logBytes,
      lastCheckpoint: last.time,
    };
  }

  async query(text: string): Promise<string> {
    const { program, machine } = this.started;
    if (!program.writes(text))
      return this.journal.alone(() => {
        this.catchUp();
        return program.query(text);
      });
    await this.journal.commit(() => ({
      entry: { kind: 'write', query: text },
      apply: (logged) => machine.apply(logged),
    }));
    return '[]';
  }

  replace(deployment: Deployment, { dryRun, discardState }: ReplaceOptions): Promise<ReplaceReport> {
    const { program, pulse, machine } = this.started;
    return this.changingFunctions(async () => {
      if ((deployment.language === 'pipeline') !== (machine.version.language === 'pipeline'))
        throw new HostError(
          'refused',
          'An app and a pipeline cannot take over from each other. Remove the old one first.',
        );
      const [version, catalog] = await pinFunctions(this.worker.folder, deployment);
      const handover = await setUp(this.worker, () => program.prepare({ deployment, catalog, discardState }, dryRun));
      try {
        if (dryRun) return { changes: await this.journal.alone(() => pulse.heavy(() => handover.dryRun())), pause: 0 };
        const report = await this.journal.alone(() => this.takeOver(handover, version, discardState));
        await handover.connected().catch((error) => this.worker.logger.error(messageOf(error)));
        // Until there is one, a recovery needs the old version too. If it fails, the status says so.
        await within(DEPLOY_PATIENCE, this.checkpointer.take()).catch(() => {});
        return report;
      } finally {
        handover.cancel();
      }
    });
  }

  async checkpoint(): Promise<void> {
    if (!(await within(SINK_PATIENCE, this.checkpointer.take())))
      throw new HostError('busy', 'The checkpoint is still waiting for the sinks or the disk');
  }

  /** Whatever fails here, the log holds all that was acknowledged. */
  async stop(): Promise<void> {
    this.isStopping = true;
    this.journal.afterWork = () => {};
    await this.started.program.connections.stopSources();
    await this.started.inflow.stored();
    await this.checkpoint();
    await this.journal.alone(async () => {
      await within(SINK_PATIENCE, this.started.program.stop());
      await this.started.log.close();
    });
  }

  private catchUp(): void {
    if (!this.isStopping) this.started.clock.catchUp();
  }

  /** The entry follows the hand-over, so that the log holds only those that worked. No event comes between the two. */
  private async takeOver(handover: Handover, version: Version, discardState: ReplaceOptions['discardState']) {
    const { machine, clock, log, pulse, inflow } = this.started;
    const [start, time] = [performance.now(), clock.present];
    // What the sources have handed over by now is for the old version, whose mappings can read it.
    const { body, undo } = inflow.takeAll();
    try {
      // It may cause writes to a store, so it is on disk first. To wait for that would let more come.
      log.appendBlocking(time, [DELIVERIES], [body]);
    } catch (error) {
      if (!(error instanceof HostError)) pulse.die(`could not go on: ${messageOf(error)}`);
      undo();
      throw error;
    }
    machine.apply({ number: log.next - 1, time, entry: DELIVERIES, body });
    const changes = await pulse.heavy(() => handover.takeOver());
    await log
      .append(time, [{ kind: 'replace', version, discardState }], [NO_BODY])
      .catch((error) =>
        pulse.die(`went back to its old version, as the new one could not be stored. ${messageOf(error)}`),
      );
    machine.applied = log.next - 1;
    machine.version = version;
    announce(this.worker, version);
    this.taps.renew();
    return { changes, pause: performance.now() - start };
  }

  private tidy({ version }: Checkpoint): void {
    const { machine, inbox } = this.started;
    inbox.expectNoMore();
    this.onCheckpoint();
    this.changingFunctions(async () => {
      // Otherwise the log names versions that this checkpoint does not.
      if (version === machine.version) await dropFunctionsExcept(this.worker.folder, version);
    }).catch((error) => this.worker.logger.warn(`Old functions could not be deleted: ${messageOf(error)}`));
  }
}
