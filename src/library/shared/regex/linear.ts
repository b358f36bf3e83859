import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { childrenOf, isBulky, type Match, type Node, type Search, someNode, sourceOf } from './tree.js';

/** RE2 writes counted repetitions out, and refuses more than this many copies. */
const MOST_COPIES = 1000;

/** The pattern for re2js, whose search takes time in proportion to the text. It loads when it first searches. */
export class Linear {
  /** The size of the pattern as RE2 writes it out. */
  readonly size: number;
  private readonly possible: boolean;
  private compiled: RE2JS | undefined;

  constructor(private readonly root: Node) {
    this.size = sizeOf(root);
    this.possible =
      copiesIn(root) <= MOST_COPIES &&
      !isBulky(root) &&
      !someNode(root, ({ kind }) => kind === 'look' || kind === 'atomic' || kind === 'backreference');
  }

  /** Whether RE2 can run the pattern, and its anchors mean the same as Java's in this text. */
  suits(text: string): boolean {
    return this.possible && !someNode(this.root, (node) => node.kind === 'anchor' && !!node.linear.unless?.test(text));
  }

  readonly search: Search = (text, from) => {
    const re2js: typeof import('re2js') = createRequire(import.meta.url)('re2js');
    this.compiled ??= re2js.RE2JS.compile(sourceOf(this.root, 'linear'));
    const matcher = this.compiled.matcher(text);
    if (!matcher.find(from)) return null;
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? undefined);
    return Object.assign(groups, { index: matcher.start() }) as unknown as Match;
  };
}

function timesOf(node: Node): number {
  return node.kind === 'repeat' ? Math.max(1, Number.isFinite(node.max) ? node.max : node.min) : 1;
}

function copiesIn(node: Node): number {
  return timesOf(node) * childrenOf(node).reduce((most, child) => Math.max(most, copiesIn(child)), 1);
}

function sizeOf(node: Node): number {
  return timesOf(node) * childrenOf(node).reduce((sum, child) => sum + sizeOf(child), 1);
}
