import { dot, median, sum } from '../curves.js';
import { greatest, likeliest, type Prediction } from '../prediction.js';
import type { Layout } from '../scope.js';

/** Makes one result of the segments' results, of which there is one for each weight. */
export type Combine<Results, Result> = (results: Results, weights: readonly number[]) => Result;

type OfNumbers = Combine<ArrayLike<number>, number>;
type OfPredictions = Combine<readonly Prediction[], Prediction | null>;

const mean: OfNumbers = (values, weights) => dot(values, weights) / sum(weights);

const middle: OfNumbers = (values, weights) => {
  const numbers = Array.from(values).slice(0, weights.length);
  return numbers.includes(Number.NaN) ? Number.NaN : median(numbers, weights);
};

/** For regressions. Methods that are not weighted get weights of 1. */
export const NUMBER_METHODS: Readonly<Record<string, OfNumbers>> = {
  sum: dot,
  weightedSum: dot,
  average: mean,
  weightedAverage: mean,
  median: middle,
  weightedMedian: middle,
};

/** For classifications. */
export function categoryMethods(layout: Layout): Readonly<Record<string, OfPredictions>> {
  const { labels } = layout;
  const perCategory = (predictions: readonly Prediction[], of: (shares: number[]) => number): number[] =>
    labels.map((_label, position) => of(predictions.map((prediction) => probabilitiesOf(prediction)[position] ?? 0)));
  const vote: OfPredictions = (predictions, weights) => {
    const votesFor = (label: string): number[] => predictions.map(({ value }) => Number(value === label));
    return likeliest(
      layout,
      labels.map((label) => mean(votesFor(label), weights)),
    );
  };
  const average: OfPredictions = (predictions, weights) =>
    likeliest(
      layout,
      perCategory(predictions, (shares) => mean(shares, weights)),
    );
  return {
    majorityVote: vote,
    weightedMajorityVote: vote,
    average,
    weightedAverage: average,
    median: (predictions) =>
      likeliest(
        layout,
        perCategory(predictions, (shares) => median(shares)),
      ),
    max(predictions) {
      const peaks = perCategory(predictions, (shares) => Math.max(...shares));
      const winner = greatest(peaks);
      const backers = predictions.filter((prediction) => probabilitiesOf(prediction)[winner] === peaks[winner]);
      const ones = backers.map(() => 1);
      return average(backers, ones);
    },
  };
}

function probabilitiesOf(prediction: Prediction | undefined): NonNullable<Prediction['probabilities']> {
  if (prediction?.probabilities) return prediction.probabilities;
  throw new Error('the ensemble combines probabilities, but one of its models gives none');
}
