import type { PartitionPlan } from '../plan/app.js';
import { KeyMap } from './collections/key-map.js';
import type { Event } from './event.js';
import type { Host } from './host.js';
import { setForNextPeriod } from './rate-limits.js';
import type { Instance, Stateful } from './state/state.js';
import { disposeInstance, type StateOwner, type Unit } from './state/units.js';
import type { Timer } from './time/timeline.js';

/** Keeps an instance alive though its queries hold nothing: it hears a global stream, or is left to `@purge`. */
export class Presence implements Stateful {
  /** Infinite if it is not known, as in an instance that was saved before the app had `@purge`. */
  lastEvent = Number.POSITIVE_INFINITY;

  isEmpty(): boolean {
    return false;
  }

  save(): number {
    return this.lastEvent;
  }

  load(saved: number): void {
    this.lastEvent = saved;
  }
}

export const PRESENCE_ROLE = 'presence';

/** How many empty instances may stand by, under their old keys and as spares. */
const SLACK = 4096;

/** The instances of a partition. One whose states are all empty is freed, since a new one would do the same. */
export class Partition implements Unit {
  readonly byKey = new KeyMap<Instance>(1, SLACK);
  private readonly fields: readonly `$${string}`[];
  private readonly purgeTimer: Timer;
  private started = false;
  /** Empty instances, which cost less to use again than to make. */
  private readonly spares: Instance[] = [];
  private onTrial: Instance | undefined = undefined;

  constructor(
    private readonly State: new (key: unknown) => Instance,
    /** The partition's own comes first. */
    readonly owners: readonly StateOwner[],
    private readonly purge: PartitionPlan['purge'],
    private readonly host: Host,
  ) {
    this.fields = owners.flatMap((owner) => [...owner.fields.values()]);
    this.purgeTimer = host.timer('step', () => this.dropIdle());
    for (const owner of owners) owner.host.mayBeEmpty = () => this.considerSweep();
  }

  instances(): Instance[] {
    return this.byKey.values();
  }

  obtain(key: unknown): Instance {
    return this.byKey.get(key) ?? this.adopt(this.newInstance(key));
  }

  /** An instance for a key that has none. Most such events leave nothing behind, so it is kept only if it is used. */
  beginTrial(key: unknown): Instance {
    if (this.onTrial) {
      // The partition has fed itself, and the inner event may have the outer one's key.
      this.adopt(this.onTrial);
      this.onTrial = undefined;
      return this.obtain(key);
    }
    const instance: { key: unknown } & Instance = this.spares.pop() ?? this.newInstance(key);
    instance.key = key;
    this.onTrial = instance;
    return instance;
  }

  endTrial(instance: Instance): void {
    if (this.onTrial !== instance) return;
    this.onTrial = undefined;
    if (this.isEmpty(instance)) this.spares.push(instance);
    else this.adopt(instance);
  }

  start(): void {
    this.started = true;
    for (const instance of this.instances()) this.startInstance(instance);
  }

  dispose(): void {
    this.purgeTimer.cancel();
    for (const instance of [...this.instances(), ...this.spares]) disposeInstance(this.owners, instance);
  }

  /** Cuts a chunk into runs of neighbouring events that have the same key. */
  route(
    events: readonly Event[],
    keysOf: (event: Event) => unknown[],
    deliver: (key: unknown, run: Event[]) => void,
  ): void {
    const runs: { key: unknown; run: Event[] }[] = [];
    for (const event of events) {
      for (const key of keysOf(event)) {
        const last = runs.at(-1);
        if (last && last.key === key) last.run.push(event);
        else runs.push({ key, run: [event] });
      }
    }
    for (const { key, run } of runs) deliver(key, run);
  }

  private newInstance(key: unknown): Instance {
    const instance = new this.State(key);
    if (this.started) this.startInstance(instance);
    return instance;
  }

  private adopt(instance: Instance): Instance {
    if (this.purge && !this.purgeTimer.isSet) setForNextPeriod(this.purgeTimer, this.host, this.purge.interval);
    this.byKey.add(instance.key, instance);
    if (this.started) this.considerSweep();
    return instance;
  }

  private isEmpty(instance: Instance): boolean {
    return this.fields.every((field) => instance[field]?.isEmpty());
  }

  private startInstance(instance: Instance): void {
    for (const field of this.fields) instance[field]?.start?.(false);
    if (!this.purge) return;
    const presence = this.presenceOf(instance);
    presence.lastEvent = Math.min(presence.lastEvent, this.host.services.timeline.now);
  }

  /** The sweep waits for the turn's end, because an instance that is at work may be empty for the moment. */
  private considerSweep(): void {
    if (!this.byKey.vacated()) return;
    const { turns } = this.host.services;
    turns.defer(() => turns.take(() => this.drop((instance) => this.isEmpty(instance))));
  }

  private dropIdle(): void {
    const { interval = 0, idle = 0 } = this.purge ?? {};
    const { now } = this.host.services.timeline;
    this.drop((instance) => this.presenceOf(instance).lastEvent + idle <= now);
    if (this.byKey.size > 0) setForNextPeriod(this.purgeTimer, this.host, interval);
  }

  private presenceOf(instance: Instance): Presence {
    return instance[this.owners[0]?.fields.get(PRESENCE_ROLE) as `$${string}`] as Presence;
  }

  private drop(unwanted: (instance: Instance) => boolean): void {
    this.byKey.sweep((instance) => {
      if (!unwanted(instance)) return false;
      if (this.spares.length < SLACK && this.isEmpty(instance)) this.spares.push(instance);
      else disposeInstance(this.owners, instance);
      return true;
    });
  }
}
