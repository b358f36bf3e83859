import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../codegen/build.js';
import type { AppPlan, StorePlan, TablePlan } from '../plan/app.js';
import { StoreJournal } from '../runtime/external/journal.js';
import { type Logger, messageOf, type StoreTable } from '../sdk/index.js';
import { ConnectorError } from './connections.js';

type Stored = TablePlan & { readonly store: StorePlan };

function storedIn({ tables }: AppPlan): Stored[] {
  return [...tables.values()].filter((table): table is Stored => table.store !== undefined);
}

function identityOf({ store, ...layout }: Stored): unknown {
  return [layout, store.entry.definition, store.options];
}

/** The open stores of an app's tables. One that a new version leaves as it was stays open. */
export class TableStores {
  readonly journal: StoreJournal;
  private readonly opened = new Map<StoreTable, Stored>();
  private readonly closing: Promise<unknown>[] = [];

  constructor(private readonly log: Logger) {
    this.journal = new StoreJournal(log, () => [...this.opened.keys()]);
  }

  async open(plan: AppPlan): Promise<void> {
    for (const stored of storedIn(plan)) {
      if (this.find(stored)) continue;
      const { name, store, ...layout } = stored;
      const ctx = { ...layout, table: name, options: store.options, log: this.log };
      try {
        this.opened.set(await store.entry.definition.callbacks.open(ctx), stored);
      } catch (cause) {
        const message = `The ${store.entry.name} store of ${name} did not open: ${messageOf(cause)}`;
        throw new ConnectorError(message, store.span, { cause });
      }
    }
  }

  /** Gives a version its tables, which have been opened, and closes all others. */
  handTo({ plan, stores }: Environment): void {
    const used = storedIn(plan).map((stored) => {
      const table = this.find(stored);
      stores.external(stored.name).connection = table && { table, journal: this.journal };
      return table;
    });
    for (const table of this.opened.keys()) if (!used.includes(table)) this.closeTable(table);
  }

  async close(): Promise<void> {
    this.journal.close();
    for (const table of this.opened.keys()) this.closeTable(table);
    await Promise.all(this.closing);
  }

  private find(stored: Stored): StoreTable | undefined {
    return [...this.opened].find(([, other]) => isDeepStrictEqual(identityOf(other), identityOf(stored)))?.[0];
  }

  private closeTable(table: StoreTable): void {
    const warn = (error: unknown): void => this.log.warn(`A store did not close: ${messageOf(error)}`);
    this.opened.delete(table);
    this.closing.push((async () => table.close?.())().catch(warn));
  }
}
