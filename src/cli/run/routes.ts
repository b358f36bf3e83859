import { fstatSync } from 'node:fs';
import { guessOrList } from '../../catalog/suggest.js';
import type { App, CompileOptions } from '../../engine/api.js';
import { STDIN } from '../../pipeline/files/descriptors.js';
import type { Route } from '../../pipeline/files/flags.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { AppPlan } from '../../plan/app.js';
import { topologyOf } from '../../plan/topology.js';
import { CommandError } from '../exit.js';
import { type Labelled, labelled } from '../flags.js';
import type { AppFile } from '../load-app.js';

export interface RouteFlags {
  readonly input?: readonly string[];
  readonly table?: readonly string[];
  readonly output?: readonly string[];
}

export interface Routes {
  readonly inputs: readonly Route[];
  readonly tables: readonly Route[];
  readonly outputs: readonly Route[];
}

type Requests = Record<keyof Routes, readonly Labelled[]>;

/** Compiles an app with files in place of the sources, sinks and stores that the flags name. */
export async function compileWithRoutes(
  file: AppFile,
  flags: RouteFlags,
  { clock, readsPipe = true }: Pick<CompileOptions, 'clock'> & { readonly readsPipe?: boolean },
): Promise<{ app: App; routes: Routes }> {
  const requests = {
    inputs: (flags.input ?? []).map(labelled),
    tables: (flags.table ?? []).map(labelled),
    outputs: (flags.output ?? []).map(labelled),
  };
  const { inputs, outputs, tables } = requests;
  const replace = { sources: namesIn(inputs), sinks: namesIn(outputs), stores: namesIn(tables) };
  const app = await file.compile({ clock, replace });
  return { app, routes: routesOf(app.plan, requests, readsPipe) };
}

/** A flag without a name replaces all. That loses nothing: it is refused unless there is just one candidate. */
function namesIn(requests: readonly Labelled[]): string[] | true {
  const names = requests.flatMap(({ name }) => name ?? []);
  return names.length < requests.length || names;
}

function routesOf(plan: AppPlan, requests: Requests, readsPipe: boolean): Routes {
  const { entries, exits } = topologyOf(plan);
  const streams = [...plan.streams.keys(), ...plan.windows.keys()].filter((name) => !name.startsWith('#'));
  const { sources = [], sinks = [], stores = [] } = plan.replaced ?? {};
  const sunk = plan.sinks.map(({ stream }) => stream);
  const tableNames = [...plan.tables.keys()];

  const tables = requests.tables.map((request) => route('--table', request, tableNames, [...tableNames, ...stores]));
  const given = requests.inputs.length > 0 ? requests.inputs : impliedInput(plan, entries, tables, readsPipe);
  const inputs = given.map((request) => route('--input', request, streams, [...entries, ...sources]));
  if ([...inputs, ...tables].filter(({ path }) => path === STANDARD).length > 1) {
    throw new CommandError('standard input can be read only once');
  }
  const outputs =
    requests.outputs.length > 0
      ? requests.outputs.map((request) => route('--output', request, streams, [...exits, ...sunk, ...sinks]))
      : exits.filter((name) => !sunk.includes(name)).map((name) => ({ name, path: STANDARD }));
  return { inputs, tables, outputs };
}

/** Piped standard input, for an app that has no source of its own. */
function impliedInput(
  plan: AppPlan,
  entries: readonly string[],
  tables: readonly Route[],
  readsPipe: boolean,
): Labelled[] {
  if (plan.sources.length > 0 || (entries.length === 0 && plan.triggers.length > 0)) return [];
  const isPiped = !fstatSync(STDIN).isCharacterDevice() && !tables.some(({ path }) => path === STANDARD);
  if (readsPipe && isPiped) return [{ name: undefined, value: STANDARD }];
  if (plan.triggers.length > 0) return [];
  const otherwise = readsPipe ? ', or pipe the events in' : '';
  throw new CommandError(`there is nothing to read. Add --input ${entries[0] ?? 'Stream'}=FILE${otherwise}`);
}

/** @param candidates What a flag without a name may stand for. */
function route(flag: string, request: Labelled, known: readonly string[], candidates: readonly string[]): Route {
  const likely = [...new Set(candidates)];
  const { name = likely.length === 1 ? likely[0] : undefined, value: path } = request;
  if (name !== undefined && known.includes(name)) return { name, path };
  const noun = flag === '--table' ? 'table' : 'stream';
  if (known.length === 0) throw new CommandError(`${flag}: the app has no ${noun}s`);
  if (name === undefined) {
    const choices = likely.length > 0 ? likely : known;
    throw new CommandError(`say which ${noun} is meant (${choices.join(', ')}), as in ${flag} ${choices[0]}=${path}`);
  }
  const hint = guessOrList(name, known, `Its ${noun}s are`);
  throw new CommandError(`${flag}: the app has no ${noun} "${name}". ${hint}`);
}
