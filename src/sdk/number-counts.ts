const FEWEST_SLOTS = 4;

/** Stands for every table that has not been allocated yet. Nothing writes to it. */
const NO_CELLS = vacantCells(1);

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** A plain array of doubles costs far less to make and to hold than a small typed array. */
function vacantCells(slots: number): number[] {
  // V8 would check every read of a `new Array(length)` for holes, even after `fill`.
  let cells = [Number.NaN, Number.NaN];
  while (cells.length < 2 * slots) cells = cells.concat(cells);
  return cells;
}

/** Where the search for a value starts, before it is cut to the table's size. */
function hash(value: number): number {
  // Adding zero turns -0 into 0.
  double[0] = value + 0;
  const mixed = Math.imul((halves[0] as number) ^ Math.imul(halves[1] as number, 0x85ebca6b), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 16), 0x9e3779b1) >>> 1;
}

/**
 * Counts numbers other than NaN. A `Map` would box each of them; this is an open-addressing table, at most half full,
 * in which a value and its count lie side by side and NaN marks a vacant slot.
 */
export class NumberCounts {
  distinct = 0;
  private cells = NO_CELLS;
  /** Keeps the top bits of a hash, which are its best: as many as index a cell. */
  private shift = 30;

  count(value: number): number {
    const cell = this.find(value);
    return this.cells[cell] === value ? (this.cells[cell + 1] as number) : 0;
  }

  add(value: number, times: number): void {
    if (4 * this.distinct >= this.cells.length - 2) this.resize(Math.max(FEWEST_SLOTS, this.cells.length));
    const { cells } = this;
    const cell = this.find(value);
    if (cells[cell] === value) {
      (cells[cell + 1] as number) += times;
    } else {
      cells[cell] = value + 0;
      cells[cell + 1] = times;
      this.distinct++;
    }
  }

  /** False if the value was not there. */
  remove(value: number): boolean {
    const { cells } = this;
    const cell = this.find(value);
    if (cells[cell] !== value) return false;
    if (--(cells[cell + 1] as number) === 0) this.vacate(cell);
    return true;
  }

  /** Values and counts, in no useful order. */
  entries(): [number, number][] {
    const entries: [number, number][] = [];
    for (let cell = 0; cell < this.cells.length; cell += 2) {
      const value = this.cells[cell] as number;
      if (!Number.isNaN(value)) entries.push([value, this.cells[cell + 1] as number]);
    }
    return entries;
  }

  /** The cell that holds the value, or the vacant one where it belongs. */
  private find(value: number): number {
    const { cells } = this;
    const mask = cells.length - 2;
    let cell = (hash(value) >>> this.shift) & mask;
    while (cells[cell] !== value && !Number.isNaN(cells[cell])) cell = (cell + 2) & mask;
    return cell;
  }

  /** Moves later values back into the gap, so that no search stops short of them. */
  private vacate(cell: number): void {
    const { cells, shift } = this;
    const mask = cells.length - 2;
    let gap = cell;
    for (let next = (gap + 2) & mask; !Number.isNaN(cells[next]); next = (next + 2) & mask) {
      const value = cells[next] as number;
      const home = (hash(value) >>> shift) & mask;
      if (((next - home) & mask) < ((next - gap) & mask)) continue;
      cells[gap] = value;
      cells[gap + 1] = cells[next + 1] as number;
      gap = next;
    }
    cells[gap] = Number.NaN;
    this.distinct--;
    const slots = cells.length >> 1;
    if (slots > 4 * FEWEST_SLOTS && 16 * this.distinct < slots) this.resize(slots >> 2);
  }

  private resize(slots: number): void {
    const old = this.cells;
    this.cells = vacantCells(slots);
    this.shift = Math.clz32(slots) - 1;
    for (let from = 0; from < old.length; from += 2) {
      const value = old[from] as number;
      if (Number.isNaN(value)) continue;
      const cell = this.find(value);
      this.cells[cell] = value;
      this.cells[cell + 1] = old[from + 1] as number;
    }
  }
}
