import type { Entry } from '../../catalog/catalog.js';
import { RowFailure } from '../../runtime/batch/query-error.js';
import { requireSynchronous } from '../../runtime/errors/failure.js';
import {
  type Aggregate,
  aggregate,
  type Columns,
  type Context,
  describeValue,
  type JobParameters,
  keyOf,
  type MapperContext,
  type MapReduce,
  type NamedRow,
  type Params,
  type Stage,
  type TableContext,
  type TableFunction,
  table,
  ValueError,
} from '../../sdk/index.js';

/** A combiner runs whenever a key has this many values. */
const COMBINED_AT_ONCE = 32;

/** A job as functions that a query plan can call. The mapper's and the reducer's first argument is the job's parameters. */
export interface JobStages {
  /** Takes the input's columns. Gives those of the key and then the value, or with no reducer the output. */
  readonly mapper: Entry<TableFunction>;
  /** Takes what the mapper gives, and gives a value as one object. */
  readonly combiner: Entry<Aggregate> | undefined;
  /** Takes the key's columns, and then the value's or the combiner's object. */
  readonly reducer: Entry<TableFunction> | undefined;
}

export function stagesOf(entry: Entry<MapReduce>): JobStages {
  const job = entry.definition;
  return {
    mapper: { ...entry, definition: mapperOf(job) },
    combiner: job.combiner && { ...entry, definition: combinerOf(job, job.combiner) },
    reducer: job.reducer && { ...entry, definition: reducerOf(job, job.reducer) },
  };
}

type UserStage = Stage<MapperContext, unknown[], unknown>;

const stageOf = (stage: unknown): UserStage => (typeof stage === 'function' ? { process: stage } : stage) as UserStage;

/** By position, since a key and a value may have a name in common. */
function numbered(...parts: Columns[]): Columns & Params {
  return Object.fromEntries(parts.flatMap(Object.values).map((spec, at) => [`column${at + 1}`, spec]));
}

function recordOf(names: readonly string[], values: readonly unknown[], from: number): NamedRow {
  const record: Record<string, unknown> = {};
  for (let at = 0; at < names.length; at++) record[names[at] as string] = values[from + at];
  return record;
}

/** Makes a function that appends a record's values to a list. A null would make the next stage skip the record. */
function spreader(columns: Columns, what: string): (record: NamedRow, values: unknown[]) => unknown[] {
  const names = Object.keys(columns);
  const nullable = Object.values(columns).map((spec) => spec.endsWith('?') || what === 'record');
  return (record, values) => {
    for (let at = 0; at < names.length; at++) {
      const value = record?.[names[at] as string];
      if (value === undefined || (value === null && !nullable[at])) {
        const hint = value === null ? ': end its type in ? to allow null' : '';
        throw new ValueError(`the ${what} ${describeValue(record)} has no ${names[at]}${hint}`);
      }
      values.push(value);
    }
    return values;
  };
}

function contextOf(
  job: MapReduce,
  isLast: boolean,
  parameters: JobParameters,
  emit: TableContext['emit'],
  state: unknown,
): MapperContext {
  const [ofKey, ofValue, ofRecord] = [
    spreader(job.key, 'key'),
    spreader(job.value, 'value'),
    spreader(job.output, 'record'),
  ];
  const refuse = (message: string) => (): never => {
    throw new ValueError(message);
  };
  return {
    parameters,
    state,
    write: isLast
      ? refuse('no reducer comes after it, so it calls emit, not write')
      : (key, value) => emit(...ofValue(value, ofKey(key, []))),
    emit: isLast
      ? (record) => emit(...ofRecord(record, []))
      : refuse('the job has a reducer, so its mapper calls write, not emit'),
  };
}

interface Running {
  readonly parameters: JobParameters;
  readonly initial: unknown;
  context?: MapperContext;
}

/** The callbacks that start and end a user's stage, and a way from the engine's context to the user's. */
function lifecycle(job: MapReduce, stage: UserStage, isLast: boolean) {
  return {
    init(ctx: Context): Running {
      const parameters = ctx.constants.parameters as JobParameters;
      return { parameters, initial: requireSynchronous(stage.init?.({ ...ctx, parameters })) };
    },
    release: ({ context, initial }: Running) => stage.release?.(context ? context.state : initial),
    enter({ state, emit }: TableContext<Running>): MapperContext {
      state.context ??= contextOf(job, isLast, state.parameters, emit, state.initial);
      return state.context;
    },
  };
}

function mapperOf(job: MapReduce): TableFunction {
  const { name, mapper, reducer } = job;
  const names = Object.keys(job.input);
  const stage = stageOf(mapper);
  const common = {
    name,
    description: 'mapper',
    params: { parameters: 'const object', ...numbered(job.input) } as Params,
    columns: reducer ? { ...prefixed('key', job.key), ...prefixed('value', job.value) } : job.output,
  };
  if (typeof mapper === 'function') {
    // With no state of its own, it can run on any thread.
    const contexts = new WeakMap<TableContext, MapperContext>();
    return table({
      ...common,
      process(ctx, ...args: unknown[]) {
        if (!contexts.has(ctx))
          contexts.set(ctx, contextOf(job, !reducer, args[0] as JobParameters, ctx.emit, undefined));
        return stage.process(contexts.get(ctx) as MapperContext, recordOf(names, args, 1));
      },
    });
  }
  const { init, release, enter } = lifecycle(job, stage, !reducer);
  return table<Params, Columns, Running & { records: number }>({
    ...common,
    init: (ctx) => ({ ...init(ctx), records: 0 }),
    process: (ctx, ...args: unknown[]) => stage.process(enter(ctx), recordOf(names, args, 1), ++ctx.state.records),
    close: (ctx) => stage.close?.(enter(ctx)),
    release,
  });
}

function prefixed(prefix: string, columns: Columns): Columns {
  return Object.fromEntries(Object.entries(columns).map(([name, spec]) => [`${prefix}.${name}`, spec]));
}

interface Gathered {
  key: NamedRow | undefined;
  values: NamedRow[];
}

function combinerOf(job: MapReduce, combiner: NonNullable<MapReduce['combiner']>): Aggregate {
  const [keyNames, valueNames] = [Object.keys(job.key), Object.keys(job.value)];
  const ofValue = spreader(job.value, 'value');
  const combined = ({ key = {}, values }: Gathered): NamedRow =>
    values.length === 1
      ? (values[0] as NamedRow)
      : recordOf(valueNames, ofValue(requireSynchronous(combiner(key, values)), []), 0);
  const take = (state: Gathered, value: NamedRow): void => {
    if (state.values.push(value) === COMBINED_AT_ONCE) state.values = [combined(state)];
  };
  return aggregate({
    name: job.name,
    description: 'combiner',
    params: numbered(job.key, job.value) as Params,
    returns: 'object',
    init: (): Gathered => ({ key: undefined, values: [] }),
    add(state, ...args: unknown[]) {
      state.key ??= recordOf(keyNames, args, 0);
      take(state, recordOf(valueNames, args, keyNames.length));
    },
    merge(state, later) {
      state.key ??= later.key;
      for (const value of later.values) take(state, value);
    },
    result: combined,
  });
}

function reducerOf(job: MapReduce, reducer: NonNullable<MapReduce['reducer']>): TableFunction {
  const [keyNames, valueNames] = [Object.keys(job.key), Object.keys(job.value)];
  const grouping = [...new Set([...job.partitionBy, ...job.groupBy])];
  const positions = grouping.map((name) => 1 + keyNames.indexOf(name));
  const stage = stageOf(reducer);
  const { init, release, enter } = lifecycle(job, stage, true);
  const differs = (key: NamedRow, args: readonly unknown[]): boolean =>
    grouping.some((name, at) => {
      const [a, b] = [key[name], args[positions[at] as number]];
      return a !== b && !Object.is(keyOf(a), keyOf(b));
    });
  const reduce = (ctx: TableContext<Running & Gathered>): void => {
    const { key, values } = ctx.state;
    ctx.state.key = undefined;
    ctx.state.values = [];
    try {
      if (key) requireSynchronous(stage.process(enter(ctx), key, values));
    } catch (error) {
      // The row at hand is the first of the next group.
      throw new RowFailure(error, { values: Object.entries(key ?? {}) });
    }
  };
  return table<Params, Columns, Running & Gathered>({
    name: job.name,
    description: 'reducer',
    params: {
      parameters: 'const object',
      ...numbered(job.key, job.combiner ? { value: 'object' } : job.value),
    } as Params,
    columns: job.output,
    init: (ctx): Running & Gathered => ({ ...init(ctx), key: undefined, values: [] }),
    process(ctx, ...args: unknown[]) {
      const { state } = ctx;
      if (state.key && differs(state.key, args)) reduce(ctx);
      state.key ??= recordOf(keyNames, args, 1);
      state.values.push(job.combiner ? (args.at(-1) as NamedRow) : recordOf(valueNames, args, 1 + keyNames.length));
    },
    close(ctx) {
      reduce(ctx);
      return stage.close?.(enter(ctx));
    },
    release,
  });
}
