import type { Pushdown } from '../../plan/pushdown.js';
import { type Filter, messageOf, type RowChange, type StoredRow, type StoreTable } from '../../sdk/index.js';
import type { Event } from '../event.js';
import { ALL_ROWS, fillFilter, NO_ROWS } from './filter.js';
import type { StoreJournal } from './journal.js';

/** How often a change is worked out afresh while other clients keep changing its rows. */
const ATTEMPTS = 100;
const STALE = 'other clients keep changing the row, or the store does not let it be changed';

/** A table whose rows are in a store, as generated code sees it. */
export class ExternalTable {
  /** Set while the app runs. */
  connection: { readonly table: StoreTable; readonly journal: StoreJournal } | undefined;

  constructor(private readonly name: string) {}

  /** Rows among which are all that meet the conditions, or with `anyOne` at least one of them. */
  find({ shape, exact }: Pushdown, probes: () => readonly unknown[], anyOne: boolean): readonly StoredRow[] {
    let filter: Filter;
    try {
      filter = fillFilter(shape, probes());
    } catch {
      // The conditions may never have reached the part that failed. Testing each row will tell.
      return this.read(shape, ALL_ROWS, false);
    }
    return filter === NO_ROWS ? [] : this.read(shape, filter, anyOne && exact);
  }

  insert(values: readonly unknown[]): void {
    const [problem] = this.apply([{ kind: 'insert', values }], ATTEMPTS) ?? [];
    if (problem) throw problem;
  }

  /** Inserts a chunk in one write. Gives the events that are left, to be tried one at a time. */
  insertAll(events: readonly Event[], report: (event: Event, error: unknown) => void): readonly Event[] {
    if (events.length < 2) return events;
    try {
      return this.write(events.map(({ values }) => ({ kind: 'insert', values }))) === 'done' ? [] : events;
    } catch (error) {
      for (const event of events) report(event, error);
      return [];
    }
  }

  /** Gives an error for each change that was refused, or nothing if the changes must be worked out afresh. */
  apply(changes: readonly RowChange[], attempt: number, insertsIfAbsent = false): Error[] | undefined {
    const outcome = changes.length > 0 ? this.write(changes) : 'done';
    if (outcome === 'done') return [];
    // Another client may have inserted the row since it was found to be absent.
    if (outcome === 'stale' ? attempt < ATTEMPTS : insertsIfAbsent && attempt === 1) return undefined;
    if (outcome === 'stale' || changes.length === 1) return [this.error(outcome === 'stale' ? STALE : outcome.refused)];
    return changes.flatMap((change) => this.apply([change], ATTEMPTS) ?? []);
  }

  private read(shape: Pushdown['shape'], filter: Filter, anyOne: boolean): readonly StoredRow[] {
    // The shape keeps one query from getting another's rows, where a changed version replays the log.
    const request = `read ${this.name} ${JSON.stringify(shape)}`;
    return this.use((table, journal) => journal.read(request, () => table.find(filter, anyOne)));
  }

  private write(changes: readonly RowChange[]): ReturnType<StoreTable['write']> {
    const request = `write ${this.name}`;
    return this.use((table, journal) => journal.write(request, (receipt) => table.write(changes, receipt)));
  }

  private use<Result>(work: (table: StoreTable, journal: StoreJournal) => Result): Result {
    if (!this.connection) throw this.error('its store is not open: await app.start() first');
    try {
      return work(this.connection.table, this.connection.journal);
    } catch (error) {
      throw this.error(messageOf(error));
    }
  }

  private error(problem: string): Error {
    return new Error(`Table ${this.name}: ${problem}`);
  }
}
