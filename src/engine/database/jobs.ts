import type { Entry } from '../../catalog/catalog.js';
import { guessOrList } from '../../catalog/suggest.js';
import { parseScript, planQuery, type Query, type SqlTable, type Statement } from '../../languages/sql/index.js';
import type { Relation } from '../../plan/relational/relation.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { type Awaitable, DefinitionError, describeValue, type JobRun, type MapReduce } from '../../sdk/index.js';
import { parseColumns } from '../../sdk/params.js';
import { planJob } from '../batch/job-plan.js';
import type { QueryOptions, Row } from './api.js';
import type { OpenDatabase, Running } from './database.js';
import { rowsOfBatches } from './rows.js';
import type { Registered, Scope } from './session.js';
import { declareFiles } from './tables.js';
import type { Result, Task } from './task.js';
import { named } from './warehouse/state.js';

const QUERY = /^\s*(?:select|with)\s/i;
const TEXT_FILE = /\.(?:txt|text|log|md)(?:\.gz)?$/i;

const quoted = (text: string, mark = '"'): string => mark + text.replaceAll(mark, mark + mark) + mark;

/** A MapReduce job in one database. It reads its input and writes its output through SQL. */
export class Job {
  private readonly entry: Entry<MapReduce>;

  constructor(
    name: string,
    private readonly database: OpenDatabase,
    private readonly options: Pick<QueryOptions, 'signal'>,
  ) {
    const { given } = database.session;
    const [entry] = given.find(['mapReduce'], name);
    const names = given.names(['mapReduce']);
    const hint =
      names.length > 0 ? guessOrList(String(name), names, 'The jobs are') : 'Define one with mapReduce({ … }).';
    if (!entry) throw new DefinitionError(`There is no job ${describeValue(name)}. ${hint}`);
    this.entry = entry;
  }

  /** Runs the job's driver, and gives what it returns. */
  async drive(args: readonly string[]): Promise<Row[]> {
    const { name, definition } = this.entry;
    if (!definition.driver)
      throw new DefinitionError(
        `The job ${name} has no driver, so it needs an input. Name one with --input, or in runJob as { input }`,
      );
    const query = (sql: string): Promise<Row[]> => this.database.query(sql, this.options);
    const rows = (await definition.driver({ args, query, run: (run) => this.rows(run) })) ?? [];
    if (Array.isArray(rows)) return rows;
    throw new DefinitionError(
      `The driver of ${name} must return an array of records or nothing, not ${describeValue(rows)}`,
    );
  }

  async rows(run: JobRun): Promise<Row[]> {
    const running = await this.start(run);
    const batches: Batch[] = [];
    try {
      for await (const batch of running.batches) batches.push(batch);
      return rowsOfBatches(running.columns, batches);
    } finally {
      running.end();
    }
  }

  /** `use` gets the plan of a run, and gives its rows. */
  plan(
    { input, parameters }: JobRun,
    use: (relation: Relation, task: Task) => Awaitable<Result['batches']>,
  ): Promise<Running> {
    const { entry, database } = this;
    const inputs = [input].flat();
    if (inputs.length === 0 || inputs.some((each) => typeof each !== 'string'))
      throw new TypeError(`The input of a job is a table's name, a path or a SELECT, not ${describeValue(input)}`);
    const texts = this.textTables(inputs);
    const source = { name: `the input of ${entry.name}`, text: this.inputQuery(inputs, texts) };
    const work = async (task: Task): Promise<Result> => {
      const query = parseScript(source)[0] as Query;
      const { relation } = planQuery(source, query, await task.planOptions(query));
      return {
        columns: parseColumns(entry.definition.output),
        batches: await use(planJob(entry, relation, parameters), task),
      };
    };
    return database.launch(source, this.options, work, this.scopeWith(texts));
  }

  /** A run with an `output` has written it on return. */
  async start(run: JobRun): Promise<Running> {
    const { output } = run;
    const records = await this.plan(run, (relation, task) => task.execute(relation));
    if (output === undefined) return records;
    try {
      return await this.write(records, output);
    } finally {
      records.end();
    }
  }

  /** A job that reads one string takes the lines of a plain text file. Each table is named by its path. */
  private textTables(inputs: readonly string[]): Registered[] {
    const columns = parseColumns(this.entry.definition.input);
    if (columns.length !== 1 || columns[0]?.type !== 'string') return [];
    const { files } = this.database.session.options;
    return inputs
      .filter((input) => TEXT_FILE.test(input) && !QUERY.test(input) && !files?.format)
      .map((name) => ({ name, files: { ...declareFiles(name, { ...files, format: 'lines' }), columns } }));
  }

  /** For one statement, these are tables too. */
  private scopeWith(tables: readonly Registered[]): Scope {
    const { session } = this.database;
    return {
      registered: [...session.registered, ...tables],
      temporaryFunctions: session.temporaryFunctions,
      isRehearsal: false,
      begin: () => session.begin(),
    };
  }

  /** A SELECT of the job's input columns, in their types. */
  private inputQuery(inputs: readonly string[], texts: readonly Registered[]): string {
    const columns = parseColumns(this.entry.definition.input).map(
      ({ name, type }) => `CAST(input.${quoted(name)} AS ${type}) AS ${quoted(name)}`,
    );
    const from = (text: string): string => {
      if (QUERY.test(text)) return `(\n${text}\n)`;
      return quoted(text, /[./\\*]/.test(text) && !named(texts, text) ? "'" : '"');
    };
    return inputs.map((each) => `SELECT ${columns.join(', ')} FROM ${from(each)} AS input`).join('\nUNION ALL\n');
  }

  /** Replaces a table's rows, or makes the table. */
  private write({ columns, batches }: Result, output: string): Promise<Running> {
    const { database } = this;
    const { session } = database;
    const name = `records of ${this.entry.name}`;
    const table: SqlTable = {
      name,
      fields: columns,
      estimatedRows: 0,
      splits: (request) => [
        {
          async *read() {
            for await (const batch of batches)
              yield { length: batch.length, columns: request.columns.map((at) => batch.columns[at] ?? []) };
          },
        },
      ],
    };
    const look = session.begin();
    const exists = named(look.state.tables, output) !== undefined;
    look.end();
    const head = exists ? `INSERT OVERWRITE TABLE ${quoted(output)}` : `CREATE TABLE ${quoted(output)} AS`;
    const source = { name: `the output of ${this.entry.name}`, text: `${head} SELECT * FROM ${quoted(name)}` };
    return database.start(source, parseScript(source)[0] as Statement, this.options, this.scopeWith([{ name, table }]));
  }
}
