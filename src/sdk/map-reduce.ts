import type { Context } from './context.js';
import { type Defined, define, type Named } from './definition.js';
import { DefinitionError } from './errors.js';
import type { Awaitable, NamedRow } from './format.js';
import { type ArgOf, type Columns, parseColumns } from './params.js';

/** A record with these columns. As for parameters, `'long'` is a number, and only a type that ends in `?` has nulls. */
export type RecordOf<C> = { -readonly [Name in keyof C]: ArgOf<C[Name]> };

export type JobParameters = Readonly<Record<string, string>>;

export interface ReducerContext<Output = NamedRow, State = unknown> {
  readonly parameters: JobParameters;
  state: State;
  /** Adds a record to the job's output. */
  emit(record: Output): void;
}

/** A mapper calls `write` if the job has a reducer, and `emit` if it has none. */
export interface MapperContext<Key = NamedRow, Value = NamedRow, Output = NamedRow, State = unknown>
  extends ReducerContext<Output, State> {
  /** Sends a pair to the reducer. */
  write(key: Key, value: Value): void;
}

/** A mapper or a reducer with a state, which sees all of its input on one thread. */
export interface Stage<StageContext, Args extends unknown[], State> {
  init?(ctx: Context & { readonly parameters: JobParameters }): State;
  process(ctx: StageContext, ...args: Args): void;
  /** Runs after the last record, and may still write or emit. */
  close?(ctx: StageContext): void;
  release?(state: State): void;
}

/** One run of a job. Each place is a table's name or a file's path. */
export interface JobRun {
  /** The mapper reads several inputs one after another. An input may also be a SELECT. */
  readonly input: string | readonly string[];
  /** It is replaced. Without it, the records are the run's result. */
  readonly output?: string | undefined;
  readonly parameters?: JobParameters | undefined;
}

export interface DriverContext {
  /** The arguments that followed the job's name. */
  readonly args: readonly string[];
  /** Runs the mapper and the reducer, and gives the records unless the run has an `output`. */
  run(run: JobRun): Promise<NamedRow[]>;
  /** Runs SQL in the same database. */
  query(sql: string): Promise<NamedRow[]>;
}

export interface MapReduceExample {
  readonly input: readonly NamedRow[];
  readonly parameters?: JobParameters;
  readonly output: readonly NamedRow[];
}

interface Callbacks<Input, Key, Value, Output, MapState, ReduceState> {
  /** In the form with a state, `process` also gets the record's number, from 1. */
  readonly mapper:
    | ((ctx: MapperContext<Key, Value, Output, undefined>, record: Input) => void)
    | Stage<MapperContext<Key, Value, Output, MapState>, [record: Input, number: number], MapState>;
  /** Makes one value of some of a key's values, which are in order. It runs any number of times, on its own results too. */
  readonly combiner?: (key: Key, values: Value[]) => Value;
  /** Runs once for each group, with the group's first key. */
  readonly reducer?:
    | ((ctx: ReducerContext<Output, undefined>, key: Key, values: Value[]) => void)
    | Stage<ReducerContext<Output, ReduceState>, [key: Key, values: Value[]], ReduceState>;
}

export interface MapReduceOptions<
  I extends Columns,
  K extends Columns,
  V extends Columns,
  O extends Columns,
  MapState,
  ReduceState,
> extends Named,
    Callbacks<RecordOf<I>, RecordOf<K>, RecordOf<V>, RecordOf<O>, MapState, ReduceState> {
  /** The columns that the mapper reads, by name. A record with a null where the type has no `?` is skipped. */
  readonly input: I;
  readonly key?: K;
  readonly value?: V;
  readonly output: O;
  /** Key columns. Pairs that agree in them reach the reducer together. By default, all pairs are one partition. */
  readonly partitionBy?: readonly NoInfer<keyof K & string>[];
  /** The order within a partition. The default is the whole key. Ties keep the order in which they were written. */
  readonly sortBy?: readonly NoInfer<`${keyof K & string}${'' | ' desc'}`>[];
  /** Neighbouring pairs that agree in these columns make one group. The default is the whole key. */
  readonly groupBy?: readonly NoInfer<keyof K & string>[];
  /** Decides what runs, when the job is started with arguments. Any records that it returns are the job's result. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a driver that only writes tables has no return statement.
  readonly driver?: (ctx: DriverContext) => Awaitable<readonly NamedRow[] | void>;
  readonly examples?: readonly MapReduceExample[];
}

export interface MapReduce
  extends Defined<'mapReduce'>,
    Callbacks<NamedRow, NamedRow, NamedRow, NamedRow, unknown, unknown> {
  readonly input: Columns;
  readonly key: Columns;
  readonly value: Columns;
  readonly output: Columns;
  readonly partitionBy: readonly string[];
  readonly sortBy: readonly { readonly name: string; readonly descending: boolean }[];
  readonly groupBy: readonly string[];
  readonly driver: MapReduceOptions<Columns, Columns, Columns, Columns, unknown, unknown>['driver'];
  readonly examples: readonly MapReduceExample[];
}

/** A batch job: a mapper makes pairs of records, which are sorted and grouped by key for a reducer. */
export function mapReduce<
  const I extends Columns,
  const O extends Columns,
  const K extends Columns = Record<never, never>,
  const V extends Columns = Record<never, never>,
  MapState = undefined,
  ReduceState = undefined,
>(options: MapReduceOptions<I, K, V, O, MapState, ReduceState>): MapReduce {
  return define('mapReduce', options, () => {
    const { input, output, key = {}, value = {}, driver, examples = [] } = options;
    const { mapper, combiner, reducer } = options as unknown as MapReduce;
    for (const [name, columns] of Object.entries({ input, output, ...(reducer && { key }) })) {
      if (parseColumns(columns ?? {}).length === 0)
        throw new DefinitionError(`"${name}" needs columns, such as { word: 'string' }`);
    }
    parseColumns(value);
    for (const [name, stage] of Object.entries({ mapper, ...(reducer && { reducer }) })) {
      if (typeof stage !== 'function' && typeof stage?.process !== 'function')
        throw new DefinitionError(`"${name}" must be a function, or an object with a "process"`);
    }
    if (combiner && !reducer) throw new DefinitionError('a "combiner" needs a "reducer"');

    const names = Object.keys(key);
    const inKey = (name: string): string => {
      if (names.includes(name)) return name;
      throw new DefinitionError(`"${name}" is not a column of the key, which has ${names.join(', ') || 'none'}`);
    };
    const sortBy = (options.sortBy ?? names).map((each) => ({
      name: inKey(each.replace(/ desc$/, '')),
      descending: each.endsWith(' desc'),
    }));
    const [partitionBy, groupBy] = [(options.partitionBy ?? []).map(inKey), (options.groupBy ?? names).map(inKey)];
    return { input, key, value, output, partitionBy, sortBy, groupBy, mapper, combiner, reducer, driver, examples };
  });
}
