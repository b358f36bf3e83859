import { ArgumentError, type Definition, describeValue, streamProcessor } from '../../sdk/index.js';
import { dot, featureNames, overloads, POSITIVE, pointReader, setting } from './features.js';
import { namedModel } from './named-model.js';

interface Perceptron {
  weights: number[];
}

interface Decision {
  readonly bias: number;
  readonly threshold: number;
}

/** Set by the queries that ask a model, and used in its training too. It comes from the app's text, so no snapshot has it. */
const decisions = new WeakMap<Perceptron, Decision>();
const decisionOf = (model: Perceptron): Decision => decisions.get(model) ?? { bias: 0, threshold: 0.5 };

function labelOf(value: unknown): boolean {
  const text = String(value).toLowerCase();
  if (text === 'true' || text === 'false') return text === 'true';
  throw new ArgumentError('label', `must be true or false, got ${describeValue(value)}`);
}

const trainers = (namespace: string): Definition[] =>
  (['bool?', 'string?'] as const)
    .flatMap((label) => overloads({ name: 'const string', label }, [{ rate: 'const double' }, {}]))
    .map((params) =>
      streamProcessor({
        name: `${namespace}:updatePerceptronClassifier`,
        description:
          'Trains the perceptron `name`: where it predicts the `label` wrongly, its weights move by `rate` (0.1) times ' +
          'the `features`. Appends each weight as `<feature>.weight`.',
        params,
        deterministic: false,
        examples: [
          {
            rows: [['spam', params.label === 'string?' ? 'true' : true, ...('rate' in params ? [0.1] : []), 2]],
            result: [[0.2]],
          },
        ],
        columns: (site) => Object.fromEntries(featureNames(site).map((name) => [`${name}.weight`, 'double'] as const)),
        setup(site) {
          const rate = setting(site, 'rate', 0.1, POSITIVE);
          const pointOf = pointReader(site);
          const model = namedModel(site, 'perceptron', (size): Perceptron => ({ weights: new Array(size).fill(0) }));
          return {
            process(ctx, row, ...args) {
              const [label, point] = [labelOf(args[1]), pointOf(args)];
              const { bias, threshold } = decisionOf(model);
              if (!row.expired && dot(model.weights, point) + bias > threshold !== label) {
                const step = label ? rate : -rate;
                model.weights = model.weights.map((weight, index) => weight + step * (point[index] as number));
              }
              ctx.emit(row, ...model.weights);
            },
          };
        },
      }),
    );

const classifiers = (namespace: string): Definition[] =>
  overloads({ name: 'const string' }, [
    { bias: 'const double', threshold: 'const double' },
    { bias: 'const double' },
    {},
  ]).map((params) =>
    streamProcessor({
      name: `${namespace}:perceptronClassifier`,
      description:
        'Asks the perceptron `name`, which an earlier query trains. `confidenceLevel` is the weighted sum of the ' +
        '`features` plus `bias` (0), and `prediction` says whether that is above `threshold` (0.5).',
      params,
      deterministic: false,
      columns: { prediction: 'bool', confidenceLevel: 'double' },
      setup(site) {
        const model = namedModel<Perceptron>(site, 'perceptron');
        const pointOf = pointReader(site);
        const known = decisionOf(model);
        const bias = Number(site.constants.bias ?? known.bias);
        const threshold = setting(site, 'threshold', known.threshold, [(x) => x > 0 && x < 1, 'above 0 and below 1']);
        decisions.set(model, { bias, threshold });
        return {
          process(ctx, row, ...args) {
            const level = dot(model.weights, pointOf(args)) + bias;
            ctx.emit(row, level > threshold, level);
          },
        };
      },
    }),
  );

export const perceptron = (namespace: string): Definition[] => [...trainers(namespace), ...classifiers(namespace)];
