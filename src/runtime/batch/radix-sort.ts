/** Up to this many rows are sorted by insertion. */
const FEW_ROWS = 20;
const MAX_DIGIT_BITS = 11;
/** Where the two halves of a double lie in memory. */
const HIGH = new Uint32Array(Float64Array.of(1).buffer)[0] === 0 ? 1 : 0;
const LOW = 1 - HIGH;

/**
 * Sorts stretches of `rows` by the numbers that the caller has put beside them in `ranks`, keeping ties in order.
 * A stretch is dealt into buckets by the leading bits in which its ranks differ, and each bucket likewise.
 */
export class RadixSort {
  /** Never NaN or -0. */
  readonly ranks: Float64Array;
  private readonly words: Int32Array;
  private readonly spareRanks: Float64Array;
  private readonly spareRows: Uint32Array;
  private readonly digits: Uint16Array;
  private readonly ends = new Uint32Array(2 ** MAX_DIGIT_BITS);

  constructor(private readonly rows: Uint32Array) {
    this.ranks = new Float64Array(rows.length);
    this.words = new Int32Array(this.ranks.buffer);
    this.spareRanks = new Float64Array(rows.length);
    this.spareRows = new Uint32Array(rows.length);
    this.digits = new Uint16Array(rows.length);
  }

  sort(start: number, end: number): void {
    const pending = [start, end];
    while (pending.length > 0) {
      const to = pending.pop() as number;
      const from = pending.pop() as number;
      const buckets = this.findDigits(from, to);
      if (buckets === 0) continue;
      this.deal(from, to, buckets);
      for (let digit = 0, first = from; digit < buckets; digit++) {
        const last = this.ends[digit] as number;
        if (last - first > FEW_ROWS) pending.push(first, last);
        else if (last - first > 1) this.insertionSort(first, last);
        first = last;
      }
    }
  }

  /** Fills `digits`, and gives how many different ones there can be: 0 if all ranks are equal. */
  private findDigits(from: number, to: number): number {
    const { words, digits } = this;
    let high = 0;
    let low = 0;
    for (let at = from; at < to; at++) {
      high |= (words[2 * at + HIGH] as number) ^ (words[2 * from + HIGH] as number);
      low |= (words[2 * at + LOW] as number) ^ (words[2 * from + LOW] as number);
    }
    if (high === 0 && low === 0) return 0;
    const half = high === 0 ? LOW : HIGH;
    const bits = Math.min(MAX_DIGIT_BITS, 32 - Math.clz32(to - from));
    const shift = Math.max(0, 32 - Math.clz32(high || low) - bits);
    const mask = (1 << bits) - 1;
    const signBit = half === HIGH ? 1 << 31 : 0;
    for (let at = from; at < to; at++) {
      // A double's bits order it as an unsigned number once the sign is flipped, or for a negative one all of them.
      const flip = ((words[2 * at + HIGH] as number) >> 31) | signBit;
      digits[at] = (((words[2 * at + half] as number) ^ flip) >>> shift) & mask;
    }
    return mask + 1;
  }

  /** Leaves in `ends` where each digit's bucket ends. */
  private deal(from: number, to: number, buckets: number): void {
    const { rows, ranks, spareRows, spareRanks, digits, ends } = this;
    ends.fill(0, 0, buckets);
    for (let at = from; at < to; at++) (ends[digits[at] as number] as number)++;
    for (let digit = 0, position = from; digit < buckets; digit++) {
      const count = ends[digit] as number;
      ends[digit] = position;
      position += count;
    }
    for (let at = from; at < to; at++) {
      const position = (ends[digits[at] as number] as number)++;
      spareRanks[position] = ranks[at] as number;
      spareRows[position] = rows[at] as number;
    }
    for (let at = from; at < to; at++) {
      ranks[at] = spareRanks[at] as number;
      rows[at] = spareRows[at] as number;
    }
  }

  private insertionSort(from: number, to: number): void {
    const { rows, ranks } = this;
    for (let next = from + 1; next < to; next++) {
      const rank = ranks[next] as number;
      const row = rows[next] as number;
      let gap = next;
      for (; gap > from && (ranks[gap - 1] as number) > rank; gap--) {
        ranks[gap] = ranks[gap - 1] as number;
        rows[gap] = rows[gap - 1] as number;
      }
      ranks[gap] = rank;
      rows[gap] = row;
    }
  }
}
