import { Column, codecFor } from './columns.js';
import type { Session } from './session.js';
import type { Context, Settings } from './settings.js';
import type { Statement } from './worker.js';

/** Numbers the rows of a table that was made here, so that they come in the order of their insertion. */
const ROW_NUMBER = 'millrace_row';

/** Two apps that start together would otherwise both try to create a table. */
export const CREATION_LOCK: Statement = { text: "SELECT pg_advisory_xact_lock(hashtext('millrace creates'))" };

/** The table as the database has it. Statements call it `t`. */
export interface Layout {
  /** Quoted, with its schema. */
  readonly name: string;
  /** Quoted. */
  readonly schema: string;
  readonly columns: readonly Column[];
  /** What `ORDER BY` takes. It is empty where the rows have no order. */
  readonly order: string;
  /** False for a view, whose rows cannot be told apart. */
  readonly hasRowIds: boolean;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** What PostgreSQL makes of a name without quotes, as Siddhi writes it. */
function fold(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

const DESCRIBE = `SELECT n.nspname, c.relname, c.relkind, a.attname, format_type(a.atttypid, -1)
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.oid = coalesce(to_regclass($1), to_regclass($2)) AND a.attnum > 0 AND NOT a.attisdropped`;

/** It touches no row, and so undoes the statements before it. */
const UNDO: Statement = { text: 'SELECT WHERE false', needsRow: true };

/** Creates the table if there is none. */
export function findOrCreate(session: Session, ctx: Context, settings: Settings): Layout {
  return layoutOf(
    describeOrRun(session, settings, () => creation(ctx, settings)),
    ctx,
  );
}

/** Throws what `findOrCreate` would, and leaves the database as it was. True if the table is missing. */
export function findOrTryCreating(session: Session, ctx: Context, settings: Settings): boolean {
  const described = describeOrRun(session, settings, () => [...creation(ctx, settings), UNDO]);
  if (described.length > 0) layoutOf(described, ctx);
  return described.length === 0;
}

/** It is no failure if another app has created the table in the meantime. */
function describeOrRun(session: Session, settings: Settings, statements: () => Statement[]): string[][] {
  const found = describe(session, settings);
  if (found.length > 0) return found;
  const reply = session.run(statements());
  const described = describe(session, settings);
  if (described.length === 0 && 'problem' in reply) throw new Error(reply.problem);
  return described;
}

function quotePath(path: readonly string[]): string {
  return path.map(quoteName).join('.');
}

/** Finds the table under its exact name or else in lower case. Gives a row for each column. */
function describe(session: Session, { path }: Settings): string[][] {
  return session.rows({ text: DESCRIBE, values: [quotePath(path), quotePath(path.map(fold))] }) as string[][];
}

function layoutOf(described: readonly string[][], ctx: Context): Layout {
  const [schema = '', table = '', kind = ''] = described[0] ?? [];
  const name = `${quoteName(schema)}.${quoteName(table)}`;
  const types = new Map(described.map(([, , , column, type]) => [column, type]));
  const columns = ctx.fields.map((field) => {
    const column = types.has(field.name) ? field.name : fold(field.name);
    const type = types.get(column);
    if (type === undefined) throw new Error(`the table ${name} has no column ${quoteName(column)}`);
    return new Column(field, quoteName(column), type);
  });
  const hasRowIds = kind === 'r' || kind === 'p';
  const order = types.has(ROW_NUMBER) ? [ROW_NUMBER] : ctx.primaryKey.map((index) => columns[index]?.name);
  if (order.length === 0 && hasRowIds) order.push('ctid');
  return { name, schema: quoteName(schema), columns, order: order.map((each) => `t.${each}`).join(', '), hasRowIds };
}

function creation({ fields, primaryKey, indexed }: Context, { path, lengths }: Settings): Statement[] {
  const name = quotePath(path.map(fold));
  const names = fields.map((field) => quoteName(fold(field.name)));
  const parts = fields.map(({ name, type }, index) => {
    if (type !== 'string') return `${names[index]} ${codecFor(type).sql}`;
    // The engine orders strings by their characters' codes, and an index serves only its own order.
    return `${names[index]} ${lengths.has(name) ? `varchar(${lengths.get(name)})` : 'text'} COLLATE "C"`;
  });
  parts.push(`${ROW_NUMBER} bigint GENERATED ALWAYS AS IDENTITY`);
  if (primaryKey.length > 0) parts.push(`PRIMARY KEY (${primaryKey.map((index) => names[index]).join(', ')})`);
  return [
    CREATION_LOCK,
    { text: `CREATE TABLE ${name} (${parts.join(', ')})` },
    ...indexed.map((index) => ({ text: `CREATE INDEX ON ${name} (${names[index]})` })),
  ];
}
