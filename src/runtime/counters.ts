import type { Activity } from './activity.js';
import { CallError } from './errors/failure.js';
import { Partition } from './partition.js';
import { stateName } from './state/state-names.js';
import type { Unit } from './state/units.js';

/** How much one query, table, window or aggregation holds. */
export interface StateSize {
  readonly rows: number;
  readonly groups: number;
  /** The partition keys that it has an instance for. */
  readonly keys: number;
}

/** Counts since the app was compiled. They go on across replacements. */
export interface Metrics {
  readonly streams: readonly { readonly name: string; readonly events: number }[];
  /** A query that has no name goes by its number. */
  readonly queries: readonly { readonly name: string; readonly eventsIn: number; readonly eventsOut: number }[];
  /** `seconds` is estimated from a sample of the calls. */
  readonly functions: readonly {
    readonly name: string;
    readonly calls: number;
    readonly errors: number;
    readonly seconds: number;
  }[];
  readonly state: readonly (StateSize & { readonly id: string })[];
}

/** A prime, so that the sample does not fall in step with a pattern in the events. */
const LONGEST_GAP = 509;

/** Generated code adds to `count`. */
export class Tally {
  count = 0;
  seconds = 0;
  /** The call that is to be timed next. The first ones all are, and then ever fewer. */
  nextSample = 0;
  private lastSample = 0;

  /** Makes a call, whose time stands for all since the last sample. */
  timed(callback: (...args: unknown[]) => unknown, ...args: unknown[]): unknown {
    const weight = this.count - this.lastSample;
    this.lastSample = this.count;
    this.nextSample = this.count + Math.min(this.count / 8, LONGEST_GAP);
    const start = performance.now();
    try {
      return callback(...args);
    } finally {
      this.seconds += (weight * (performance.now() - start)) / 1000;
    }
  }
}

/** `calls` has one for each row; `upkeep` is an aggregate's other callbacks. */
type Kind = 'stream' | 'in' | 'out' | 'calls' | 'upkeep' | 'errors';

/** The tallies of one version of an app. Those of the version before go on, where it has the same names. */
export class Counters {
  private readonly tallies = new Map<string, Tally>();
  private readonly inherited: ReadonlyMap<string, Tally> | undefined;

  constructor(
    readonly activity: Activity | undefined,
    earlier: Counters | undefined,
  ) {
    this.inherited = earlier?.tallies;
  }

  tally(kind: Kind, name: string): Tally {
    const key = `${kind} ${name}`;
    const tally = this.tallies.get(key) ?? this.inherited?.get(key) ?? new Tally();
    this.tallies.set(key, tally);
    return tally;
  }

  /** Counts an error against the function that it came from, if any. */
  failed(error: unknown): void {
    if (!(error instanceof CallError)) return;
    this.tally('calls', error.call.site.name);
    this.tally('errors', error.call.site.name).count++;
  }

  read(): Omit<Metrics, 'state'> {
    const names = (kind: Kind): string[] =>
      [...this.tallies.keys()].flatMap((key) => (key.startsWith(`${kind} `) ? key.slice(kind.length + 1) : []));
    const count = (kind: Kind, name: string): number => this.tally(kind, name).count;
    return {
      streams: names('stream').map((name) => ({ name, events: count('stream', name) })),
      queries: names('out').map((name) => ({ name, eventsIn: count('in', name), eventsOut: count('out', name) })),
      functions: names('calls').map((name) => ({
        name,
        calls: count('calls', name),
        errors: count('errors', name),
        seconds: this.tally('calls', name).seconds + this.tally('upkeep', name).seconds,
      })),
    };
  }
}

/** Takes time in proportion to the partitions' keys, and none for rows or groups. */
export function measureState(units: readonly Unit[]): Metrics['state'] {
  return units.flatMap((unit) => {
    const instances = unit.instances();
    const keys = unit instanceof Partition ? instances.length : 0;
    return unit.owners
      .filter(({ id, fields }) => fields.size > 0 && !/^(partition|trigger|shared) /.test(id))
      .map(({ id, signature, fields }) => {
        const size = { id: stateName(id, signature).id, rows: 0, groups: 0, keys };
        for (const field of fields.values()) {
          for (const instance of instances) {
            const measured = instance[field]?.measure?.();
            size.rows += measured?.rows ?? 0;
            size.groups += measured?.groups ?? 0;
          }
        }
        return size;
      });
  });
}
