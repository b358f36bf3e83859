import { median, simplemax } from '../curves.js';
import { greatest, likeliest, type Prediction } from '../prediction.js';
import type { Layout } from '../scope.js';

/** Makes one result of the segments' results, of which there is one for each weight. */
export type Combine<Results, Result> = (results: Results, weights: readonly number[]) => Result;

type OfNumbers = Combine<ArrayLike<number>, number>;
type OfPredictions = Combine<readonly Prediction[], Prediction | null>;

const total: OfNumbers = (values, weights) => {
  let sum = 0;
  for (let index = 0; index < weights.length; index++) sum += (values[index] as number) * (weights[index] as number);
  return sum;
};

const mean: OfNumbers = (values, weights) => {
  let weight = 0;
  for (const each of weights) weight += each;
  return total(values, weights) / weight;
};

const middle: OfNumbers = (values, weights) => {
  const numbers = Array.from(values).slice(0, weights.length);
  return numbers.includes(Number.NaN) ? Number.NaN : median(numbers, weights);
};

/** For regressions. Methods that are not weighted get weights of 1. */
export const NUMBER_METHODS: Readonly<Record<string, OfNumbers>> = {
  sum: total,
  weightedSum: total,
  average: mean,
  weightedAverage: mean,
  median: middle,
  weightedMedian: middle,
};

/** For classifications. */
export function categoryMethods(layout: Layout): Readonly<Record<string, OfPredictions>> {
  const { labels } = layout;
  const vote: OfPredictions = (predictions, weights) => {
    const votes = labels.map(() => 0);
    for (let index = 0; index < weights.length; index++) {
      const position = labels.indexOf(predictions[index]?.value as string);
      votes[position] = (votes[position] as number) + (weights[index] as number);
    }
    return likeliest(layout, simplemax(votes));
  };
  const average: OfPredictions = (predictions, weights) => {
    const sums = new Array<number>(labels.length);
    let weight = 0;
    for (const each of weights) weight += each;
    for (let position = 0; position < sums.length; position++) {
      let sum = 0;
      for (let index = 0; index < weights.length; index++) {
        sum += (probabilitiesOf(predictions[index])[position] ?? 0) * (weights[index] as number);
      }
      sums[position] = sum / weight;
    }
    return likeliest(layout, sums);
  };
  const perCategory = (predictions: readonly Prediction[], of: (shares: number[]) => number): number[] =>
    labels.map((_label, position) => of(predictions.map((prediction) => probabilitiesOf(prediction)[position] ?? 0)));
  return {
    majorityVote: vote,
    weightedMajorityVote: vote,
    average,
    weightedAverage: average,
    median: (predictions) => likeliest(layout, perCategory(predictions, median)),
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
