import { likeliest, type Prediction, spread } from './prediction.js';
import type { Layout } from './scope.js';
import type { Element } from './xml.js';

const ROUNDINGS = { none: (x: number) => x, round: Math.round, ceiling: Math.ceil, floor: Math.floor };

/** What `<Targets>` does to a prediction: it bounds, rescales and rounds one, and stands in for one that is missing. */
export function adjustmentOf(
  model: Element,
  layout: Layout,
  classifies: boolean,
): ((prediction: Prediction | null) => Prediction | null) | undefined {
  const target = model.first('Targets')?.first('Target');
  if (!target) return undefined;
  target.optional('field');
  const [least, most] = [target.number('min', -Infinity), target.number('max', Infinity)];
  const [factor, constant] = [target.number('rescaleFactor', 1), target.number('rescaleConstant', 0)];
  const round = target.pick('castInteger', ROUNDINGS, 'none');
  const values = target.all('TargetValue').map((value) => ({
    category: value.optional('value'),
    prior: value.optionalNumber('priorProbability'),
    standard: value.optionalNumber('defaultValue'),
    display: value.optional('displayValue'),
  }));

  if (!classifies) {
    const standard = values[0]?.standard;
    return (prediction) => {
      if (!prediction) return standard === undefined ? null : { value: standard };
      const bounded = Math.min(most, Math.max(least, Number(prediction.value)));
      return { ...prediction, value: round(bounded * factor + constant) };
    };
  }
  const positions = values.map(({ category }) => layout.labelIndex(category ?? target.fail('lacks a category')));
  const priors = values.map(({ prior }) => prior ?? Number.NaN);
  const fallback = likeliest(layout, spread(positions, priors));
  const displays = new Map(positions.map((position, index) => [layout.labels[position], values[index]?.display]));
  return (given) => {
    const prediction = given ?? fallback;
    return prediction && { ...prediction, displayValue: displays.get(String(prediction.value)) };
  };
}
