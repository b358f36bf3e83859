import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MAX_LENGTH } from '../../library/shared/long-arrays.js';
import type { Batch } from '../../plan/relational/table-source.js';
import { ValueError } from '../../sdk/index.js';
import { once } from '../once.js';
import { type Holdings, holdingsOf, sizeOfBatch } from './memory.js';

/** The most of V8's limit that is for new objects only. How much is depends on the version and on the machine. */
const MOST_YOUNG_BYTES = 192 * 2 ** 20;
/** For the batches that are made between two checks. */
const RESERVE = 32 * 2 ** 20;
/** So little is not to blame, however full the heap is. */
const LEAST_REFUSED = 2 ** 24;
/** The share of the free heap that may be needed. It is less after a collection, so that one is not due again at once. */
const SHARE = { withGarbage: 0.8, without: 0.7 };

/** V8 hands this out only under a flag, and only to a new context. */
const collector = once((): (() => void) => {
  if (globalThis.gc) return globalThis.gc;
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  setFlagsFromString('--no-expose-gc');
  return collect;
});

/** The room for objects that last. V8 tells only the sum of that and the room for new ones. */
const capacity = once((): number => {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const megabytes = Number([...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1]);
  const limit = getHeapStatistics().heap_size_limit;
  return megabytes ? Math.min(megabytes * 2 ** 20, limit) : Math.max(limit - MOST_YOUNG_BYTES, limit / 2);
});

/** What a refused operator held is garbage that nearly fills the heap, and would hide the growth of the next one. */
let isLittered = false;

/**
 * Stops an operator that cannot spill before V8 would abort the process. It watches the real heap, since an estimate is
 * slow to make and counts a table's texts again for each row that shares them. But the rest of the program may have
 * grown meanwhile, so the operator is never blamed for more than its estimate.
 */
export class HeapWatch {
  /** The bytes in use that are not the operator's: at first, the least that was seen. */
  private others = Number.POSITIVE_INFINITY;
  /** The bytes in large objects that are known not to be the operator's. */
  private otherLargeObjects = 0;
  /** As in the last estimate. */
  private small = 0;

  constructor(
    /** The subject of the message. */
    private readonly what: string,
    private readonly advice: string,
  ) {}

  /** For the `rows` in `batches`, which will each take `bytesEach` more, in arrays as long as all of them. */
  checkRows(batches: readonly Batch[], rows: number, bytesEach: number): void {
    if (rows > MAX_LENGTH)
      throw new ValueError(`${this.what} would hold more than ${MAX_LENGTH} rows. ${this.advice}.`);
    const estimate = (): Holdings => holdingsOf(batches, sizeOfBatch);
    this.check((held) => held + rows * bytesEach, estimate);
  }

  /** For arrays and maps that go on growing. */
  checkGrowth(estimate: () => Holdings): void {
    this.check((held) => (held < LEAST_REFUSED / 3 ? held : held + this.nextGrowth(held)), estimate);
  }

  /** After a check: whether the operator could hold this much and be far from a refusal. */
  hasEasyRoomFor(bytes: number): boolean {
    return 2 * bytes <= this.room(SHARE.without);
  }

  /** A large array is there three times while it moves or is sorted. The arrays of like groups grow by half, all at once. */
  private nextGrowth(held: number): number {
    const large = Math.min(held, largeObjectBytes() - this.otherLargeObjects);
    return Math.max(2 * large, (held - this.small) / 2, 0);
  }

  /** `peakOf` gives the most bytes that finishing would take, from those that are held now. */
  private check(peakOf: (held: number) => number, estimate: () => Holdings): void {
    if (isLittered) collector()();
    isLittered = false;
    if (this.fits(peakOf, SHARE.withGarbage)) return;
    // Estimating makes garbage, so it comes first.
    const holdings = estimate();
    collector()();
    this.disownAllBut(holdings);
    if (this.fits(peakOf, SHARE.without)) return;
    isLittered = true;
    const more = 'or give Node more memory, as with NODE_OPTIONS=--max-old-space-size=8192';
    throw new ValueError(`${this.what} would not fit in memory, and cannot spill to disk. ${this.advice}, ${more}.`);
  }

  private fits(peakOf: (held: number) => number, share: number): boolean {
    const used = getHeapStatistics().used_heap_size;
    this.others = Math.min(this.others, used);
    return peakOf(used - this.others) <= this.room(share);
  }

  private room(share: number): number {
    return Math.max(LEAST_REFUSED, share * (capacity() - RESERVE - this.others));
  }

  private disownAllBut({ all, large, small }: Holdings): void {
    this.others = Math.max(this.others, getHeapStatistics().used_heap_size - all);
    this.otherLargeObjects = Math.max(largeObjectBytes() - large, 0);
    this.small = small;
  }
}

function largeObjectBytes(): number {
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => space_name.endsWith('large_object_space'));
  return spaces.reduce((sum, { space_used_size }) => sum + space_used_size, 0);
}
