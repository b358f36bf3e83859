import type { Database, DatabaseOptions } from './api.js';

/** Opens a SQL database. SQL's code is loaded only now, so a program that only streams does not pay for it. */
export async function database(options: DatabaseOptions = {}): Promise<Database> {
  const { OpenDatabase } = await import('./database.js');
  return new OpenDatabase(options);
}
