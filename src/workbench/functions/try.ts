import type { Entry } from '../../catalog/catalog.js';
import { writtenParameters } from '../../catalog/catalog.js';
import { describeEntry } from '../../catalog/describe.js';
import { ValueReader } from '../../connectors/values/read.js';
import { takesCount } from '../../plan/overloads.js';
import {
  type Accumulator,
  type Aggregate,
  type AggregateContext,
  type Callback,
  type Context,
  describeValue,
  messageOf,
  type Parameter,
  parseJson,
  type Scalar,
  type TableFunction,
  toJson,
} from '../../sdk/index.js';
import { shortened } from '../../sdk/shortened.js';
import { recount } from '../../testing/aggregate/trial.js';
import { prepareCall } from '../../testing/direct-call.js';
import { describeThrow } from '../../testing/faults.js';
import { type Args, columnType, type Site, siteOfRows } from '../../testing/site.js';
import { feed } from '../../testing/stream/check.js';
import { StreamRun } from '../../testing/stream/run.js';
import type { TryReply, TryRequest } from '../api.js';
import { WorkbenchError } from '../errors.js';
import { attempt } from '../files.js';
import { Notes } from '../notes.js';
import type { Bench } from '../worker/bench.js';
import { entriesIn, LISTED_LANGUAGES } from './callable.js';

type Callable = Entry<Scalar | Aggregate | TableFunction>;

/** In milliseconds. */
const TIME_LIMIT = 2000;
const LONGEST_RESULT = 10_000;

export async function tryFunction(request: TryRequest, bench: Bench): Promise<TryReply> {
  const found = await overloadFor(request, bench);
  const entry = { ...found, parameter: request.parameter ?? found.parameter };
  const notes = new Notes();
  try {
    const parameters = writtenParameters(entry.definition);
    const rows = request.rows.map((row) =>
      row.map((text, at) => argumentOf(text, parameters[at] ?? parameters.at(-1))),
    );
    const run = await prepare(entry, siteOfRows(entry.definition, rows), bench, notes);
    let result: unknown;
    const keepResult = (): void => {
      result = run();
    };
    if (bench.finishes(keepResult, TIME_LIMIT)) return { result: shown(result), notes: notes.all };
    return {
      error: `${entry.name} was stopped after ${TIME_LIMIT / 1000} s. Is there an endless loop?`,
      notes: notes.all,
    };
  } catch (error) {
    return { error: describeThrow(error), notes: notes.all };
  }
}

async function overloadFor({ name, signature, rows }: TryRequest, bench: Bench): Promise<Callable> {
  const all = await Promise.all(LISTED_LANGUAGES.map((language) => entriesIn(language, bench.catalog)));
  const named = all.flat().filter((entry) => entry.name === name);
  const callable = named.filter((entry): entry is Callable => /^(scalar|aggregate|table)$/.test(entry.definition.kind));
  const entry =
    callable.find((each) => describeEntry(each).signature === signature) ??
    callable.find((each) => takesCount(each, rows[0]?.length ?? 0)) ??
    callable[0];
  if (entry) return entry;
  if (named[0]) throw new WorkbenchError(`${name} is no scalar, aggregate or table function. Try it in a preview`);
  bench.requireProject();
  throw new WorkbenchError(`There is no function ${name}`, 'not-found');
}

function argumentOf(text: string, parameter: Parameter | undefined): unknown {
  if (text === 'null' || !parameter) return null;
  const json = attempt(() => parseJson(text, false));
  if (parameter.type === 'any' || parameter.type === 'object') return json === undefined ? text : json;
  const cell = typeof json === 'string' ? json : text;
  const type = columnType(parameter, /^-?\d+$/.test(cell) ? 'long' : 'double');
  try {
    return new ValueReader({}).text(type)(cell, 0, cell.length);
  } catch (error) {
    throw new Error(`${parameter.name}: ${messageOf(error)}`);
  }
}

async function prepare(entry: Callable, site: Site, { catalog }: Bench, logger: Notes): Promise<() => unknown> {
  const { definition } = entry;
  const subject = { catalog, logger };
  if (definition.kind === 'aggregate') {
    const call = await prepareCall<Accumulator, AggregateContext>(
      { ...subject, entry: { ...entry, definition } },
      site,
      'never',
    );
    return () => recount(call, site.samples);
  }
  if (definition.kind === 'scalar') {
    const call = await prepareCall<Callback, Context>({ ...subject, entry: { ...entry, definition } }, site);
    const args = call.pass(site.samples[0] ?? []);
    return () => args && call.checkResult(call.callbacks(...args));
  }
  const run = await StreamRun.open({ ...subject, entry: { ...entry, definition } }, site);
  return () => {
    feed(run, site.samples);
    run.end();
    void run.stop();
    const named = (row: Args) => Object.fromEntries(run.columns.map(({ name }, index) => [name, row[index]]));
    return run.outputs.map(({ columns }) => named(columns));
  };
}

function shown(result: unknown): string {
  const text = typeof result === 'number' ? describeValue(result) : toJson(result);
  return shortened(text, LONGEST_RESULT);
}
