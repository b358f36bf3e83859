import { softmax, sum } from '../curves.js';
import { innerExpression } from '../expressions.js';
import { classifier, type ModelSource, type Predict } from '../prediction.js';
import type { Frame, Scope } from '../scope.js';
import { literal, type Value } from '../values.js';
import type { Element } from '../xml.js';

/** For each category, the logarithm of the likelihood of one input's value. Nothing if that is missing. */
type Evidence = (frame: Frame) => readonly number[] | undefined;

function countsOf(holder: Element): Map<string, number> {
  const counts = holder.one('TargetValueCounts').all('TargetValueCount');
  return new Map(counts.map((count) => [count.required('value'), count.number('count')]));
}

function discrete(input: Element, scope: Scope, categories: readonly string[], threshold: number): Evidence {
  const field = scope.field(input, 'fieldName');
  const binned = input.first('DerivedField');
  const { type, evaluate } = binned
    ? innerExpression(binned, scope)
    : { type: field.type, evaluate: (frame: Frame) => frame.get(field.slot) };
  const pairs = input
    .all('PairCounts')
    .map((pair) => ({ value: literal(pair, pair.required('value'), type), counts: countsOf(pair) }));
  const totals = new Map(categories.map((each) => [each, sum(pairs.map(({ counts }) => counts.get(each) ?? 0))]));
  const logsOf = (counts?: Map<string, number>): number[] =>
    categories.map((each) => Math.log((counts?.get(each) ?? 0) / (totals.get(each) ?? 0) || threshold));
  const table = new Map<Value, number[]>(pairs.map(({ value, counts }) => [value, logsOf(counts)]));
  const unseen = logsOf();
  return (frame) => {
    const value = evaluate(frame);
    return value === null ? undefined : (table.get(value) ?? unseen);
  };
}

function continuous(input: Element, scope: Scope, categories: readonly string[], threshold: number): Evidence {
  const slot = scope.numberSlot(input, 'fieldName');
  const statistics = input.one('TargetValueStats').all('TargetValueStat');
  const curves = categories.map((category) => {
    const statistic = statistics.find((each) => each.required('value') === category);
    const curve = (statistic ?? input.fail(`has no statistics for "${category}"`)).one('GaussianDistribution');
    return { mean: curve.number('mean'), variance: curve.number('variance') };
  });
  const floor = Math.log(threshold);
  return (frame) => {
    if (frame.get(slot) === null) return undefined;
    const x = frame.number(slot);
    return curves.map(({ mean, variance }) =>
      Math.max(floor, -((x - mean) ** 2 / variance + Math.log(2 * Math.PI * variance)) / 2),
    );
  };
}

export function naiveBayes({ element, scope }: ModelSource): { predict: Predict } {
  const threshold = element.number('threshold');
  const output = element.one('BayesOutput');
  output.optional('fieldName');
  const counts = countsOf(output);
  const categories = [...counts.keys()];
  const priors = [...counts.values()].map(Math.log);
  const inputs = element
    .one('BayesInputs')
    .all('BayesInput')
    .map((input) => (input.first('TargetValueStats') ? continuous : discrete)(input, scope, categories, threshold));
  const classify = classifier(scope.layout, categories);
  const predict: Predict = (frame) => {
    const evidence = inputs.map((input) => input(frame));
    return classify(softmax(priors.map((prior, index) => prior + sum(evidence.map((logs) => logs?.[index] ?? 0)))));
  };
  return { predict };
}
