import path from 'node:path';
import { matchName } from '../../connectors/values/names.js';
import { topologyOf } from '../../plan/topology.js';
import { silentLogger } from '../../testing/site.js';
import type { Draft, Field, Sample } from '../api.js';
import { attempt } from '../files.js';
import { isApp, languageOfDraft } from '../languages.js';
import { outlineOf, textOf } from '../pipeline/outline.js';
import type { Bench } from '../worker/bench.js';
import { compileDetached } from './app.js';

const MOST_FILES = 40;

/** The project's data files that fit an input, those beside the app first. Tables come before streams. */
export async function findSamples(draft: Draft, { files, catalog }: Bench): Promise<Sample[]> {
  const isBeside = (file: string): number => Number(path.posix.dirname(file) === path.posix.dirname(draft.path));
  const data = files.list().files.filter(({ language }) => language === 'data');
  const paths = data
    .map((file) => file.path)
    .sort((a, b) => isBeside(b) - isBeside(a))
    .slice(0, MOST_FILES);
  const language = languageOfDraft(draft);
  if (language === 'pipeline') {
    const [origin] = attempt(() => outlineOf(draft.text)) ?? [];
    if (!origin || origin.key === 'data') return [];
    const own = origin.settings.kind === 'scalar' ? origin.settings.text : textOf(origin.settings, 'path');
    const isOwn = (file: string): number => Number(file === path.posix.normalize(own ?? ''));
    return paths
      .sort((a, b) => isOwn(b) - isOwn(a))
      .map((file, rank) => ({ stream: origin.name, path: file, isBest: rank === 0 }));
  }

  const app =
    isApp(language) && (await compileDetached(draft, { catalog, logger: silentLogger }).catch(() => undefined));
  if (!app) return [];
  await app.stop();
  const { plan, timeUses } = app;
  const columns = [...(await (await import('../sql.js')).tablesAfter([], paths, { catalog }))].filter(([name]) =>
    paths.includes(name),
  );
  return [...plan.tables.keys(), ...topologyOf(plan).entries].flatMap((stream) =>
    columns
      .filter(([, found]) => hasColumns(found, app.schema(stream)))
      .map(([file, found], rank) => ({
        stream,
        path: file,
        isBest: rank === 0,
        time: timeUses.length > 0 && plan.streams.has(stream) ? timeColumn(found) : undefined,
      })),
  );
}

function hasColumns(columns: readonly Field[], wanted: readonly { readonly name: string }[]): boolean {
  const names = columns.map(({ name }) => name);
  return wanted.every(({ name }) => matchName(name, names).length > 0);
}

function timeColumn(columns: readonly Field[]): string | undefined {
  const isNamed = ({ name }: Field): boolean => /^(ts|date|.*time(stamp)?)$/i.test(name);
  return (columns.find(({ type }) => type === 'timestamp' || type === 'date') ?? columns.find(isNamed))?.name;
}
