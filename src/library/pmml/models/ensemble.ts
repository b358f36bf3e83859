import { sum } from '../curves.js';
import type { Model } from '../model.js';
import type { Output } from '../outputs.js';
import { ALWAYS, type Predicate, predicateOf } from '../predicates.js';
import { likeliest, type ModelSource, numeric, type Predict, type Prediction } from '../prediction.js';
import { type Frame, type Layout, Scope } from '../scope.js';
import type { Element } from '../xml.js';
import { type Combine, categoryMethods, NUMBER_METHODS } from './combining.js';
import { Forest } from './forest.js';

interface Segment extends Model {
  readonly predicate: Predicate;
  readonly weight: number;
}

type OnMissing = 'returnMissing' | 'skipSegment' | 'continue';

/** Runs segments in turn, for the prediction of the first or of the last. */
function inTurn(segments: readonly Segment[], onMissing: OnMissing, stopsAtFirst: boolean): Predict {
  const outputs = segments.flatMap((segment) => segment.outputs);
  return (frame) => {
    for (const { slot } of outputs) frame.set(slot, null);
    let last: Prediction | null = null;
    for (const { predicate, predict } of segments) {
      if (!predicate.test(frame)) continue;
      const prediction = predict(frame);
      if (!prediction && onMissing === 'skipSegment') continue;
      if (stopsAtFirst || (!prediction && onMissing === 'returnMissing')) return prediction;
      last = prediction;
    }
    return last;
  };
}

/** Combines the predictions of all segments that apply, unless more than this share of their weight has none. */
function together(
  segments: readonly Segment[],
  combine: Combine<Prediction[], Prediction | null>,
  tolerance: number,
): Predict {
  return (frame) => {
    const predictions: Prediction[] = [];
    const weights: number[] = [];
    let [all, missing] = [0, 0];
    for (const { predicate, predict, weight } of segments) {
      if (!predicate.test(frame)) continue;
      const prediction = predict(frame);
      all += weight;
      if (prediction) {
        predictions.push(prediction);
        weights.push(weight);
      } else missing += weight;
    }
    return predictions.length === 0 || missing > tolerance * all ? null : combine(predictions, weights);
  };
}

/** A faster way to the same prediction, which gives nothing for a row or a leaf that lacks a value. */
type Shortcut = (frame: Frame) => Prediction | null;

const treesOf = (segments: readonly Segment[]) =>
  segments.map(({ predicate, tree }) => (predicate === ALWAYS ? tree : undefined));

function numberForest(segments: readonly Segment[], combine: Combine<Float64Array, number>): Shortcut | undefined {
  const forest = Forest.of(treesOf(segments), (prediction) => Number(prediction?.value));
  const weights = segments.map(({ weight }) => weight);
  return forest && (({ numbers }) => (forest.walk(numbers) ? numeric(combine(forest.payloads, weights)) : null));
}

/** For votes and averages, which are both weighted means of a share for each category. */
function categoryForest(segments: readonly Segment[], layout: Layout, votes: boolean): Shortcut | undefined {
  const labels = [...layout.labels];
  // Leaves that say the same share one row of the table, so that those in use stay in the processor's cache.
  const rows: number[] = [];
  const places = new Map<string, number>();
  const forest = Forest.of(treesOf(segments), (prediction) => {
    const shares = votes
      ? prediction && labels.map((label) => Number(label === prediction.value))
      : prediction?.probabilities;
    const row = labels.map((_label, position) => (shares ? (shares[position] ?? 0) : Number.NaN));
    const place = places.get(row.join()) ?? rows.push(...row) - row.length;
    places.set(row.join(), place);
    return place;
  });
  if (!forest) return undefined;
  const { payloads } = forest;
  const table = Float64Array.from(rows);
  const weights = Float64Array.from(segments, ({ weight }) => weight);
  const allWeights = sum([...weights]);
  const meanShare = (_label: string, position: number): number =>
    columnTotal(table, position, payloads, weights) / allWeights;
  return ({ numbers }) => (forest.walk(numbers) ? likeliest(layout, labels.map(meanShare)) : null);
}

function columnTotal(table: Float64Array, column: number, rows: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let index = 0; index < weights.length; index++) {
    total += (table[((rows[index] as number) + column) | 0] as number) * (weights[index] as number);
  }
  return total;
}

export function ensemble(
  { element, scope, classifies, target }: ModelSource,
  compileSegment: (segment: Element, scope: Scope, target: Element | undefined) => Model,
): { predict: Predict; outputs?: readonly Output[] } {
  const segmentation = element.one('Segmentation');
  const ofCategories = categoryMethods(scope.layout);
  const methods = Object.keys(classifies ? ofCategories : NUMBER_METHODS);
  const method = segmentation.word('multipleModelMethod', [...methods, 'modelChain', 'selectFirst']);
  const onMissing = segmentation.word(
    'missingPredictionTreatment',
    ['returnMissing', 'skipSegment', 'continue'],
    'continue',
  );
  const threshold = segmentation.number('missingThreshold', 1);

  const chain = new Scope(scope.layout, scope);
  segmentation.one('Segment');
  const segments = segmentation.all('Segment').map((segment): Segment => {
    const weight = segment.number('weight', 1);
    const predicate = predicateOf(segment, chain);
    const model = compileSegment(segment, chain, target);
    if (method === 'modelChain') for (const output of model.outputs) chain.alias(output.name, output);
    return { ...model, predicate, weight: method.startsWith('weighted') ? weight : 1 };
  });

  if (method === 'selectFirst') return { predict: inTurn(segments, onMissing, true) };
  if (method === 'modelChain') {
    for (const output of segments.flatMap(({ outputs }) => outputs))
      if (!scope.has(output.name)) scope.alias(output.name, output);
    return { predict: inTurn(segments, onMissing, false), outputs: segments.at(-1)?.outputs ?? [] };
  }
  const skips = onMissing === 'skipSegment' || (onMissing === 'continue' && method.endsWith('Vote'));
  const ofNumbers = NUMBER_METHODS[method] as Combine<ArrayLike<number>, number>;
  const valuesOf = (predictions: Prediction[]): number[] => predictions.map(({ value }) => Number(value));
  const combine: Combine<Prediction[], Prediction | null> =
    (classifies && ofCategories[method]) ||
    ((predictions, weights) => numeric(ofNumbers(valuesOf(predictions), weights)));
  const predict = together(segments, combine, skips ? threshold : 0);
  let shortcut: Shortcut | undefined;
  if (!classifies) shortcut = numberForest(segments, ofNumbers);
  else if (method !== 'median' && method !== 'max')
    shortcut = categoryForest(segments, scope.layout, method.endsWith('Vote'));
  return { predict: shortcut ? (frame) => shortcut(frame) ?? predict(frame) : predict };
}
