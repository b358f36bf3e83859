import { oneAtATime } from '../waiting.js';
import type { KeptError, NewError } from './entries.js';
import { deletePagesExcept, readPage, writePage } from './error-pages.js';

/** A page has records of at most this many consecutive ids. */
const PAGE_IDS = 1000;
/** It ends sooner once it has this many characters. */
const PAGE_TEXT = 2 * 2 ** 20;

/** A file of records, which never changes. */
interface Page {
  readonly first: number;
  readonly bytes: number;
  /** A bit for each id from `first` on, set while the record is kept. */
  held: bigint;
}

export interface SavedErrors {
  /** Those that are in no page. */
  readonly records: readonly KeptError[];
  readonly pages?: readonly (readonly [first: number, bytes: number, heldInHex: string])[];
  readonly lastId: number;
}

export const NO_ERRORS: SavedErrors = { records: [], lastId: 0 };

const sizeOf = ({ message, input = '' }: KeptError): number => message.length + input.length;
const bitOf = (id: number, first: number): bigint => 1n << BigInt(id - first);

function idsIn({ first, held }: Page): number[] {
  return [...held.toString(2)].reverse().flatMap((bit, offset) => (bit === '1' ? first + offset : []));
}

/**
 * An app's error records: the newest in memory, and the others in files. Only entries of the log change which there are,
 * so a replay gives each record the id that it had. A page that no checkpoint names yet is made again by that replay.
 */
export class ErrorStore {
  size: number;
  lastId: number;
  private readonly recent = new Map<number, KeptError>();
  private recentText = 0;
  /** Oldest first. */
  private readonly pages: Page[];
  private pageBytes: number;
  private lastRead: { readonly page: Page; readonly records: ReadonlyMap<number, KeptError> } | undefined;
  private readonly inTurn = oneAtATime();

  constructor(
    private readonly folder: string,
    { records, pages = [], lastId }: SavedErrors,
  ) {
    this.lastId = lastId;
    this.pages = pages.map(([first, bytes, held]) => ({ first, bytes, held: BigInt(`0x${held}`) }));
    this.pageBytes = this.pages.reduce((sum, { bytes }) => sum + bytes, 0);
    this.size = this.pages.reduce((sum, page) => sum + idsIn(page).length, 0);
    for (const record of records) this.keep(record);
  }

  /** About how much room they take. A page counts in full until its last record has gone. */
  get bytes(): number {
    return this.pageBytes + this.recentText;
  }

  get canSpill(): boolean {
    return this.recent.size >= PAGE_IDS || this.recentText >= PAGE_TEXT;
  }

  add(record: NewError): void {
    this.keep({ id: ++this.lastId, ...record });
  }

  has(id: number): boolean {
    return this.recent.has(id) || this.pageOf(id) !== undefined;
  }

  /** Throws a `HostError` if the record's page is damaged. */
  find(id: number): KeptError | undefined {
    const page = this.recent.has(id) ? undefined : this.pageOf(id);
    if (!page) return this.recent.get(id);
    if (this.lastRead?.page !== page)
      this.lastRead = { page, records: new Map(readPage(this.folder, page.first).map((each) => [each.id, each])) };
    return this.lastRead.records.get(id);
  }

  /** False if there was no such record. */
  remove(id: number): boolean {
    if (!this.dropRecent(id)) {
      const page = this.pageOf(id);
      if (!page) return false;
      page.held ^= bitOf(id, page.first);
      if (page.held === 0n) {
        this.pages.splice(this.pages.indexOf(page), 1);
        this.pageBytes -= page.bytes;
      }
    }
    this.size--;
    return true;
  }

  /** The lowest ids above `after`, as many as one page has. None only if there are no more. */
  idsAfter(after: number): number[] {
    for (const page of this.pages) {
      const ids = page.first + PAGE_IDS > after ? idsIn(page).filter((id) => id > after) : [];
      if (ids.length > 0) return ids;
    }
    return this.recentAfter(after).map(({ id }) => id);
  }

  save(): SavedErrors {
    const pages = this.pages.map(({ first, bytes, held }) => [first, bytes, held.toString(16)] as const);
    return { records: [...this.recent.values()], pages, lastId: this.lastId };
  }

  /** Moves records from memory to files, while there are enough for a page. No entry may be applied meanwhile. */
  spill(): Promise<void> {
    return this.inTurn(async () => {
      while (this.canSpill) {
        const records = this.recentAfter(0);
        const { id: first } = records[0] as KeptError;
        const bytes = await writePage(this.folder, first, records);
        this.pages.push({ first, bytes, held: records.reduce((bits, { id }) => bits | bitOf(id, first), 0n) });
        this.pageBytes += bytes;
        for (const { id } of records) this.dropRecent(id);
      }
    });
  }

  /** Deletes the files that are needed neither now nor by the checkpoint on disk. No later one may have been captured. */
  tidy({ pages = [] }: SavedErrors): Promise<void> {
    return this.inTurn(() =>
      deletePagesExcept(this.folder, [...pages.map(([first]) => first), ...this.pages.map(({ first }) => first)]),
    );
  }

  private keep(record: KeptError): void {
    this.recent.set(record.id, record);
    this.recentText += sizeOf(record);
    this.size++;
  }

  private dropRecent(id: number): boolean {
    const record = this.recent.get(id);
    if (record) this.recentText -= sizeOf(record);
    return this.recent.delete(id);
  }

  /** As many as a page can have. */
  private recentAfter(after: number): KeptError[] {
    const records: KeptError[] = [];
    let text = 0;
    for (const record of this.recent.values()) {
      if (record.id <= after) continue;
      if (text >= PAGE_TEXT || record.id >= (records[0] ?? record).id + PAGE_IDS) break;
      records.push(record);
      text += sizeOf(record);
    }
    return records;
  }

  private pageOf(id: number): Page | undefined {
    const page = this.pages.find((_, index) => (this.pages[index + 1]?.first ?? Number.POSITIVE_INFINITY) > id);
    return page && id >= page.first && id < page.first + PAGE_IDS && page.held & bitOf(id, page.first)
      ? page
      : undefined;
  }
}
