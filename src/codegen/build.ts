import type { AppPlan } from '../plan/app.js';
import type { Span } from '../plan/diagnostic.js';
import type { Call } from '../plan/expression.js';
import type { Services } from '../runtime/host.js';
import type { Prepared } from '../runtime/prepared.js';
import type { Stores } from '../runtime/stores.js';
import type { CallSite, Context, Field } from '../sdk/index.js';
import { type Code, js } from './code.js';
import { Module } from './module.js';

/** A part of an app whose results depend on when events happen. */
export interface TimeUse {
  /** Such as `the window time` or `the trigger Tick`. */
  readonly what: string;
  readonly span: Span | undefined;
}

export type PreparedCalls = ReadonlyMap<CallSite, Prepared<unknown>>;

/** Sees each row that a query gives, before its target does. `query` is its name, or else its number. */
export type Tap = (query: string, values: readonly unknown[]) => void;

/** What lasts as long as an app, and is shared by its own module and those compiled later. */
export interface Environment {
  readonly plan: AppPlan;
  readonly services: Services;
  readonly stores: Stores;
  /** Whether windows keep what nothing reads yet, so that a later version can. */
  readonly keepRows?: boolean;
  /** Whether each reader of a stream can be sent an event alone. */
  readonly resends?: boolean;
  readonly tap?: Tap | undefined;
}

/** The writing of one module. It notes what the code turned out to need, so that sends do no more than that. */
export class Build {
  readonly module = new Module();
  readonly timeUses: TimeUse[] = [];
  /** Whether each send has to bring the app's time up to date. */
  readsClock = false;
  /** Whether an event sent without a timestamp needs one at once, and not only when a listener hears of it. */
  needsTimestamps = false;

  constructor(
    /** Absent for code that belongs to no app, such as a batch query's. */
    private readonly app: Environment | undefined,
    private readonly calls: PreparedCalls,
    /** False for code that runs once, which is not worth an index of its own. */
    readonly lasting: boolean,
  ) {}

  get environment(): Environment {
    if (!this.app) throw new Error('Only the code of an app can read its time, streams or tables');
    return this.app;
  }

  get counters(): Services['counters'] {
    return this.app?.services.counters;
  }

  /** For another module that makes the same calls. */
  another(): Build {
    return new Build(this.app, this.calls, false);
  }

  prepared<Callbacks, SiteContext = Context>(call: Call): Prepared<Callbacks, SiteContext> {
    return { ...(this.calls.get(call.site) as Prepared<Callbacks, SiteContext>), call };
  }

  /** The attributes of a stream or a named window. */
  fieldsOf(source: string): readonly Field[] {
    const { streams, windows } = this.environment.plan;
    return (streams.get(source) ?? windows.get(source))?.fields ?? [];
  }

  now(): Code {
    this.readsClock = true;
    return js`${this.module.bind(this.environment.services.timeline, 'timeline')}.now`;
  }

  /** Marks a row's timestamp as one that is stored or computed with. */
  timestamp(time: Code): Code {
    this.needsTimestamps = true;
    return time;
  }

  usesTimers(what: string, span: Span | undefined): void {
    this.readsClock = true;
    this.timeUses.push({ what, span });
  }
}
