import { simplemax } from '../curves.js';
import { type Predicate, predicateOf } from '../predicates.js';
import { likeliest, type ModelSource, type Predict, type Prediction, type Shares, spread } from '../prediction.js';
import type { Frame, Layout } from '../scope.js';
import type { Element } from '../xml.js';

export interface TreeNode {
  readonly id: string | undefined;
  readonly predicate: Predicate;
  readonly children: readonly TreeNode[];
  readonly defaultChild: TreeNode | undefined;
  readonly prediction: Prediction | null;
  readonly records: number;
  readonly counts: Shares;
}

export interface Tree {
  readonly root: TreeNode;
  /** Whether a node none of whose children fits gives its own prediction. */
  readonly fallsBack: boolean;
}

/** What the `score` and the `<ScoreDistribution>`s of a node or a rule say. */
export function scoreOf(element: Element, { scope: { layout }, classifies }: ModelSource) {
  const entity = element.optional('id');
  const entries = element.all('ScoreDistribution');
  const categories = entries.map((entry) => entry.required('value'));
  const column = (attribute: string): number[] | undefined => {
    const numbers = entries.flatMap((entry) => entry.optionalNumber(attribute) ?? []);
    return numbers.length > 0 && numbers.length === entries.length ? numbers : undefined;
  };
  const [counts, stated, confidences] = [column('recordCount'), column('probability'), column('confidence')];
  if (!classifies) {
    const value = element.optionalNumber('score');
    return { prediction: value === undefined ? null : { value, entity }, counts: [] };
  }
  const positions = categories.map((category) => layout.labelIndex(category));
  const shares = stated ?? (counts?.some((count) => count > 0) ? simplemax(counts) : undefined);
  const probabilities = shares && spread(positions, shares);
  const score = element.optional('score');
  const value =
    score === undefined ? likeliest(layout, probabilities ?? [])?.value : layout.labels[layout.labelIndex(score)];
  const details = { probabilities, confidences: confidences && spread(positions, confidences), entity };
  return { prediction: value === undefined ? null : { value, ...details }, counts: spread(positions, counts ?? []) };
}

function nodeOf(element: Element, source: ModelSource): TreeNode {
  const predicate = predicateOf(element, source.scope);
  const children = element.all('Node').map((child) => nodeOf(child, source));
  const defaultId = element.optional('defaultChild');
  const defaultChild = defaultId === undefined ? undefined : children.find(({ id }) => id === defaultId);
  const records = element.number('recordCount', 1);
  return { id: element.optional('id'), predicate, children, defaultChild, records, ...scoreOf(element, source) };
}

/** Where a walk ends: at one node, or, for lack of a value, at several that each have a weight. */
type Ends = readonly (readonly [node: TreeNode, weight: number])[];

function blend(ends: Ends, layout: Layout, byCount: boolean): Prediction | null {
  const totals = layout.labels.map((_label, position) =>
    ends.reduce((total, [{ counts, prediction }, weight]) => {
      const shares = byCount ? counts : (prediction?.confidences ?? prediction?.probabilities);
      return total + (shares?.[position] ?? 0) * (byCount ? 1 : weight);
    }, 0),
  );
  return likeliest(layout, simplemax(totals));
}

export function tree(source: ModelSource): { predict: Predict; tree: Tree } {
  const { element, scope, classifies } = source;
  const blends = classifies ? (['weightedConfidence', 'aggregateNodes'] as const) : [];
  const strategies = ['none', 'lastPrediction', 'nullPrediction', 'defaultChild', ...blends] as const;
  const onUnknown = element.word('missingValueStrategy', strategies, 'none');
  const fallsBack = element.pick(
    'noTrueChildStrategy',
    { returnNullPrediction: false, returnLastPrediction: true },
    'returnNullPrediction',
  );
  if (element.number('missingValuePenalty', 1) !== 1) element.fail('missingValuePenalty is supported only as 1');
  const root = nodeOf(element.one('Node'), source);

  function walk(node: TreeNode, frame: Frame): TreeNode | Ends | undefined {
    for (const child of node.children) {
      const fits = child.predicate.test(frame);
      if (fits) return walk(child, frame);
      if (fits === false || onUnknown === 'none') continue;
      if (onUnknown === 'lastPrediction') return node;
      if (onUnknown === 'nullPrediction') return undefined;
      if (onUnknown !== 'defaultChild') return walkAll(node, frame);
      if (node.defaultChild) return walk(node.defaultChild, frame);
      throw new Error(`a value is missing, and the tree's node ${node.id ?? 'for it'} has no defaultChild`);
    }
    return fallsBack || node.children.length === 0 ? node : undefined;
  }

  function walkAll({ children }: TreeNode, frame: Frame): Ends {
    const possible = children.filter(({ predicate }) => predicate.test(frame) !== false);
    const weights = simplemax(possible.map(({ records }) => records));
    return possible.flatMap((child, index) => {
      const end = walk(child, frame) ?? [];
      const ends: Ends = 'predicate' in end ? [[end, 1]] : end;
      return ends.map(([node, weight]) => [node, weight * (weights[index] ?? 0)] as const);
    });
  }

  const predict: Predict = (frame) => {
    const end = root.predicate.test(frame) ? walk(root, frame) : undefined;
    if (!end) return null;
    return 'predicate' in end ? end.prediction : blend(end, scope.layout, onUnknown === 'aggregateNodes');
  };
  return { predict, tree: { root, fallsBack } };
}
