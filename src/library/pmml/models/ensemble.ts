import type { Model } from '../model.js';
import type { Output } from '../outputs.js';
import { ALWAYS, type Predicate, predicateOf } from '../predicates.js';
import { type ModelSource, numeric, type Predict, type Prediction } from '../prediction.js';
import { type Frame, Scope } from '../scope.js';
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

function categoryForest(
  segments: readonly Segment[],
  combine: Combine<Prediction[], Prediction | null>,
): Shortcut | undefined {
  // Leaves that say the same share one prediction, so that those in use stay in the processor's cache.
  const distinct: (Prediction | null)[] = [];
  const places = new Map<string, number>();
  const forest = Forest.of(treesOf(segments), (prediction) => {
    const key = JSON.stringify([prediction?.value, prediction?.probabilities]);
    const place = places.get(key) ?? distinct.push(prediction) - 1;
    places.set(key, place);
    return place;
  });
  if (!forest) return undefined;
  const weights = segments.map(({ weight }) => weight);
  const reached: Prediction[] = [];
  return ({ numbers }) => {
    if (!forest.walk(numbers)) return null;
    for (let index = 0; index < weights.length; index++) {
      const prediction = distinct[(forest.payloads[index] as number) | 0];
      if (!prediction) return null;
      reached[index] = prediction;
    }
    return combine(reached, weights);
  };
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
  const shortcut = classifies ? categoryForest(segments, combine) : numberForest(segments, ofNumbers);
  return { predict: shortcut ? (frame) => shortcut(frame) ?? predict(frame) : predict };
}
