import { CompileError, database } from 'millrace';

export const SAMPLE = [
  { a: 1, b: 'x', c: 1.5 },
  { a: 2, b: 'y', c: null },
  { a: 2, b: null, c: 3 },
];

/** A database with the table `t`. */
export async function sampleDatabase(options, rows = SAMPLE, schema) {
  const db = await database(options);
  await db.register('t', rows, schema);
  return db;
}

export async function valuesOf(db, sql, parameters) {
  return (await db.query(sql, parameters)).map(Object.values);
}

/** The first complaint about a text, with the part that it points at. */
export async function complaintOf(db, sql) {
  const error = await db.query(sql).then(
    () => new Error('It was accepted'),
    (thrown) => thrown,
  );
  if (!(error instanceof CompileError)) throw error;
  const [{ code, message, hint, span }] = error.diagnostics;
  return { code, at: sql.slice(span.start, span.end), text: `${message}. ${hint ?? ''}` };
}
