import { setImmediate as nextTurn } from 'node:timers/promises';
import { within } from '../../engine/connections/waiting.js';
import type { Logger } from '../../sdk/index.js';
import { type Deployment, HostError, type ReplaceOptions } from '../api.js';
import type { Notice, WorkerSettings } from '../protocol.js';
import { type Checkpoint, readCheckpoint, writeCheckpoint } from '../store/checkpoint.js';
import { type Culprit, type Logged, NO_BODY, type Version } from '../store/entries.js';
import { NO_ERRORS } from '../store/error-store.js';
import { deploymentOf, pinFunctions, pinnedFunctions } from '../store/functions.js';
import { Log } from '../store/log.js';
import { LogClock } from './clock.js';
import { ErrorInbox } from './error-inbox.js';
import { Inflow } from './inflow.js';
import { Machine, type MachineParts } from './machine.js';
import { compileProgram, type Loaded } from './program.js';
import { HEAVY, type Pulse } from './pulse.js';

/** For how many milliseconds a replay may keep the sinks from writing. */
const LONGEST_TURN = 20;

/** What a worker has before it has an app. */
export interface Worker extends WorkerSettings {
  readonly pulse: Pulse;
  readonly logger: Logger;
  /** Resolves once the notice has left this process. */
  notify(notice: Notice): Promise<void>;
}

/** An app that has caught up with its log. */
export interface Started extends MachineParts {
  readonly machine: Machine;
  readonly log: Log;
  /** What it started from, less what is large. */
  readonly checkpoint: Pick<Checkpoint, 'entry' | 'time' | 'stores'> & { readonly stateBytes: number };
}

export async function check(worker: Worker, deployment: Deployment): Promise<void> {
  const [, catalog] = await pinFunctions(worker.folder, deployment);
  await assemble(worker, { deployment, catalog }, Date.now(), undefined);
}

export async function create(worker: Worker, deployment: Deployment): Promise<Started> {
  const { folder } = worker;
  const [version, catalog] = await pinFunctions(folder, deployment);
  const time = Date.now();
  const parts = await assemble(worker, { deployment, catalog }, time, undefined);
  const stores = parts.program.stores?.mark();
  const checkpoint = { version, entry: 0, time, keys: [], errors: NO_ERRORS, stores, positions: {}, state: undefined };
  await parts.program.start();
  const log = await Log.create(folder);
  await writeCheckpoint(folder, checkpoint);
  announce(worker, version);
  return startedFrom(worker, parts, checkpoint, log);
}

export async function recover(worker: Worker, culprits: readonly Culprit[]): Promise<Started> {
  const [checkpoint, log, tail] = await readBack(worker);
  if (culprits.length > 0) {
    // Once an event has been left out, each later replay must leave it out too.
    const [first, time] = [log.next, tail.at(-1)?.time ?? checkpoint.time];
    const entries = culprits.map((culprit) => ({ kind: 'skip', culprit }) as const);
    await log.append(
      time,
      entries,
      entries.map(() => NO_BODY),
    );
    tail.push(...entries.map((entry, index) => ({ number: first + index, time, entry, body: NO_BODY })));
  }
  const started = await restore(worker, await load(worker, checkpoint.version), checkpoint, log);
  await replay(worker, started, tail, true);
  return started;
}

/** Gives the state and the log to a new version. The folder still belongs to the old one until the next checkpoint. */
export async function revive(worker: Worker, deployment: Deployment, { discardState }: ReplaceOptions) {
  const [checkpoint, log, tail] = await readBack(worker);
  const [version, catalog] = await pinFunctions(worker.folder, deployment);
  const started = await restore(worker, { deployment, catalog, discardState }, checkpoint, log);
  started.machine.version = version;
  await replay(worker, started, tail, false);
  return { started, requests: tail.filter(({ entry }) => entry.kind === 'request').length };
}

/** The watchdog cannot see a `setup` that waits for ever, as the thread is then free. */
export async function setUp<T>({ pulse, limits }: Worker, work: () => Promise<T>): Promise<T> {
  const [result, limit] = [pulse.heavy(work), limits.stall * HEAVY];
  if (await within(limit, result)) return result;
  throw new HostError('compile', `The setup of a function has not finished in ${limit / 1000} s`);
}

export function announce({ notify, folder }: Worker, version: Version): void {
  void notify({ kind: 'deployment', deployment: deploymentOf(folder, version) });
}

async function readBack(worker: Worker): Promise<[Checkpoint, Log, Logged[]]> {
  const checkpoint = await readCheckpoint(worker.folder);

  const [log, tail] = await Log.open(worker.folder, checkpoint.entry, worker.logger.warn);
  for (const { entry } of tail) if (entry.kind === 'replace') announce(worker, entry.version);
  return [checkpoint, log, tail];
}

async function load({ folder }: Worker, version: Version): Promise<Loaded> {
  return { deployment: version, catalog: await pinnedFunctions(folder, version) };
}

async function assemble(
  worker: Worker,
  loaded: Loaded,
  time: number,
  state: Uint8Array | undefined,
): Promise<MachineParts> {
  const { name, logger, pulse } = worker;
  const clock = new LogClock(time, () => pulse.beat());
  const inbox = new ErrorInbox();
  const inflow = new Inflow(worker.limits.backlog);
  const program = await setUp(worker, () =>
    compileProgram(
      loaded,
      {
        name,
        clock,
        logger,
        activity: pulse.activity,
        connectionHost: inflow,
        report: (record) => inbox.report(record, clock.stamp),
      },
      state,
    ),
  );
  if (program.stores) program.stores.onOutage = (problem) => pulse.leave(`it waits for a store. ${problem}`);
  return { program, clock, inbox, inflow, pulse };
}

async function restore(worker: Worker, loaded: Loaded, checkpoint: Checkpoint, log: Log): Promise<Started> {
  const parts = await assemble(worker, loaded, checkpoint.time, checkpoint.state);
  return startedFrom(worker, parts, checkpoint, log);
}

function startedFrom(worker: Worker, parts: MachineParts, from: Checkpoint, log: Log): Started {
  const { entry, time, stores, state } = from;
  const checkpoint = { entry, time, stores, stateBytes: state?.length ?? 0 };
  return { ...parts, machine: new Machine(parts, from, worker), log, checkpoint };
}

async function replay(
  worker: Worker,
  started: Started,
  tail: readonly Logged[],
  followsVersions: boolean,
): Promise<void> {
  const { machine, program, inbox, pulse, clock, checkpoint } = started;
  for (const { entry } of tail) {
    if (entry.kind === 'errors') inbox.expect(entry.records);
    if (entry.kind === 'skip') machine.avoid(entry.culprit);
  }
  if (checkpoint.stores) program.stores?.replayFrom(checkpoint.stores);
  await program.start();
  let turnStart = performance.now();
  for (const logged of tail) {
    const { entry } = logged;
    applyAgain(started, logged);
    if (entry.kind === 'replace' && followsVersions) {
      const next = { ...(await load(worker, entry.version)), discardState: entry.discardState };
      const handover = await setUp(worker, () => program.prepare(next));
      await pulse.heavy(() => handover.takeOver());
      machine.version = entry.version;
      await handover.connected().catch((error) => worker.logger.error(error.message));
    }
    if (performance.now() - turnStart < LONGEST_TURN) continue;
    await nextTurn();
    turnStart = performance.now();
  }
  // An app whose overdue timers end it has not started.
  clock.catchUp();
  program.stores?.endReplay();
}

function applyAgain({ machine, inbox }: Started, logged: Logged): void {
  const { entry, time, body } = logged;
  try {
    machine.apply(logged);
  } catch (error) {
    if (!(error instanceof HostError) || error.code === 'damaged') throw error;
    // A write's sender has been told already. A request can only fail in a version that was not its own.
    if (entry.kind !== 'request') return;
    const message = `A stored request does not fit this version: ${error.message}`;
    inbox.add({ time, message, stream: entry.stream, input: JSON.stringify(Buffer.from(body).toString()) });
  }
}
