import { database } from 'millrace';
import { onTestFinished } from 'vitest';
import { project } from '../cli/millrace.js';

export const quiet = { debug() {}, info() {}, warn() {}, error() {} };

/** A database that is closed after the test. `values` gives a query's rows as arrays. */
export async function open(options = {}) {
  const db = await database(options);
  onTestFinished(() => db.close());
  return Object.assign(db, {
    values: async (sql, parameters) => (await db.query(sql, parameters)).map(Object.values),
    types: async (table) => (await db.query(`DESCRIBE ${table}`)).map(({ name, type }) => `${name} ${type}`),
  });
}

/** A folder with these files, and a database whose warehouse is in it. `at` gives a path as SQL spells it. */
export async function inFolder(files = {}, options = {}) {
  const folder = project(files);
  const db = await open({ warehouse: folder.path('warehouse'), logger: quiet, ...options });
  return { ...folder, db, at: (name) => `'${folder.path(name)}'` };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
