import { messageOf } from '../../sdk/index.js';
import { type ErrorPage, HostError, type StoredError } from '../api.js';
import type { KeptError, NewError } from '../store/entries.js';
import type { Journal } from './journal.js';
import type { Requests } from './requests.js';
import type { Started, Worker } from './startup.js';

/** A listing ends once its events have this many characters. */
const MOST_LISTED = 16 * 2 ** 20;

/** Stores error records through the log, and lists, resends and discards them. */
export class ErrorDesk {
  private lastLogged = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly worker: Worker,
    private readonly started: Started,
    private readonly journal: Journal,
    private readonly requests: Requests,
  ) {
    started.inbox.onFirst = () => this.storeSoon();
  }

  /** What the disk refuses stays in memory for the next try. */
  storeSoon(): void {
    if (!this.started.inbox.isEmpty) this.store().catch(() => {});
    else this.spillSoon();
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
          this.spillSoon();
        },
        undo: () => inbox.putBack(records),
      };
    });
  }

  list(after: number, limit: number): Promise<ErrorPage> {
    const { errors } = this.started.machine;
    return this.journal.alone(() => {
      const records: StoredError[] = [];
      let text = 0;
      for (let ids = errors.idsAfter(after); ids.length > 0; ids = errors.idsAfter(ids.at(-1) as number)) {
        for (const id of ids) {
          if (records.length >= limit || text >= MOST_LISTED) return { records, total: errors.size };
          const kept = errors.find(id) as KeptError;
          const { address: _, ...record } = kept;
          records.push({ ...record, obstacle: this.obstacleTo(kept) });
          text += record.input?.length ?? 0;
        }
      }
      return { records, total: errors.size };
    });
  }

  resend(ids: readonly number[] | undefined): Promise<number> {
    const { machine, program } = this.started;
    const isFit = (id: number): boolean => {
      const obstacle = this.obstacleTo(machine.errors.find(id) as KeptError);
      if (obstacle && ids) throw new HostError('invalid', `Error record ${id} cannot be sent again: ${obstacle}`);
      return !obstacle;
    };
    return this.inPortions(ids, async (portion) => {
      if (program.refusal) throw new HostError('unavailable', program.refusal);
      await this.requests.requireRoom();
      return this.commit('resend', () => portion().filter(isFit));
    });
  }

  discard(ids: readonly number[] | undefined): Promise<number> {
    return this.inPortions(ids, (portion) => this.commit('discard', portion));
  }

  /** Events wait for this, so that records cannot fill the memory faster than they leave it. */
  private spillSoon(): void {
    const { errors } = this.started.machine;
    if (errors.canSpill) this.journal.alone(() => errors.spill()).catch(() => {});
  }

  private obstacleTo(record: KeptError): string | undefined {
    this.started.pulse.beat();
    try {
      return void this.started.machine.readAgain(record);
    } catch (error) {
      return messageOf(error);
    }
  }

  /** The given ids are one portion, for all or none. Without any, it takes all that there are now, a page at a time. */
  private async inPortions(
    ids: readonly number[] | undefined,
    take: (portion: () => readonly number[]) => Promise<number>,
  ): Promise<number> {
    const { errors } = this.started.machine;
    // Records that are on their way to the disk must be among "all".
    const last = await this.journal.alone(() => errors.lastId);
    if (ids) {
      return take(() => {
        const missing = ids.find((id) => !errors.has(id));
        if (missing !== undefined) throw new HostError('not-found', `There is no error record ${missing}`);
        return ids.toSorted((a, b) => a - b);
      });
    }
    let count = 0;
    for (let after = 0; after < last; ) {
      count += await take(() => {
        const portion = errors.idsAfter(after).filter((id) => id <= last);
        after = portion.at(-1) ?? last;
        return portion;
      });
    }
    return count;
  }

  private commit(kind: 'resend' | 'discard', ids: () => readonly number[]): Promise<number> {
    return this.journal.commit(() => ({
      entry: { kind, ids: ids() },
      apply: (logged) => this.started.machine.apply(logged),
    }));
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
