import type { CallSite } from '../../sdk/index.js';
import type { Host } from '../host.js';
import type { Stateful } from './state.js';
import { singleUnit, type Unit } from './units.js';

/** The states that the calls of one app share by name. */
export class SharedStates {
  /** The calls that have asked for one. */
  readonly callers = new Set<CallSite>();
  private readonly states = new Map<string, { readonly shape: string; readonly state: object }>();

  get isEmpty(): boolean {
    return this.states.size === 0;
  }

  obtain<State extends object>(caller: CallSite, name: string, shape: string, make: () => State): State {
    this.callers.add(caller);
    const entry = this.states.get(name) ?? { shape, state: make() };
    if (entry.shape !== shape) throw new Error(`the ${name} has ${entry.shape} in an earlier call, but ${shape} here`);
    this.states.set(name, entry);
    return entry.state as State;
  }

  /** Each is saved under its own name, so that it outlives changes to the queries that use it. */
  units(host: Host): Unit[] {
    return Array.from(this.states, ([name, { shape, state }]) => {
      const $state: Stateful = {
        isEmpty: () => false,
        save: () => state,
        load: (saved) => void Object.assign(state, saved),
      };
      const owner = { id: `shared ${name}`, signature: shape, host, fields: new Map([['state', '$state' as const]]) };
      return singleUnit([owner], { key: null, $state });
    });
  }
}
