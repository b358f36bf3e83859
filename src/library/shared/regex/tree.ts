import { ANY, type CharSet, union } from './char-set.js';

/** A pattern with its flags worked in, so that each node means the same wherever it stands. */
export type Node =
  | { readonly kind: 'set'; readonly set: CharSet }
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Node[] }
  | { readonly kind: 'capture'; readonly group: number; readonly body: Node }
  | { readonly kind: 'atomic'; readonly body: Node }
  | { readonly kind: 'look'; readonly behind: boolean; readonly negated: boolean; readonly body: Node }
  | { readonly kind: 'backreference'; readonly group: number; readonly fold: 'none' | 'ascii' | 'unicode' }
  | Repeat
  | Anchor;

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: Node;
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
}

export interface Anchor {
  readonly kind: 'anchor';
  /** The test in JavaScript's syntax. */
  readonly source: string;
  /** The nearest test in RE2's syntax, and what a text must not contain for the two to agree. */
  readonly linear: { readonly source: string; readonly unless?: RegExp };
}

export interface Pattern {
  readonly root: Node;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

/** The text of each group, with the whole match as group 0, and where the match starts. */
export type Match = readonly (string | undefined)[] & { readonly 0: string; readonly index: number };

/** Looks for the first match from a position on. */
export type Search = (text: string, from: number) => Match | null;

export const TEXT_START: Anchor = { kind: 'anchor', source: '^', linear: { source: '^' } };
export const TEXT_END: Anchor = { kind: 'anchor', source: '$', linear: { source: '$' } };

export function childrenOf(node: Node): readonly Node[] {
  if ('items' in node) return node.items;
  return 'body' in node ? [node.body] : [];
}

export function someNode(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || childrenOf(node).some((child) => someNode(child, test));
}

/** The fewest and the most code points that a node can match. */
export function widthOf(node: Node): readonly [min: number, max: number] {
  switch (node.kind) {
    case 'set':
      return [1, 1];
    case 'anchor':
    case 'look':
      return [0, 0];
    case 'backreference':
      return [0, Number.POSITIVE_INFINITY];
    case 'capture':
    case 'atomic':
      return widthOf(node.body);
    case 'repeat': {
      const [min, max] = widthOf(node.body);
      return [min * node.min, max && node.max && max * node.max];
    }
    case 'sequence':
      return node.items.map(widthOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
    case 'choice':
      return node.items.map(widthOf).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
  }
}

/** The characters that can come first, from the start of `node` on, if those of `follow` can come after it. */
export function firstOf(node: Node, follow: CharSet): CharSet {
  switch (node.kind) {
    case 'set':
      return node.set;
    case 'anchor':
    case 'look':
      return follow;
    case 'backreference':
      return ANY;
    case 'sequence':
      return node.items.reduceRight((after, item) => firstOf(item, after), follow);
    case 'repeat':
      return union([firstOf(node.body, follow), node.min === 0 ? follow : []]);
    default:
      return union(childrenOf(node).map((child) => firstOf(child, follow)));
  }
}

const MOST_RANGES = 50_000;

/** Whether its classes would take another engine long to compile. */
export function isBulky(root: Node): boolean {
  let ranges = 0;
  return someNode(root, (node) => {
    if (node.kind === 'set') ranges += node.set.length;
    // A word boundary has four classes of all letters.
    if (node.kind === 'anchor' && node.source.includes('\\p')) ranges += 4000;
    return ranges > MOST_RANGES;
  });
}

export function startsAnchored(node: Node): boolean {
  if (node.kind === 'capture') return startsAnchored(node.body);
  if (node.kind === 'choice') return node.items.every(startsAnchored);
  return node.kind === 'sequence' ? node.items.slice(0, 1).some(startsAnchored) : node === TEXT_START;
}

/** Writes a node for JavaScript (with the `u` flag) or for RE2. The caller has checked that the engine can run it. */
export function sourceOf(node: Node, engine: 'native' | 'linear'): string {
  const inner = childrenOf(node).map((child) => sourceOf(child, engine));
  switch (node.kind) {
    case 'set': {
      const spell = (code: number): string => `\\${engine === 'native' ? 'u' : 'x'}{${code.toString(16)}}`;
      const ranges = node.set.map(([first, last]) => spell(first) + (first === last ? '' : `-${spell(last)}`));
      return ranges.length > 0 ? `[${ranges.join('')}]` : String.raw`[^\s\S]`;
    }
    case 'sequence':
      return inner.join('');
    case 'choice':
      return `(?:${inner.join('|')})`;
    case 'capture':
      return `(${inner})`;
    case 'look':
      return `(?${node.behind ? '<' : ''}${node.negated ? '!' : '='}${inner})`;
    case 'repeat':
      return `(?:${inner}){${node.min},${Number.isFinite(node.max) ? node.max : ''}}${node.lazy ? '?' : ''}`;
    case 'anchor':
      return engine === 'linear' ? node.linear.source : node.source;
    default:
      throw new Error(`Only the backtracker runs a node of the kind ${node.kind}`);
  }
}
