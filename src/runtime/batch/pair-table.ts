import { hashPair } from './dictionary.js';

/** Numbers pairs of ids from 0, in the order of their first coming. Open addressing, at most half full. */
export class PairTable {
  size = 0;
  /** The two ids of each pair, by its number. It is as long as `slots`. */
  members = new Int32Array(16);
  /** A pair's number plus one, which leaves 0 for a free place. */
  private slots = new Int32Array(16);
  private shift = 28;

  /** Gives -1 for a pair that has no number, as for one that holds a -1. */
  find(a: number, b: number): number {
    return a < 0 || b < 0 ? -1 : (this.slots[this.slotOf(a, b)] as number) - 1;
  }

  intern(a: number, b: number): number {
    const slot = this.slotOf(a, b);
    if (this.slots[slot] !== 0) return (this.slots[slot] as number) - 1;
    const id = this.size++;
    this.slots[slot] = id + 1;
    this.members[2 * id] = a;
    this.members[2 * id + 1] = b;
    if (2 * this.size === this.slots.length) this.grow();
    return id;
  }

  get bytes(): number {
    return this.members.byteLength + this.slots.byteLength;
  }

  /** Where the pair is, or would go. */
  private slotOf(a: number, b: number): number {
    const { slots, members } = this;
    for (let slot = hashPair(a, b) >>> this.shift; ; slot = (slot + 1) & (slots.length - 1)) {
      const entry = slots[slot] as number;
      if (entry === 0 || (members[2 * entry - 2] === a && members[2 * entry - 1] === b)) return slot;
    }
  }

  private grow(): void {
    const members = new Int32Array(2 * this.members.length);
    const slots = new Int32Array(members.length);
    members.set(this.members);
    this.members = members;
    this.slots = slots;
    const shift = --this.shift;
    for (let id = 0; id < this.size; id++) {
      let slot = hashPair(members[2 * id] as number, members[2 * id + 1] as number) >>> shift;
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = id + 1;
    }
  }
}
