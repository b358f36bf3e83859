import type { Catalog } from '../catalog/catalog.js';
import { OpenDatabase } from '../engine/database/database.js';
import { rehearse } from '../engine/database/rehearse.js';
import { DEFAULT_WAREHOUSE } from '../engine/database/session.js';
import { Task } from '../engine/database/task.js';
import { parseScript } from '../languages/sql/index.js';
import type { Source } from '../plan/diagnostic.js';
import { silentLogger } from '../testing/site.js';
import type { Field } from './api.js';
import { attempt } from './files.js';
import type { Bench } from './worker/bench.js';
import type { SqlHome } from './worker/protocol.js';

/** The functions that SQL can call, and where it runs if that is not in the project. */
type Setting = Pick<Bench, 'catalog'> & Partial<Pick<Bench, 'sqlHome'>>;

/** They stay open, since they remember the columns of the files that they have seen. They are only ever rehearsed on. */
const databases = new WeakMap<Catalog | SqlHome, OpenDatabase>();

/** A worker does one task at a time, so it can move to the folder where the paths start. */
async function withDatabase<T>(
  { catalog, sqlHome }: Setting,
  work: (database: OpenDatabase) => Promise<T>,
): Promise<T> {
  const place = sqlHome
    ? { warehouse: sqlHome.warehouse, confineTo: sqlHome.tables }
    : { warehouse: DEFAULT_WAREHOUSE };
  const database = databases.get(sqlHome ?? catalog) ?? new OpenDatabase({ catalog, logger: silentLogger, ...place });
  databases.set(sqlHome ?? catalog, database);
  const project = process.cwd();
  process.chdir(sqlHome?.tables ?? project);
  return work(database).finally(() => process.chdir(project));
}

export async function checkScript(source: Source, setting: Setting): Promise<void> {
  await withDatabase(setting, (database) => rehearse(database, source));
}

/** The columns of the tables that there would be after some statements, and of the files at some paths. */
export function tablesAfter(statements: readonly string[], paths: readonly string[], setting: Setting) {
  return withDatabase(setting, (database) => describeTables(database, statements, paths));
}

async function describeTables(
  database: OpenDatabase,
  statements: readonly string[],
  paths: readonly string[],
): Promise<Map<string, readonly Field[]>> {
  const scope = database.session.rehearse();
  try {
    for (const text of statements) {
      const source = { name: 'script', text };
      const [statement] = attempt(() => parseScript(source)) ?? [];
      // A statement with a mistake in it defines nothing, and the diagnostics say why.
      if (statement) (await database.start(source, statement, {}, scope).catch(() => undefined))?.end();
    }
    const request = { source: { name: 'script', text: '' }, parameters: [], signal: new AbortController().signal };
    const { tables } = new Task(database.session, scope, request);
    const found = new Map<string, readonly Field[]>();
    for (const text of [...tables.names(), ...paths]) {
      const table = await tables.find({ text, isPath: paths.includes(text) }).catch(() => undefined);
      if (table) found.set(text, table.fields);
    }
    return found;
  } finally {
    scope.end();
  }
}
