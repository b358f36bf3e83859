import { type CharSet, intersection, union } from './char-set.js';
import {
  childrenOf,
  firstOf,
  isBulky,
  type Node,
  type Repeat,
  someNode,
  sourceOf,
  startsAnchored,
  widthOf,
} from './tree.js';

/** The most steps that JavaScript's engine may need in the worst case, since nothing can stop it once it runs. */
const MOST_STEPS = 1e8;
/** Its backtracking stack is limited too. */
const LONGEST_TEXT = 2 ** 20;
const MOST_NODES = 2000;

/** An upper bound that grows with the length of the text. */
type Bound = (length: number) => number;

export interface Native {
  /** Global, so that `lastIndex` says where to start. */
  readonly expression: RegExp;
  /** Up to this length, no text can make finding all matches take long. */
  readonly longestText: number;
}

/** The pattern for JavaScript's own engine, if that gives Java's results. */
export function nativeFor(root: Node): Native | undefined {
  if (sizeOf(root) > MOST_NODES || isBulky(root) || someNode(root, differsFromJava)) return undefined;
  const attempt = stepsOf(root);
  const anchored = startsAnchored(root);
  const isSafe = (length: number): boolean => attempt(length) * (anchored ? 1 : length + 1) <= MOST_STEPS;
  let longestText = -1;
  for (let step = LONGEST_TEXT; step >= 1; step /= 2) if (isSafe(longestText + step)) longestText += step;
  return { expression: new RegExp(sourceOf(root, 'native'), 'gu'), longestText };
}

function sizeOf(node: Node): number {
  return childrenOf(node).reduce((sum, child) => sum + sizeOf(child), 1);
}

const captures = (node: Node): boolean => someNode(node, ({ kind }) => kind === 'capture');

/** JavaScript refuses an empty repetition, forgets groups at each repetition, and reads a lookbehind backwards. */
function differsFromJava(node: Node): boolean {
  if (node.kind === 'look') return node.behind && captures(node);
  if (node.kind !== 'repeat') return node.kind === 'atomic' || node.kind === 'backreference';
  const maySkipGroup = (part: Node): boolean =>
    (part.kind === 'choice' || (part.kind === 'repeat' && part.min === 0)) && captures(part);
  return widthOf(node.body)[0] === 0 || (node.max > 1 && someNode(node.body, maySkipGroup));
}

/** The steps of one attempt: each path through the pattern, times the length of the longest. */
function stepsOf(node: Node, backwards = false): Bound {
  const paths = pathsOf(node, [], backwards);
  const size = sizeOf(node);
  const widest = widthOf(node)[1];
  const branches = branchesIn(node);
  return (length) => paths(length) * (size + Math.min(widest, length) * branches);
}

/** How many dead ends a path may try for each character that it takes. */
function branchesIn(node: Node): number {
  const own = node.kind === 'choice' ? node.items.length - 1 : Number(node.kind === 'anchor' || node.kind === 'repeat');
  return childrenOf(node).reduce((sum, child) => sum + branchesIn(child) - 1, 1 + own);
}

/**
 * How many paths through a node can be alive on one text. Where the next character settles a decision, the other
 * branch dies at once and adds none. That does not hold `backwards`, in a lookbehind.
 */
function pathsOf(node: Node, follow: CharSet, backwards: boolean): Bound {
  switch (node.kind) {
    case 'look':
      return stepsOf(node.body, node.behind);
    case 'capture':
      return pathsOf(node.body, follow, backwards);
    case 'repeat':
      return repeatPaths(node, follow, backwards);
    case 'sequence': {
      let after = follow;
      const parts = node.items.toReversed().map((item) => {
        const paths = pathsOf(item, after, backwards);
        after = firstOf(item, after);
        return paths;
      });
      return (length) => parts.reduce((product, part) => product * part(length), 1);
    }
    case 'choice': {
      const parts = node.items.map((item) => pathsOf(item, follow, backwards));
      const firsts = node.items.map((item) => firstOf(item, follow));
      const mayBeEmpty = node.items.filter((item) => widthOf(item)[0] === 0);
      const settled = !backwards && mayBeEmpty.length < 2 && countOf(firsts.flat()) === countOf(union(firsts));
      return (length) => parts.reduce((all, part) => (settled ? Math.max(all, part(length)) : all + part(length)), 0);
    }
    default:
      return () => 1;
  }
}

function countOf(ranges: CharSet): number {
  return ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0);
}

function repeatPaths({ body, min, max }: Repeat, follow: CharSet, backwards: boolean): Bound {
  const first = firstOf(body, []);
  const each = pathsOf(body, max > 1 ? union([first, follow]) : follow, backwards);
  const settled = !backwards && intersection(first, follow).length === 0;
  return (length) => each(length) ** Math.min(max, length + 1) * (settled ? 1 : Math.min(max - min, length) + 1);
}
