import { ERROR_FIELDS, type PartitionPlan, type TriggerPlan } from '../plan/app.js';
import type { Span } from '../plan/diagnostic.js';
import { Flow, queriesOf, sourcesOf } from '../plan/flow.js';
import type { QueryPlan } from '../plan/query.js';
import { spellFields } from '../plan/spell.js';
import { retractionOf } from '../runtime/aggregation/retraction.js';
import { ErrorStreams } from '../runtime/errors/error-streams.js';
import { Host } from '../runtime/host.js';
import { once } from '../runtime/once.js';
import { Port } from '../runtime/port.js';
import type { StateLayout, StateShape } from '../runtime/state/state-shape.js';
import { singleUnit, type Unit } from '../runtime/state/units.js';
import { Trigger } from '../runtime/time/trigger.js';
import type { Accumulator, AggregateContext } from '../sdk/index.js';
import { compileAggregation } from './aggregation/aggregation.js';
import { Build, type Environment, type PreparedCalls, type TimeUse } from './build.js';
import { type Code, commaList, comment, joined, js, quote } from './code.js';
import { columnsOfArray } from './consumer.js';
import { compileInput } from './input.js';
import { PartitionCode } from './partition.js';
import { compileQuery } from './query.js';
import { Frame, type Reader, Scope, type Target } from './scope.js';
import { shapeOfDefinition, shapeOfQuery } from './state-shape.js';
import { StreamCode, targetOf } from './stream.js';
import { tableTarget } from './tables/table-actions.js';
import { compileNamedWindow } from './windows/named-window.js';

/** The way from one source to one query, partition or aggregation alone. A named window's readers have no `send`. */
export interface DirectRoute {
  readonly host: Host;
  readonly source: string;
  readonly send?: (time: number, values: readonly unknown[]) => void;
  /** Whether an event lies in several of its partition's ranges. */
  readonly overlaps?: (time: number, ...values: unknown[]) => boolean;
}

export interface CompiledApp<Input> {
  readonly source: string;
  readonly timeUses: readonly TimeUse[];
  readonly ports: ReadonlyMap<string, Port>;
  readonly inputs: ReadonlyMap<string, Input>;
  readonly units: readonly Unit[];
  /** Empty without the option `resends`. */
  readonly directRoutes: readonly DirectRoute[];
}

/** Turns a whole app into one module, in which each query is a few functions of its own and calls the next directly. */
export function compileApp<Input>(environment: Environment, calls: PreparedCalls): CompiledApp<Input> {
  return new AppCode(new Build(environment, calls, true)).compile();
}

/** What a scope is for. */
interface Part {
  readonly label: string;
  readonly id: string;
  readonly signature: string;
  readonly span?: Span;
  readonly depth: number;
  readonly position?: number | undefined;
  readonly mayLoop?: boolean;
  readonly errorStream?: string | undefined;
  /** Absent for what keeps no state of a user's function, and fits only while its signature is the same. */
  readonly shape?: (layout: StateLayout) => StateShape;
}

class AppCode {
  private readonly flow: Flow;
  private readonly ports = new Map<string, Port>();
  /** Streams, and what named windows publish. */
  private readonly streams = new Map<string, StreamCode>();
  /** The ways into named windows and tables. */
  private readonly stores = new Map<string, Target>();
  private readonly units: Code[] = [];
  private readonly directRoutes: Code[] = [];
  private readonly occurrences = new Map<string, number>();
  private readonly numbers: ReadonlyMap<QueryPlan, number>;
  private readonly errorStreams: ErrorStreams;

  constructor(private readonly build: Build) {
    this.errorStreams = new ErrorStreams(build.environment.services);
    const { plan } = build.environment;
    this.flow = new Flow(plan.whole ?? plan);
    this.numbers = new Map(queriesOf(plan.whole ?? plan).map((query, index) => [query, index + 1]));
  }

  compile<Input>(): CompiledApp<Input> {
    const { build, flow } = this;
    const { module } = build;
    const { plan, services, stores } = build.environment;

    const inner = new Set(plan.body.flatMap((part) => (part.kind === 'partition' ? part.innerStreams : [])));
    for (const { name, fields } of [...plan.streams.values(), ...plan.windows.values(), ...plan.tables.values()]) {
      if (!inner.has(name)) this.ports.set(name, new Port(name, fields, services.turns));
      const options = {
        name,
        fields,
        port: this.ports.get(name),
        hasReaders: flow.hasReaders(name),
        typed: plan.windows.has(name),
        oneByOne: plan.streams.get(name)?.oneByOne ?? false,
        isEntrance: !flow.hasWriters(name),
      };
      if (!plan.tables.has(name)) this.streams.set(name, new StreamCode(options, build));
    }
    for (const { name, fields, store } of plan.tables.values()) {
      const signature = `${spellFields(fields)}${store ? ' in a store' : ''}`;
      this.single({ label: name, id: `table ${name}`, signature, depth: 0 }, (scope) => {
        if (!store) scope.addState('rows', module.bind(stores.table(name), name));
        this.stores.set(name, tableTarget({ kind: 'insert', target: name }, fields, scope));
        return [];
      });
    }
    for (const window of plan.windows.values()) {
      const { name, text } = window;
      const part = {
        label: name,
        id: `window ${name}`,
        signature: text,
        shape: (layout: StateLayout) => shapeOfDefinition(text, layout, build),
        span: window.window.call.span,
        depth: flow.depthOf(window),
        mayLoop: flow.mayLoop(window),
      };
      this.single(
        part,
        (scope) => [compileNamedWindow(window, this.stream(name), scope)],
        (_, target) => this.stores.set(name, target),
      );
    }
    for (const aggregation of plan.aggregations.values()) {
      const { name, text, input } = aggregation;
      const signature = `${text} ${spellFields(input.fields)}`;
      const part = {
        label: name,
        id: `aggregation ${name}`,
        signature,
        shape: (layout: StateLayout) => shapeOfDefinition(signature, layout, build),
        depth: flow.depthOf(aggregation),
      };
      this.single(part, (scope) => compileAggregation(aggregation, scope));
    }
    for (const part of plan.body) {
      if (part.kind === 'query') this.single(this.describe(part, ''), (scope) => compileQuery(part, scope));
      else this.partition(part);
    }
    for (const trigger of plan.triggers) this.trigger(trigger);

    module.declare(comment('Streams'));
    for (const stream of this.streams.values()) stream.declare();
    module.declare(comment('Inputs'));
    const inputs = [...this.ports.values()].map((port) => {
      const shared = (this.streams.get(port.name)?.readers.length ?? 0) > 1;
      return js`[${quote(port.name)}, ${compileInput({ port, target: this.target(port.name), isTable: plan.tables.has(port.name), shared }, build)}],`;
    });

    const result = js`{\ninputs: new Map([\n${inputs}\n]),\nunits: [\n${joined(this.units, js`,\n`)}\n],\ndirectRoutes: [\n${this.directRoutes}\n],\n}`;
    const { value, source } = module.run<Pick<CompiledApp<Input>, 'inputs' | 'units' | 'directRoutes'>>(result);
    return { ...value, source, ports: this.ports, timeUses: build.timeUses };
  }

  private stream(name: string): StreamCode {
    return this.streams.get(name) as StreamCode;
  }

  private target(name: string): Target {
    return this.stores.get(name) ?? this.stream(name);
  }

  private scope(
    frame: Frame,
    { label, id, signature, span, depth, position, mayLoop = false, errorStream, shape }: Part,
  ): Scope {
    const occurrence = (this.occurrences.get(id) ?? 0) + 1;
    this.occurrences.set(id, occurrence);
    this.build.module.declare(comment(id));
    const scope = new Scope(this.build, frame, {
      host: new Host(this.build.environment.services, label, span, depth, position),
      hint: /^\d/.test(label) ? `query${label}` : label,
      owner: { id: occurrence === 1 ? id : `${id} (${occurrence})`, signature },
      mayLoop,
      target: (name) => this.target(name),
    });
    scope.layout.shape = shape && once(() => shape(scope.layout));
    if (errorStream !== undefined) {
      const { module } = this.build;
      const send = module.function('sendError', [js`time`, js`values`], () =>
        this.stream(errorStream).one(js`time`, columnsOfArray(js`values`, ERROR_FIELDS.length)),
      );
      module.declare(js`${scope.host}.onError = ${module.bind(this.errorStreams, 'errors')}.route(${send});`);
    }
    return scope;
  }

  private describe(query: QueryPlan, context: string): Part {
    const text = context + query.text;
    return {
      label: query.name ?? String(this.numbers.get(query)),
      id: `query ${query.name ?? text}`,
      signature: [text, ...this.reliedOn(query)].join(' '),
      shape: (layout) => shapeOfQuery(query, context, layout, this.build),
      span: query.span,
      depth: this.flow.depthOf(query),
      position: this.numbers.get(query),
      mayLoop: this.flow.mayLoop(query),
      errorStream: query.errorStream,
    };
  }

  /** What a query's state depends on, besides its own text. */
  private reliedOn(query: QueryPlan): string[] {
    const { build } = this;
    const sources = sourcesOf(query).map(
      (source) => build.environment.plan.windows.get(source)?.text ?? spellFields(build.fieldsOf(source)),
    );
    const retractions = query.selection.aggregates.flatMap((call) => {
      const { callbacks, context } = build.prepared<Accumulator, AggregateContext>(call);
      const retraction = retractionOf(callbacks, context);
      return retraction ? [`[${call.site.name} slides by ${retraction}]`] : [];
    });
    return [...sources, ...retractions];
  }

  /** Compiles something that has one instance, and by default subscribes its readers to their sources. */
  private single(
    part: Part,
    compile: (scope: Scope) => readonly Reader[],
    connect: (source: string, target: Target) => void = (source, target) => this.stream(source).readers.push(target),
  ): void {
    const { module } = this.build;
    const frame = new Frame(this.build, false);
    const scope = this.scope(frame, part);
    const readers = compile(scope);
    const instance = module.name('state');
    module.declare(js`const ${instance} = new ${frame.declare()}(null);`);
    this.units.push(js`${module.bind(singleUnit)}(${commaList([module.bind(frame.owners, 'owners'), instance])})`);
    for (const reader of readers) {
      connect(reader.source, targetOf(reader, instance));
      this.addDirectRoute(scope, reader.source, () => targetOf(reader, instance));
    }
  }

  private addDirectRoute({ host }: Scope, source: string, target: () => Target, partition?: PartitionCode): void {
    const { plan, resends } = this.build.environment;
    if (!resends) return;
    const values = columnsOfArray(js`values`, this.build.fieldsOf(source).length);
    const send = !plan.windows.has(source) && js`send(time, values) { ${target().one(js`time`, values)} }`;
    const overlaps = partition?.overlapTest(source) ?? js`undefined`;
    this.directRoutes.push(js`{ host: ${host}, source: ${quote(source)}, overlaps: ${overlaps}, ${send} },`);
  }

  private partition(plan: PartitionPlan): void {
    const { queries, keys, innerStreams, text } = plan;
    const frame = new Frame(this.build, true);
    const outer = [...new Set(queries.flatMap(sourcesOf))].filter((source) => !innerStreams.includes(source));
    const parts = queries.map((query) => this.describe(query, `${text}: `));
    const span = queries[0]?.span;
    const own = this.scope(frame, {
      label: parts[0]?.label ?? 'partition',
      id: `partition ${text}`,
      signature: text,
      depth: 0,
      ...(span && { span }),
    });
    const code = new PartitionCode(
      plan,
      own,
      outer.some((source) => !keys.some((key) => key.source === source)),
    );

    const readers = queries.flatMap((query, index) => {
      const scope = this.scope(frame, parts[index] as Part);
      return compileQuery(query, scope).map((reader) => ({ ...reader, scope }));
    });
    code.declare(frame);
    this.units.push(code.unit);
    for (const reader of readers)
      if (innerStreams.includes(reader.source)) this.stream(reader.source).readers.push(targetOf(reader));
    // A keyed stream that no query reads still makes instances, which then hear the global streams.
    for (const source of new Set([...outer, ...keys.map((key) => key.source)])) {
      const reading = readers.filter((reader) => reader.source === source);
      const route = code.route(source, reading);
      this.stream(source).readers.push(route);
      this.addDirectRoute(own, source, () => route);
      for (const reader of reading) this.addDirectRoute(reader.scope, source, () => code.route(source, [reader]), code);
    }
  }

  private trigger({ name, at }: TriggerPlan): void {
    const { build } = this;
    const { module } = build;
    if (at.kind === 'start') build.readsClock = true;
    else build.usesTimers(`the trigger ${name}`, undefined);
    this.single({ label: name, id: `trigger ${name}`, signature: JSON.stringify(at), depth: 0 }, (scope) => {
      const send = module.function(`fire${name}`, [js`time`], () => this.stream(name).one(js`time`, [js`time`]));
      scope.addState('timer', js`new ${module.bind(Trigger)}(${module.bind(at, 'schedule')}, ${scope.host}, ${send})`);
      return [];
    });
  }
}
