import { messageOf } from '../../sdk/index.js';
import { type ErrorPage, HostError, type StoredError } from '../api.js';
import type { NewError } from '../store/entries.js';
import type { Journal } from './journal.js';
import type { Started, Worker } from './startup.js';

/** Stores error records through the log, and lists, resends and discards them. */
export class ErrorDesk {
  private lastLogged = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly worker: Worker,
    private readonly started: Started,
    private readonly journal: Journal,
  ) {
    started.inbox.onFirst = () => this.storeSoon();
  }

  /** What the disk refuses stays in the inbox for the next try. */
  storeSoon(): void {
    if (!this.started.inbox.isEmpty) this.store().catch(() => {});
  }

  /** Resolves once each record that has been raised is on disk. */
  async store(): Promise<void> {
    const { inbox, machine } = this.started;
    if (inbox.isEmpty) await this.journal.alone(() => {});
    if (inbox.isEmpty) return;
    await this.journal.commit(() => {
      const records = inbox.take();
      return {
        entry: { kind: 'errors', records },
        apply: (logged) => {
          machine.apply(logged);
          this.mention(records);
        },
        undo: () => inbox.putBack(records, this.worker.limits.errorRecords),
      };
    });
  }

  list(after: number, limit: number): Promise<ErrorPage> {
    return this.journal.alone(() => this.started.machine.errors.page(after, limit));
  }

  resend(ids: readonly number[] | undefined): Promise<number> {
    return this.commit('resend', ids, (record) => {
      try {
        this.started.machine.readAgain(record);
        return true;
      } catch (cause) {
        if (!ids) return false;
        throw new HostError('invalid', `Error record ${record.id} cannot be sent again: ${messageOf(cause)}`);
      }
    });
  }

  discard(ids: readonly number[] | undefined): Promise<number> {
    return this.commit('discard', ids, () => true);
  }

  private async commit(
    kind: 'resend' | 'discard',
    ids: readonly number[] | undefined,
    isFit: (record: StoredError) => boolean,
  ): Promise<number> {
    const { machine } = this.started;
    const find = (id: number): StoredError => {
      const record = machine.errors.find(id);
      if (record) return record;
      throw new HostError('not-found', `There is no error record ${id}`);
    };
    // Records that are on their way to the disk must be among "all".
    await this.journal.alone(() => {});
    return this.journal.commit(() => {
      const records = (ids?.map(find) ?? machine.errors.save().records).filter(isFit);
      return { entry: { kind, ids: records.map(({ id }) => id) }, apply: (logged) => machine.apply(logged) };
    });
  }

  /** At most one line in ten seconds, since each event may fail. */
  private mention([first]: readonly NewError[]): void {
    if (!first || performance.now() - this.lastLogged < 10_000) return;
    this.lastLogged = performance.now();
    this.worker.logger.warn(
      `An error record was stored (${this.started.machine.errors.size} are kept): ${first.message}`,
    );
  }
}
