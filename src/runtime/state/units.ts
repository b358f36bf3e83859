import type { Host } from '../host.js';
import type { Instance, Stateful } from './state.js';
import type { StateLayout } from './state-shape.js';

/** Something that has state under a name of its own in a snapshot: a query, a table, a trigger and so on. */
export interface StateOwner {
  /** Stays the same when other parts of the app are added, moved or removed. */
  readonly id: string;
  /** Its definition. Without a `layout`, saved state fits only while this is unchanged. */
  readonly signature: string;
  readonly host: Host;
  readonly layout?: StateLayout;
  /** By role, the fields of an instance that hold its states. */
  readonly fields: ReadonlyMap<string, `$${string}`>;
}

/** The instances of one generated state class: a single one, or one for each key of a partition. */
export interface Unit {
  readonly owners: readonly StateOwner[];
  instances(): Instance[];
  obtain(key: unknown): Instance;
  /** Runs once the app's time is known. `first` is false in a restored app. */
  start(first: boolean): void;
  dispose(): void;
}

export function statesOf(owner: StateOwner, instance: Instance): Stateful[] {
  return Array.from(owner.fields.values(), (field) => instance[field] as Stateful);
}

export function disposeInstance(owners: readonly StateOwner[], instance: Instance): void {
  for (const { fields, host } of owners)
    for (const field of fields.values()) host.run(() => instance[field]?.dispose?.());
}

export function singleUnit(owners: readonly StateOwner[], instance: Instance): Unit {
  return {
    owners,
    instances: () => [instance],
    obtain: () => instance,
    start(first) {
      for (const owner of owners)
        for (const state of statesOf(owner, instance)) owner.host.run(() => state.start?.(first));
    },
    dispose: () => disposeInstance(owners, instance),
  };
}

/** In the order in which they were compiled, which has triggers last: a pattern must be ready for their events. */
export function startUnits(units: readonly Unit[], first: boolean): void {
  for (const unit of units) unit.start(first);
}

/** Tells every state that the input has ended, upstream first, so that what one gives up is given up by the next too. */
export function closeUnits(units: readonly Unit[]): void {
  const all = units.flatMap((unit) => unit.owners.map((owner) => ({ unit, owner })));
  for (const { unit, owner } of all.sort((a, b) => a.owner.host.depth - b.owner.host.depth)) {
    for (const instance of unit.instances()) {
      for (const state of statesOf(owner, instance).reverse()) if (state.close) owner.host.run(() => state.close?.());
    }
  }
}
