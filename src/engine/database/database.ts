import { fileURLToPath } from 'node:url';
import { parseScript, type SqlField, type Statement } from '../../languages/sql/index.js';
import type { Source } from '../../plan/diagnostic.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { describeValue, type JobRun } from '../../sdk/index.js';
import type { Database, DatabaseOptions, FileOptions, QueryOptions, Row, Schema } from './api.js';
import { checkProperties } from './files/format.js';
import { Job } from './jobs.js';
import { memoryTable } from './memory-table.js';
import { type RowMaker, rowMaker, rowsOfBatches } from './rows.js';
import { fieldsOf } from './schema.js';
import { type Registered, type Scope, Session } from './session.js';
import { givesRows, perform } from './statements/index.js';
import { TableError } from './table-error.js';
import { declareFiles } from './tables.js';
import { type Result, Task } from './task.js';
import { named, without } from './warehouse/state.js';

type Given = QueryOptions | readonly unknown[];
type Rows = Iterable<object> | AsyncIterable<object>;

/** A statement that has started. Its result can be read until `end`, which must be called. */
export interface Running extends Result {
  end(): void;
}

export class OpenDatabase implements Database {
  readonly session: Session;
  /** What `close` has to cancel. */
  private readonly running = new Map<Task, AbortController>();
  private readonly iterations = new Set<AsyncGenerator<unknown>>();
  private isClosed = false;

  constructor(options: DatabaseOptions) {
    const { memory, workers } = options;
    if (memory !== undefined && !(typeof memory === 'number' && memory > 0))
      throw new TypeError(`"memory" must be a number of bytes, not ${describeValue(memory)}`);
    if (workers !== undefined && !(Number.isInteger(workers) && workers > 0))
      throw new TypeError(`"workers" must be a whole number from 1, not ${describeValue(workers)}`);
    this.session = new Session(options);
  }

  async register(name: string, source: Rows | string | URL, schema?: Schema, options?: FileOptions): Promise<void> {
    this.requireOpen();
    if (typeof name !== 'string' || name === '')
      throw new TypeError(`A table needs a name, not ${describeValue(name)}`);
    const columns = schema && fieldsOf(schema);
    const table: Registered =
      typeof source === 'string' || source instanceof URL
        ? await this.filesAt(name, source instanceof URL ? fileURLToPath(source) : source, columns, options)
        : { name, table: memoryTable(name, await arrayOf(source), columns) };
    this.session.registered = [...without(this.session.registered, name), table];
  }

  async query(sql: string, options: Given = {}): Promise<Row[]> {
    const batches: Batch[] = [];
    let fields: Result['columns'] = [];
    for await (const [batch, columns] of this.lastResult(sql, options)) {
      batches.push(batch);
      fields = columns;
    }
    return rowsOfBatches(fields, batches);
  }

  async *stream(sql: string, options: Given = {}): AsyncGenerator<Row, void> {
    const { signal } = optionsOf(options);
    let makeRow: RowMaker | undefined;
    for await (const [{ length, columns }, fields] of this.lastResult(sql, options)) {
      makeRow ??= rowMaker(fields);
      for (let row = 0; row < length; row++) {
        this.requireOpen();
        signal?.throwIfAborted();
        yield makeRow(columns, row);
      }
    }
  }

  async columns(sql: string, given: Given = {}): Promise<SqlField[]> {
    const options = optionsOf(given);
    const source = sourceOf(sql, options);
    const scope = this.session.rehearse();
    let columns: readonly SqlField[] = [];
    try {
      for (const statement of parseScript(source)) {
        const running = await this.start(source, statement, options, scope);
        running.end();
        ({ columns } = running);
      }
    } finally {
      scope.end();
    }
    return columns.map((column) => ({ ...column }));
  }

  async runJob(
    name: string,
    run: JobRun | readonly string[] = [],
    options: Pick<QueryOptions, 'signal'> = {},
  ): Promise<Row[]> {
    const job = new Job(name, this, options);
    return Array.isArray(run) ? job.drive(run) : job.rows(run as JobRun);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const controller of this.running.values()) controller.abort(closedError());
    await Promise.allSettled([...this.iterations].map((iteration) => iteration.return(undefined)));
    this.session.close();
  }

  /** Carries out one statement of a source. */
  async start(
    source: Source,
    statement: Statement,
    options: QueryOptions,
    scope: Scope = this.session,
  ): Promise<Running> {
    this.requireOpen();
    if (!givesRows(statement) && !scope.isRehearsal) this.session.prepareToWrite();
    return this.launch(source, options, (task) => perform(statement, task), scope);
  }

  /** Gives some work a task that the caller's signal and `close` can cancel. */
  async launch(
    source: Source,
    options: QueryOptions,
    work: (task: Task) => Promise<Result>,
    scope: Scope = this.session,
  ): Promise<Running> {
    const { parameters = [], signal } = options;
    this.requireOpen();
    signal?.throwIfAborted();
    const controller = new AbortController();
    const task = new Task(this.session, scope, { source, parameters, signal: controller.signal });
    const abort = (): void => controller.abort(signal?.reason);
    const end = (): void => {
      signal?.removeEventListener('abort', abort);
      this.running.delete(task);
      task.transaction.end();
    };
    signal?.addEventListener('abort', abort);
    this.running.set(task, controller);
    try {
      return { ...(await work(task)), end };
    } catch (error) {
      end();
      throw error;
    }
  }

  /** The batches of a text's last statement. The iteration is known to `close`, which ends it even if it is paused. */
  private async *lastResult(sql: string, given: Given): AsyncGenerator<[Batch, Result['columns']]> {
    const iteration = this.run(sql, optionsOf(given));
    this.iterations.add(iteration);
    try {
      for await (const item of iteration) {
        yield item;
        this.requireOpen();
      }
    } finally {
      this.iterations.delete(iteration);
    }
  }

  private async *run(sql: string, options: QueryOptions): AsyncGenerator<[Batch, Result['columns']]> {
    const source = sourceOf(sql, options);
    const statements = parseScript(source);
    for (const statement of statements) {
      const running = await this.start(source, statement, options);
      try {
        const isLast = statement === statements.at(-1);
        for await (const batch of running.batches) if (isLast) yield [batch, running.columns];
      } finally {
        running.end();
      }
    }
  }

  /** Looks at the files now, so that a wrong path or option is reported by the call that gave it. */
  private async filesAt(name: string, path: string, columns: SqlField[] | undefined, options: FileOptions | undefined) {
    const files = { ...declareFiles(path, options ?? this.session.options.files), columns };
    const request = { source: { name, text: '' }, parameters: [], signal: new AbortController().signal };
    const task = new Task(this.session, this.session, request);
    try {
      const set = await task.tables.registeredFiles(files);
      if (options) checkProperties(set.format);
      const lacking =
        options && files.types?.find((field) => !named([...set.columns, ...set.partitionedBy], field.name));
      if (lacking) throw new TableError(`${path} has no column ${lacking.name}`);
      return { name, files };
    } finally {
      task.transaction.end();
    }
  }

  private requireOpen(): void {
    if (this.isClosed) throw closedError();
  }
}

function closedError(): Error {
  return new Error('The database is closed');
}

function optionsOf(given: Given): QueryOptions {
  return Array.isArray(given) ? { parameters: given } : (given as QueryOptions);
}

function sourceOf(text: string, { file = 'query' }: QueryOptions): Source {
  if (typeof text !== 'string') throw new TypeError(`A query is a text, not ${describeValue(text)}`);
  return { name: file, text };
}

async function arrayOf(source: Rows): Promise<object[]> {
  if (Symbol.iterator in Object(source)) return [...(source as Iterable<object>)];
  if (!(Symbol.asyncIterator in Object(source)))
    throw new TypeError(`A table is made of objects or of a path, not ${describeValue(source)}`);
  const rows: object[] = [];
  for await (const row of source) rows.push(row);
  return rows;
}
