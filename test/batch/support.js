import { database } from 'millrace';
import { onTestFinished } from 'vitest';

/** A seeded source of whole numbers below `limit`. */
export function random(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

export const rowsOf = (length, make) => Array.from({ length }, (_, index) => make(index));

/** A database with these tables, for the length of one test. */
export async function open(tables, options) {
  const db = await database(options);
  onTestFinished(() => db.close());
  for (const [name, rows] of Object.entries(tables)) await db.register(name, rows);
  return db;
}

export const valuesOf = async (db, sql) => (await db.query(sql)).map(Object.values);

/** Rows as sorted text, for results that have no order. */
export const bag = (rows) => rows.map((row) => JSON.stringify(row)).sort();
