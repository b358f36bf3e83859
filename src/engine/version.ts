import { type CompiledApp, compileApp } from '../codegen/app.js';
import type { Environment } from '../codegen/build.js';
import type { AppPlan } from '../plan/app.js';
import { CompileError } from '../plan/compile-error.js';
import { callsOfApp } from '../plan/contents.js';
import type { Source } from '../plan/diagnostic.js';
import { Counters } from '../runtime/counters.js';
import { Host, placesIn } from '../runtime/host.js';
import { adopt } from '../runtime/state/adoption.js';
import type { StateChange } from '../runtime/state/changes.js';
import { type Estate, estateOfUnits } from '../runtime/state/snapshot.js';
import { startUnits } from '../runtime/state/units.js';
import { Stores } from '../runtime/stores.js';
import { wallClock } from '../runtime/time/clock.js';
import { ClockTimeline, PlaybackTimeline } from '../runtime/time/timeline.js';
import { Turns } from '../runtime/time/turns.js';
import type { CompileOptions, Input } from './api.js';
import { defaultLogger } from './logger.js';
import { OnDemandQueries } from './on-demand.js';
import { type Recipient, recipientsOf } from './recipients.js';
import { Setups } from './setup.js';

/** One text with one set of functions: its generated code and its state. An app runs one version at a time. */
export class Version {
  readonly compiled: CompiledApp<Input>;
  readonly onDemand: OnDemandQueries;
  /** By stream. */
  readonly recipients: ReadonlyMap<string, readonly Recipient[]>;

  /** Runs the calls' `setup`, and rejects with a `CompileError` if one fails. Counts go on from those of `earlier`. */
  static async of(plan: AppPlan, source: Source, options: CompileOptions, earlier?: Version): Promise<Version> {
    const counters = options.metrics
      ? new Counters(options.activity, earlier?.environment.services.counters)
      : undefined;
    const environment = environmentFor(plan, source, options, counters);
    return new Version(source, options, environment, await setUp(environment, source, options));
  }

  /** Rejects as `of` would, but generates no code. */
  static async check(plan: AppPlan, source: Source, options: CompileOptions): Promise<void> {
    await setUp(environmentFor(plan, source, options), source, options);
  }

  private constructor(
    readonly source: Source,
    readonly options: CompileOptions,
    readonly environment: Environment,
    readonly setups: Setups,
  ) {
    const generated = compileApp<Input>(environment, setups.calls);
    const sharedUnits = setups.shared.units(new Host(environment.services, undefined, undefined, 0));
    const units = [...sharedUnits, ...generated.units];
    this.compiled = { ...generated, units };
    const owners = environment.resends ? generated.units.flatMap((unit) => unit.owners) : [];
    this.recipients = recipientsOf(environment, owners, generated.directRoutes);
    this.onDemand = new OnDemandQueries(environment, options.logger ?? defaultLogger);
    environment.services.timeline.onBegin = (first) => startUnits(units, first);
  }

  /** The same code with an empty state of its own, to try something on. No `setup` runs again. */
  twin(): Version {
    const { source, options } = this;
    return new Version(source, options, environmentFor(this.environment.plan, source, options, undefined), this.setups);
  }

  estate(): Estate {
    return estateOfUnits(this.compiled.units, this.environment.services.timeline);
  }

  /** Takes on an earlier version's time and state. If anything is refused, this one is of no further use. */
  inherit({ time, legacies }: Estate): StateChange[] {
    this.environment.services.timeline.load(time);
    return adopt(legacies, this.compiled.units, this.options.discardState ?? false);
  }

  /** Works out now what comparing it with another version takes, so that no event has to wait for that. */
  describe(): void {
    for (const unit of this.compiled.units) for (const owner of unit.owners) owner.layout?.shape?.();
  }

  /** After this it takes no event, and no timer of its own fires. */
  halt(): void {
    const { turns, timeline } = this.environment.services;
    turns.stop();
    timeline.stop();
  }

  /** Releases all state. What a `release` throws waits in its turns. */
  dispose(): void {
    for (const unit of this.compiled.units) unit.dispose();
  }
}

async function setUp(environment: Environment, source: Source, options: CompileOptions): Promise<Setups> {
  const setups = new Setups(environment, options.logger ?? defaultLogger);
  await setups.run(callsOfApp(environment.plan));
  if (setups.diagnostics.length > 0) throw new CompileError(source, setups.diagnostics);
  return setups;
}

function environmentFor(plan: AppPlan, source: Source, options: CompileOptions, counters?: Counters): Environment {
  const { clock = wallClock, keepRows = false, resends = false, tap } = options;
  const turns = new Turns();
  const timeline = plan.playback
    ? new PlaybackTimeline(clock, turns, plan.playback.heartbeat)
    : new ClockTimeline(clock, turns);
  const services = { turns, timeline, clock, place: placesIn(source), counters };
  return { plan, services, stores: new Stores(plan), keepRows, resends, tap };
}
