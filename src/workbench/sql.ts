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

/** One stays open, since it remembers the columns of the files that it has seen. It is only ever rehearsed on. */
const databases = new WeakMap<Catalog, OpenDatabase>();

function databaseFor(catalog: Catalog): OpenDatabase {
  const known =
    databases.get(catalog) ?? new OpenDatabase({ catalog, logger: silentLogger, warehouse: DEFAULT_WAREHOUSE });
  databases.set(catalog, known);
  return known;
}

export async function checkScript(source: Source, catalog: Catalog): Promise<void> {
  await rehearse(databaseFor(catalog), source);
}

/** The columns of the tables that there would be after some statements, and of the files at some paths. */
export async function tablesAfter(
  statements: readonly string[],
  paths: readonly string[],
  catalog: Catalog,
): Promise<Map<string, readonly Field[]>> {
  const database = databaseFor(catalog);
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
