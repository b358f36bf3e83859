import { ALWAYS, type Threshold } from '../predicates.js';
import type { Prediction } from '../prediction.js';
import { EMPTY_SLOT } from '../scope.js';
import type { Tree, TreeNode } from './tree.js';

/** How many trees are walked in step, so that the processor waits for the memory of all at once. */
const LANES = 4;

/** The greatest double below `x`, which turns `< x` into `<=`. */
function justBelow(x: number): number {
  if (x === 0) return -Number.MIN_VALUE;
  const doubles = Float64Array.of(x);
  const bits = new BigInt64Array(doubles.buffer);
  bits[0] = (bits[0] ?? 0n) + (x > 0 ? -1n : 1n);
  return doubles[0] ?? x;
}

/** A threshold as `number > limit`, or its opposite. */
function splitOf({ slot, operator, limit }: Threshold) {
  const movesLimit = operator === 'lessThan' || operator === 'greaterOrEqual';
  return { slot, limit: movesLimit ? justBelow(limit) : limit, isAbove: operator.startsWith('greater') };
}

const isFlat = ({ children }: TreeNode): boolean =>
  children.every((child) => (child.predicate === ALWAYS || child.predicate.threshold) && isFlat(child));

/**
 * Trees that only compare numbers, in one block of memory, for rows in which none of those numbers is missing.
 * A cell has a limit, a slot and the place of two neighbouring cells: the first for numbers up to the limit, and the
 * second for those above. A leaf has its payload as its limit, and leads to itself, since its slot holds NaN.
 */
export class Forest {
  /** For each tree, the payload of the leaf that the last walk reached. */
  readonly payloads: Float64Array;
  private readonly limits: Float64Array;
  private readonly links: Int32Array;
  private readonly slots: Int32Array;

  static of(trees: readonly (Tree | undefined)[], payloadOf: (prediction: Prediction | null) => number) {
    const flat = trees.filter((tree): tree is Tree => tree?.root.predicate === ALWAYS && isFlat(tree.root));
    return flat.length === trees.length ? new Forest(flat, payloadOf) : undefined;
  }

  private constructor(trees: readonly Tree[], payloadOf: (prediction: Prediction | null) => number) {
    this.payloads = new Float64Array(Math.ceil(trees.length / LANES) * LANES);
    // The roots come first. Those that only fill a lane stay leaves.
    const cells = Array.from(this.payloads, (limit, next) => ({ limit, slot: EMPTY_SLOT, next }));

    /** Writes the choice among the children of a node, from the child at `from` on. */
    function place(at: number, node: TreeNode, from: number, fallsBack: boolean): void {
      const child = node.children[from];
      if (!child) {
        cells[at] = { limit: payloadOf(from === 0 || fallsBack ? node.prediction : null), slot: EMPTY_SLOT, next: at };
      } else if (!child.predicate.threshold) place(at, child, 0, fallsBack);
      else {
        const { slot, limit, isAbove } = splitOf(child.predicate.threshold);
        const next = cells.length;
        cells.length += 2;
        cells[at] = { limit, slot, next };
        place(next + Number(isAbove), child, 0, fallsBack);
        const sibling = node.children[from + 1];
        const other = sibling?.predicate.threshold && splitOf(sibling.predicate.threshold);
        const isOpposite = sibling && other?.slot === slot && other.limit === limit && other.isAbove !== isAbove;
        place(next + Number(!isAbove), isOpposite ? sibling : node, isOpposite ? 0 : from + 1, fallsBack);
      }
    }

    for (const [index, { root, fallsBack }] of trees.entries()) place(index, root, 0, fallsBack);
    this.limits = new Float64Array(2 * cells.length);
    this.links = new Int32Array(this.limits.buffer);
    for (const [at, { limit, slot, next }] of cells.entries()) {
      this.limits[2 * at] = limit;
      this.links[4 * at + 2] = slot;
      this.links[4 * at + 3] = next;
    }
    this.slots = Int32Array.from(new Set(cells.map(({ slot }) => slot))).filter((slot) => slot !== EMPTY_SLOT);
  }

  /** Fills `payloads`, or gives false if a number is missing. */
  walk(numbers: Float64Array): boolean {
    const { limits, links, payloads, slots } = this;
    for (let index = 0; index < slots.length; index++) if (Number.isNaN(numbers[slots[index] as number])) return false;
    for (let root = 0; root < payloads.length; root += LANES) {
      let [a, b, c, d] = [root, root + 1, root + 2, root + 3];
      // No step leads back, so an unchanged sum means that all four stand on leaves.
      for (let before = -1; a + b + c + d !== before; ) {
        before = a + b + c + d;
        a = step(a, numbers, limits, links);
        b = step(b, numbers, limits, links);
        c = step(c, numbers, limits, links);
        d = step(d, numbers, limits, links);
      }
      payloads[root] = limits[2 * a] as number;
      payloads[root + 1] = limits[2 * b] as number;
      payloads[root + 2] = limits[2 * c] as number;
      payloads[root + 3] = limits[2 * d] as number;
    }
    return true;
  }
}

/** Adds the comparison instead of branching on it, since no processor can guess the way through a tree. */
function step(at: number, numbers: Float64Array, limits: Float64Array, links: Int32Array): number {
  const isAbove = (numbers[links[(at << 2) | 2] as number] as number) > (limits[at << 1] as number);
  return ((links[(at << 2) | 3] as number) + +isAbove) | 0;
}
