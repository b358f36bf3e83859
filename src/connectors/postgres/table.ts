import {
  type Filter,
  isPassing,
  messageOf,
  type RowChange,
  type StoredRow,
  type StoreTable,
  type WriteOutcome,
  type WriteReceipt,
} from '../../sdk/index.js';
import type { Column } from './columns.js';
import { CREATION_LOCK, findOrCreate, findOrTryCreating, type Layout } from './layout.js';
import { Session } from './session.js';
import type { Context, Settings } from './settings.js';
import { Parameters, where } from './where.js';
import type { Statement } from './worker.js';

/** With the row's place, this makes an id that no longer fits once another client has changed or moved the row. */
const CONTENTS = 'hashtextextended(ROW(t.*)::text, 0)';

export async function openTable(ctx: Context, settings: Settings): Promise<StoreTable> {
  const session = await Session.open(settings, ctx);
  try {
    return new PostgresTable(session, findOrCreate(session, ctx, settings), ctx.canReplay);
  } catch (error) {
    session.close();
    throw error;
  }
}

export async function probeTable(ctx: Context, settings: Settings): Promise<boolean> {
  const session = await Session.open(settings, ctx);
  try {
    return findOrTryCreating(session, ctx, settings);
  } finally {
    session.close();
  }
}

class PostgresTable implements StoreTable {
  private readonly select: string;
  private readonly receiptTable: string;
  private hasReceiptTable = false;

  constructor(
    private readonly session: Session,
    private readonly layout: Layout,
    private readonly canReplay: boolean,
  ) {
    const values = layout.columns.map(({ select }) => select);
    this.select = `SELECT ${[...values, ...(layout.hasRowIds ? ['t.ctid', CONTENTS] : [])].join(', ')} FROM ${layout.name} t`;
    this.receiptTable = `${layout.schema}.millrace_receipts`;
  }

  find(filter: Filter, anyOne: boolean): StoredRow[] {
    const { columns, order } = this.layout;
    const parameters = new Parameters();
    const { sql, exact } = where(filter, columns, parameters);
    const end = anyOne && exact ? 'LIMIT 1' : order && `ORDER BY ${order}`;
    return this.session.rows({ text: `${this.select} WHERE ${sql} ${end}`, values: parameters.values }).map((row) => ({
      id: row.slice(columns.length),
      values: columns.map((column, index) => column.parse(row[index] ?? null)),
    }));
  }

  write(changes: readonly RowChange[], receipt: WriteReceipt): WriteOutcome {
    let statements: Statement[];
    try {
      statements = this.statementsFor(changes, receipt);
    } catch (error) {
      return { refused: messageOf(error) };
    }
    try {
      return this.commit(statements, receipt);
    } catch (cause) {
      // A replay learns from the receipt whether it was.
      if (this.canReplay && isPassing(cause)) throw cause;
      throw new Error(`${messageOf(cause)}. The write may or may not have been made`, { cause });
    }
  }

  receipts(writer: string, after: number): WriteReceipt[] {
    if (!this.findReceiptTable()) return [];
    const text = `SELECT number, encode(note, 'hex') FROM ${this.receiptTable} WHERE writer = $1 AND number > $2`;
    return this.session
      .rows({ text, values: [writer, String(after)] })
      .map(([number, note]) => ({ writer, number: Number(number), note: Buffer.from(note ?? '', 'hex') }));
  }

  forget(writer: string, upTo: number): void {
    if (!this.hasReceiptTable) return;
    const text = `DELETE FROM ${this.receiptTable} WHERE writer = $1 AND number <= $2`;
    this.session.tryOnce({ text, values: [writer, String(upTo)] });
  }

  close(): void {
    this.session.close();
  }

  /** The receipt's key lets only one of several tries succeed, so a write that seems to fail may have been made. */
  private commit(statements: readonly Statement[], { writer, number }: WriteReceipt): WriteOutcome {
    const reply = this.findReceiptTable() ? this.session.run(statements) : this.createReceiptTable(statements);
    if ('rows' in reply) return 'done';
    const text = `SELECT FROM ${this.receiptTable} WHERE writer = $1 AND number = $2`;
    if (this.hasReceiptTable && this.session.rows({ text, values: [writer, String(number)] }).length > 0) return 'done';
    return 'problem' in reply ? { refused: reply.problem } : 'stale';
  }

  private findReceiptTable(): boolean {
    const text = 'SELECT WHERE to_regclass($1) IS NOT NULL';
    this.hasReceiptTable ||= this.session.rows({ text, values: [this.receiptTable] }).length > 0;
    return this.hasReceiptTable;
  }

  private createReceiptTable(then: readonly Statement[]) {
    const columns = 'writer text, number bigint, note bytea NOT NULL, PRIMARY KEY (writer, number)';
    const reply = this.session.run([
      CREATION_LOCK,
      { text: `CREATE TABLE IF NOT EXISTS ${this.receiptTable} (${columns})` },
    ]);
    if ('problem' in reply) return { ...reply, problem: `cannot create ${this.receiptTable}: ${reply.problem}` };
    this.hasReceiptTable = true;
    return this.session.run(then);
  }

  /** The first statement also stores the receipt, so that most writes are one exchange with the server. */
  private statementsFor(changes: readonly RowChange[], { writer, number, note }: WriteReceipt): Statement[] {
    const rows = changes.flatMap((change) => (change.kind === 'insert' ? [change.values] : []));
    const builders: ((parameters: Parameters) => string)[] =
      rows.length === changes.length
        ? [(parameters) => this.insert(rows, parameters)]
        : changes.map((change) => (parameters) => this.change(change, parameters));
    return builders.map((build, index) => {
      const parameters = new Parameters();
      let text = build(parameters);
      if (index === 0) {
        const receipt = [
          parameters.add(writer, 'text'),
          parameters.add(String(number), 'bigint'),
          parameters.add(note, 'bytea'),
        ];
        // A trigger may send an inserted row elsewhere, so only an update or a delete has to touch one.
        const ifTouched = changes[0]?.kind === 'insert' ? '' : 'FROM changed';
        text = `WITH changed AS (${text} RETURNING 1) INSERT INTO ${this.receiptTable} SELECT ${receipt.join(', ')} ${ifTouched}`;
      }
      return { text, values: parameters.values, needsRow: changes[index]?.kind !== 'insert' };
    });
  }

  private insert(rows: readonly (readonly unknown[])[], parameters: Parameters): string {
    const { name, columns } = this.layout;
    const lists = columns.map((column, index) =>
      parameters.add(
        rows.map((row) => column.spell(row[index])),
        'text[]',
      ),
    );
    return `INSERT INTO ${name} (${columns.map((column) => column.name).join(', ')})
      SELECT ${columns.map(({ sqlType }, index) => `c${index}::${sqlType}`).join(', ')}
      FROM unnest(${lists.join(', ')}) AS given (${columns.map((_, index) => `c${index}`).join(', ')})`;
  }

  private change(change: RowChange, parameters: Parameters): string {
    if (change.kind === 'insert') return this.insert([change.values], parameters);
    const { name, columns, hasRowIds } = this.layout;
    if (!hasRowIds) throw new Error(`${name} is not a plain table, so its rows cannot be changed`);
    const [place = null, contents = null] = change.id as string[];
    const row = `t.ctid = ${parameters.add(place, 'tid')} AND ${CONTENTS} = ${parameters.add(contents, 'bigint')}`;
    if (change.kind === 'delete') return `DELETE FROM ${name} t WHERE ${row}`;
    const set = change.set.map(([index, value]) => {
      const column = columns[index] as Column;
      return `${column.name} = ${parameters.add(column.spell(value), column.sqlType)}`;
    });
    return `UPDATE ${name} t SET ${set.join(', ')} WHERE ${row}`;
  }
}
