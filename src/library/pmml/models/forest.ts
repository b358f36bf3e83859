import { ALWAYS, type Threshold } from '../predicates.js';
import type { Prediction } from '../prediction.js';
import type { Tree, TreeNode } from './tree.js';

/** How many trees are walked in step, so that the processor waits for the memory of all at once. */
const LANES = 5;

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

type PayloadOf = (prediction: Prediction | null) => number;

/**
 * A choice between two neighbouring cells: `next` for a number up to the limit, and the one after it for a greater.
 * A leaf has its payload as its limit, and leads to itself, since it reads NaN.
 */
interface Cell {
  readonly limit: number;
  readonly slot: number;
  readonly next: number;
}

const LEAF_SLOT = -1;

/** The roots come first. Those that only fill a lane are leaves. */
function cellsOf(trees: readonly Tree[], roots: number, payloadOf: PayloadOf): Cell[] {
  const cells = Array.from({ length: roots }, (_root, next): Cell => ({ limit: 0, slot: LEAF_SLOT, next }));

  /** Writes the choice among the children of a node, from the child at `from` on. */
  function place(at: number, node: TreeNode, from: number, fallsBack: boolean): void {
    const child = node.children[from];
    if (!child) {
      cells[at] = { limit: payloadOf(from === 0 || fallsBack ? node.prediction : null), slot: LEAF_SLOT, next: at };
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
  return cells;
}

/** Trees that only compare numbers, in flat arrays, for rows in which none of those numbers is missing. */
export class Forest {
  /** For each tree, the payload of the leaf that the last walk reached. */
  readonly payloads: Float64Array;
  private readonly limits: Float64Array;
  /** A cell's `next`, above the `bits` that give the place of its number in `point`. */
  private readonly links: Int32Array;
  private readonly bits: number;
  private readonly slots: Int32Array;
  /** The numbers in those slots, and then NaN. */
  private readonly point: Float64Array;

  static of(trees: readonly (Tree | undefined)[], payloadOf: PayloadOf): Forest | undefined {
    const flat = trees.filter((tree): tree is Tree => tree?.root.predicate === ALWAYS && isFlat(tree.root));
    const forest = flat.length === trees.length ? new Forest(flat, payloadOf) : undefined;
    return forest && forest.links.length < 2 ** (31 - forest.bits) ? forest : undefined;
  }

  private constructor(trees: readonly Tree[], payloadOf: PayloadOf) {
    this.payloads = new Float64Array(Math.ceil(trees.length / LANES) * LANES);
    const cells = cellsOf(trees, this.payloads.length, payloadOf);
    const slots = [...new Set(cells.map(({ slot }) => slot))].filter((slot) => slot !== LEAF_SLOT);
    const places = new Map(slots.map((slot, place) => [slot, place]));
    this.slots = Int32Array.from(slots);
    this.point = new Float64Array(slots.length + 1).fill(Number.NaN);
    this.bits = 32 - Math.clz32(slots.length);
    this.limits = Float64Array.from(cells, ({ limit }) => limit);
    this.links = Int32Array.from(cells, ({ slot, next }) => (next << this.bits) | (places.get(slot) ?? slots.length));
  }

  /** Fills `payloads`, or gives false if a number is missing. */
  walk(numbers: Float64Array): boolean {
    const { limits, links, bits, payloads, slots, point } = this;
    for (let place = 0; place < slots.length; place++) {
      point[place] = numbers[slots[place] as number] as number;
      if (Number.isNaN(point[place])) return false;
    }
    for (let root = 0; root < payloads.length; root += LANES) {
      let a = root;
      let b = root + 1;
      let c = root + 2;
      let d = root + 3;
      let e = root + 4;
      // No step leads back, so an unchanged sum means that all stand on leaves.
      for (let before = -1, now = 0; now !== before; now = (a + b + c + d + e) | 0) {
        before = now;
        a = step(a, point, limits, links, bits);
        b = step(b, point, limits, links, bits);
        c = step(c, point, limits, links, bits);
        d = step(d, point, limits, links, bits);
        e = step(e, point, limits, links, bits);
      }
      payloads[root] = limits[a] as number;
      payloads[root + 1] = limits[b] as number;
      payloads[root + 2] = limits[c] as number;
      payloads[root + 3] = limits[d] as number;
      payloads[root + 4] = limits[e] as number;
    }
    return true;
  }
}

/** Adds the comparison instead of branching on it, since no processor can guess the way through a tree. */
function step(at: number, point: Float64Array, limits: Float64Array, links: Int32Array, bits: number): number {
  const link = links[at] as number;
  const isAbove = (point[link & ((1 << bits) - 1)] as number) > (limits[at] as number);
  return ((link >> bits) + +isAbove) | 0;
}
