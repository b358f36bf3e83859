import type { Host } from '../runtime/host.js';
import type { Instance, Stateful } from '../runtime/state/state.js';
import { StateLayout } from '../runtime/state/state-shape.js';
import type { StateOwner } from '../runtime/state/units.js';
import type { Field } from '../sdk/index.js';
import type { Build } from './build.js';
import { type Code, commaList, js, lines, type Part, quote } from './code.js';
import { arrayOf, type Reads, range, TIME, union } from './consumer.js';
import type { Inputs } from './expression.js';

/** Where rows can be sent: a stream, a table or a named window. */
export interface Target {
  /** False if the rows of a chunk may as well come one by one, as they are made. */
  readonly chunked: boolean;
  one(time: Code, values: readonly Code[]): Code;
  /** `events` is an array of `Event`, which nothing may change. */
  many(events: Code): Code;
  /**
   * What `one` does for a row in the variables `time`, `c0` and on, if that is too long for V8 to inline. An input
   * writes it out, since a call would box each double.
   */
  readonly writtenOut?: Code | undefined;
}

/** The generated functions through which a query takes the events of one source. Each takes `s` first. */
export interface Reader {
  readonly source: string;
  /** Then the time and the columns. A named window's readers have none, since it publishes only chunks. */
  readonly one: Code | undefined;
  /** The statements of `one`, if the query has state, which makes them long. */
  readonly writtenOut: Code | undefined;
  /** Then an array of `Event`. */
  readonly many: Code;
}

/** The class of `s`: one object with a field for each stateful operator of a query, or of a whole partition. */
export class Frame {
  readonly owners: StateOwner[] = [];
  private readonly initialisers: Code[] = [];

  constructor(
    private readonly build: Build,
    readonly partitioned: boolean,
  ) {}

  add(field: Code, create: Code): void {
    this.initialisers.push(js`s.${field} = ${create};`);
  }

  declare(): Code {
    const name = this.build.module.name('State');
    this.build.module.declare(js`class ${name} {
      constructor(key) {
        const s = this;
        s.key = key;
        ${this.initialisers}
      }
    }`);
    return name;
  }
}

/** Turns an error into an error record or a fault event, so that it costs only the row that it came from. */
export interface Guard {
  /** What a row must still have for that. */
  readonly reads: Reads;
  report(row: Inputs): Code;
  around(row: Inputs, statements: Part): Code;
}

export interface ScopeOptions {
  readonly host: Host;
  /** Starts the names of its functions. */
  readonly hint: string;
  readonly owner: Omit<StateOwner, 'fields' | 'host'>;
  readonly mayLoop: boolean;
  readonly target: (name: string) => Target;
}

/** The writing of one query, named window or aggregation. */
export class Scope {
  readonly host: Code;
  readonly layout = new StateLayout();
  private readonly names = new Map<string, Code>();
  private readonly fields = new Map<string, `$${string}`>();

  constructor(
    readonly build: Build,
    private readonly frame: Frame,
    readonly options: ScopeOptions,
  ) {
    this.host = build.module.bind(options.host, `${options.hint}_host`);
    frame.owners.push({ ...options.owner, host: options.host, fields: this.fields, layout: this.layout });
  }

  get partitioned(): boolean {
    return this.frame.partitioned;
  }

  get hasState(): boolean {
    return this.fields.size > 0;
  }

  /** How many vacant entries a map may keep. A partition has such a map for each of its keys. */
  get slack(): number {
    return this.frame.partitioned ? 16 : 4096;
  }

  /** The state that has this role. Roles name states in snapshots. */
  state(role: string): Code {
    return js`s.${this.field(role)}`;
  }

  /** Finds that state in an instance, for runtime code. */
  accessor<State extends Stateful>(role: string): (instance: Instance) => State {
    const field = this.field(role).toString() as `$${string}`;
    return (instance) => instance[field] as State;
  }

  /** States are loaded in the order in which they were added, and closed in the reverse. */
  addState(role: string, create: Code): Code {
    this.frame.add(this.field(role), create);
    this.fields.set(role, this.field(role).toString() as `$${string}`);
    return this.state(role);
  }

  /** The columns to store of the rows that a state holds: those that are `needed`, or with `keepRows` all. */
  holds(role: string, needed: Reads, width: number): Reads {
    this.layout.needs.set(role, needed);
    return this.build.environment.keepRows ? union(needed, range(width), [TIME]) : needed;
  }

  /** Gives a part of another state a field of its own, so that generated code reaches it in one step. */
  addShortcut(role: string, value: Code): void {
    this.frame.add(this.field(role), value);
  }

  /** Declares a function that takes `s` first. */
  function(hint: string, params: readonly Part[], body: () => Part): Code {
    return this.build.module.function(`${this.options.hint}_${hint}`, [js`s`, ...params], body);
  }

  /** The statements of a function through which events come in. */
  entry(body: () => Part): Code {
    return this.build.module.body(() => [body(), this.options.mayLoop && js`${this.host}.release();`]);
  }

  /** The way to a stream, table or named window from here. */
  target(name: string): Target {
    return this.outlet(this.options.target(name));
  }

  /** Where output could come back to this query, it waits until the query has finished with its input. */
  outlet(target: Target): Target {
    if (!this.options.mayLoop) return target;
    const later = (params: readonly Code[], args: readonly Code[], publish: Code): Code =>
      js`${this.host}.postpone(((${commaList(params)}) => {
        ${publish}
      }).bind(null, ${commaList(args)}));`;
    return {
      chunked: true,
      one(time, values) {
        const params = values.map((_, index) => js`v${index}`);
        return later([js`stamp`, ...params], [time, ...values], target.one(js`stamp`, params));
      },
      many: (events) => later([js`chunk`], [events], target.many(js`chunk`)),
    };
  }

  /** Guards rows that begin with the attributes of `stream`, or else rows of these fields that belong to no stream. */
  guard(stream: string | undefined, fields: readonly Field[]): Guard {
    const { module, environment } = this.build;
    const faultStream = stream === undefined ? undefined : environment.plan.streams.get(stream)?.faultStream;
    const width = fields.length;
    const report = (row: Inputs): Code => {
      const columns = row.columns.slice(0, width);
      if (faultStream) {
        const { counters } = this.build;
        return lines(
          counters && js`${module.bind(counters, 'counters')}.failed(error);`,
          this.target(faultStream).one(row.time, [...columns.map((code) => code ?? js`null`), js`error`]),
        );
      }
      const source = stream === undefined ? js`undefined` : quote(stream);
      return js`${this.host}.report(error, ${source}, ${module.bind(fields, 'fields')}, ${arrayOf({ ...row, columns })}, ${row.time});`;
    };
    return {
      reads: new Set(faultStream ? [TIME, ...range(width)] : []),
      report,
      around: (row, statements) =>
        lines(js`try {
          ${statements}
        } catch (error) {
          ${report(row)}
        }`),
    };
  }

  /** Guards the rows of a stream or named window. */
  guardSource(source: string): Guard {
    return this.guard(source, this.build.fieldsOf(source));
  }

  private field(role: string): Code {
    const name = this.names.get(role) ?? this.build.module.name(`$${role}`);
    this.names.set(role, name);
    return name;
  }
}
