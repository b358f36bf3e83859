import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../codegen/build.js';
import type { AppPlan, StorePlan, TablePlan } from '../plan/app.js';
import { StoreJournal } from '../runtime/external/journal.js';
import { type Logger, messageOf, type StoreContext, type StoreTable } from '../sdk/index.js';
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

  lacksAnyOf(plan: AppPlan): boolean {
    return storedIn(plan).some((stored) => !this.find(stored));
  }

  async open(plan: AppPlan): Promise<void> {
    await this.forEachNew(plan, async (stored, ctx) => {
      this.opened.set(await stored.store.entry.definition.callbacks.open(ctx), stored);
    });
    this.journal.readReceipts();
  }

  /** Rejects as `open` would, as far as the stores can tell without changing anything. True if it would create a table. */
  async probe(plan: AppPlan): Promise<boolean> {
    let creates = false;
    await this.forEachNew(plan, async ({ store }, ctx) => {
      if ((await store.entry.definition.callbacks.probe?.(ctx)) === true) creates = true;
    });
    return creates;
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

  private async forEachNew(plan: AppPlan, work: (stored: Stored, ctx: StoreContext) => unknown): Promise<void> {
    const canReplay = this.journal.onOutage !== undefined;
    for (const stored of storedIn(plan)) {
      if (this.find(stored)) continue;
      const { name, store, ...layout } = stored;
      try {
        await work(stored, { ...layout, table: name, options: store.options, log: this.log, canReplay });
      } catch (cause) {
        const message = `The ${store.entry.name} store of ${name} did not open: ${messageOf(cause)}`;
        throw new ConnectorError(message, store.span, { cause });
      }
    }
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
