import { fstatSync } from 'node:fs';
import type { App, CompileOptions } from '../../engine/api.js';
import type { AppPlan } from '../../plan/app.js';
import { guessOrList } from '../../plan/suggest.js';
import { CommandError } from '../exit.js';
import { STANDARD } from '../files/input-file.js';
import { type Labelled, labelled } from '../flags.js';
import type { AppFile } from '../load-app.js';
import { STDIN } from '../terminal/descriptors.js';
import { topologyOf } from './topology.js';

export interface RouteFlags {
  readonly input?: readonly string[];
  readonly table?: readonly string[];
  readonly output?: readonly string[];
}

/** A stream or a table, and the file that it is read from or written to. */
export interface Route {
  readonly name: string;
  readonly path: string;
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
  clock: CompileOptions['clock'],
): Promise<{ app: App; routes: Routes }> {
  const compile = (named: Record<keyof Routes, readonly { readonly name: string | undefined }[]>): Promise<App> => {
    const names = (key: keyof Routes): string[] => named[key].flatMap(({ name }) => name ?? []);
    return file.compile({
      clock,
      replace: { sources: names('inputs'), sinks: names('outputs'), stores: names('tables') },
    });
  };
  const requests = {
    inputs: (flags.input ?? []).map(labelled),
    tables: (flags.table ?? []).map(labelled),
    outputs: (flags.output ?? []).map(labelled),
  };
  const app = await compile(requests);
  const routes = routesOf(app.plan, requests);
  const { sources, sinks } = app.plan;
  const clashes = (connectors: readonly { stream: string }[], routed: readonly Route[]): boolean =>
    connectors.some(({ stream }) => routed.some(({ name }) => name === stream));
  if (!clashes(sources, routes.inputs) && !clashes(sinks, routes.outputs)) return { app, routes };
  // Only the plan could tell which stream a flag without a name stands for, and that one has its own connector.
  await app.stop();
  return { app: await compile(routes), routes };
}

function routesOf(plan: AppPlan, requests: Requests): Routes {
  const { entries, exits } = topologyOf(plan);
  const streams = [...plan.streams.keys(), ...plan.windows.keys()].filter((name) => !name.startsWith('#'));
  const sunk = plan.sinks.map(({ stream }) => stream);
  const tableNames = [...plan.tables.keys()];

  const tables = requests.tables.map((request) => route('--table', request, tableNames, tableNames));
  const given = requests.inputs.length > 0 ? requests.inputs : impliedInput(plan, entries, tables);
  const inputs = given.map((request) => route('--input', request, streams, entries));
  if ([...inputs, ...tables].filter(({ path }) => path === STANDARD).length > 1) {
    throw new CommandError('standard input can be read only once');
  }
  const outputs =
    requests.outputs.length > 0
      ? requests.outputs.map((request) => route('--output', request, streams, [...new Set([...exits, ...sunk])]))
      : exits.filter((name) => !sunk.includes(name)).map((name) => ({ name, path: STANDARD }));
  return { inputs, tables, outputs };
}

/** Piped standard input, for an app that has no source of its own. */
function impliedInput(plan: AppPlan, entries: readonly string[], tables: readonly Route[]): Labelled[] {
  if (plan.sources.length > 0 || (entries.length === 0 && plan.triggers.length > 0)) return [];
  const isPiped = !fstatSync(STDIN).isCharacterDevice() && !tables.some(({ path }) => path === STANDARD);
  if (isPiped) return [{ name: undefined, value: STANDARD }];
  if (plan.triggers.length > 0) return [];
  throw new CommandError(`there is nothing to read. Add --input ${entries[0] ?? 'Stream'}=FILE, or pipe the events in`);
}

/** @param likely What a flag without a name may stand for. */
function route(flag: string, request: Labelled, known: readonly string[], likely: readonly string[]): Route {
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
