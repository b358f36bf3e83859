import { type Definition, type Params, streamProcessor } from '../../sdk/index.js';
import { wordFor } from '../shared/arguments.js';
import { dot, finite, overloads, POSITIVE, pointReader, setting } from './features.js';
import { namedModel } from './named-model.js';

const KIND = 'Bayesian regression';
const PRIOR_VARIANCE = 100;
const TINY = 1e-8;
/** Without a floor, data that fit exactly would drive the gradients to infinity. */
const LEAST_LOG_DEVIATION = -10;

/** A number that is learnt, with the running means of its gradient and of that gradient's square. */
interface Learnt {
  readonly value: number;
  readonly drift: number;
  readonly square: number;
}

/** Each weight is a normal distribution, and so is the noise. Deviations are kept as logarithms. */
interface Regression {
  seen: number;
  means: Learnt[];
  spreads: Learnt[];
  noise: Learnt;
}

type Optimizer = (learnt: Learnt, gradient: number, rate: number, seen: number) => Learnt;

function adam(looksAhead: boolean): Optimizer {
  return (learnt, gradient, rate, seen) => {
    const drift = 0.9 * learnt.drift + 0.1 * gradient;
    const square = 0.999 * learnt.square + 0.001 * gradient ** 2;
    const direction = (looksAhead ? 0.9 * drift + 0.1 * gradient : drift) / (1 - 0.9 ** seen);
    return {
      value: learnt.value - (rate * direction) / (Math.sqrt(square / (1 - 0.999 ** seen)) + TINY),
      drift,
      square,
    };
  };
}

const OPTIMIZERS = {
  ADAM: adam(false),
  NADAM: adam(true),
  ADAGRAD(learnt, gradient, rate) {
    const square = learnt.square + gradient ** 2;
    return { ...learnt, value: learnt.value - (rate * gradient) / (Math.sqrt(square) + TINY), square };
  },
  // The gradient grows as the noise shrinks, so a plain step would soon overshoot without end.
  SGD: (learnt, gradient, rate) => ({ ...learnt, value: learnt.value - rate * Math.min(1, Math.max(-1, gradient)) }),
} satisfies Record<string, Optimizer>;

const varianceOf = ({ value }: Learnt): number => Math.exp(2 * value);

function forecast({ means, spreads, noise }: Regression, point: readonly number[]) {
  const weights = means.map(({ value }) => value);
  const squares = point.map((value) => value ** 2);
  return { mean: dot(weights, point), doubt: dot(spreads.map(varianceOf), squares), noise: varianceOf(noise) };
}

/** The expected negative log-likelihood of the target, and the model after one step of variational inference. */
function train(model: Regression, point: readonly number[], target: number, optimize: Optimizer, rate: number) {
  const { mean, doubt, noise } = forecast(model, point);
  const seen = model.seen + 1;
  const misfit = ((mean - target) ** 2 + doubt) / noise;
  if (!Number.isFinite(misfit ** 2)) throw new Error('the numbers are too large to learn from: scale the features');
  const step = (learnt: Learnt, gradient: number): Learnt => optimize(learnt, gradient, rate, seen);
  const floored = (learnt: Learnt): Learnt => ({ ...learnt, value: Math.max(LEAST_LOG_DEVIATION, learnt.value) });
  // The prior's pull is spread over the events seen so far.
  const next: Regression = {
    seen,
    means: model.means.map((weight, at) =>
      step(weight, ((mean - target) * (point[at] as number)) / noise + weight.value / PRIOR_VARIANCE / seen),
    ),
    spreads: model.spreads.map((spread, at) => {
      const variance = varianceOf(spread);
      return floored(
        step(spread, (variance * (point[at] as number) ** 2) / noise + (variance / PRIOR_VARIANCE - 1) / seen),
      );
    }),
    noise: floored(step(model.noise, 1 - misfit)),
  };
  return { loss: (misfit + Math.log(2 * Math.PI * noise)) / 2, next };
}

function untrained(size: number): Regression {
  const zero = { value: 0, drift: 0, square: 0 };
  return { seen: 0, means: new Array(size).fill(zero), spreads: new Array(size).fill(zero), noise: zero };
}

const SETTINGS: Params[] = [{ samples: 'const int' }, { optimizer: 'const string' }, { rate: 'const double' }];
const ANY_SETTINGS = SETTINGS.reduce<Params[]>((all, one) => all.flatMap((some) => [{ ...some, ...one }, some]), [{}]);
const EXACT = 'Expected values are computed exactly, so `samples` changes nothing.';

/** The example's arguments, of which all others are 1. Its loss is that of an untrained model, whatever the settings. */
const EXAMPLE: Readonly<Record<string, unknown>> = { name: 'price', optimizer: 'ADAM', rate: 0.05 };
const FIRST_LOSS = 1 + Math.log(2 * Math.PI) / 2;

const trainers = (namespace: string): Definition[] =>
  overloads({ name: 'const string', target: 'double?' }, ANY_SETTINGS).map((params) =>
    streamProcessor({
      name: `${namespace}:updateBayesianRegression`,
      description:
        'Trains the linear model `name`, which has no intercept, by one step of the `optimizer` (ADAM, NADAM, ADAGRAD ' +
        `or SGD) at this \`rate\` (0.05). Appends \`loss\`, the negative log-likelihood of the \`target\`. ${EXACT}`,
      params,
      deterministic: false,
      columns: { loss: 'double' },
      examples: [{ rows: [Object.keys(params).map((name) => EXAMPLE[name] ?? 1)], result: [[FIRST_LOSS]] }],
      setup(site) {
        setting(site, 'samples', 1, POSITIVE);
        const optimize = OPTIMIZERS[wordFor(site, 'optimizer', ['ADAM', 'NADAM', 'ADAGRAD', 'SGD']) ?? 'ADAM'];
        const rate = setting(site, 'rate', 0.05, POSITIVE);
        const pointOf = pointReader(site);
        const model = namedModel(site, KIND, untrained);
        return {
          process(ctx, row, ...args) {
            const { loss, next } = train(model, pointOf(args), finite(args[1], 'target'), optimize, rate);
            if (!row.expired) Object.assign(model, next);
            ctx.emit(row, loss);
          },
        };
      },
    }),
  );

const predictors = (namespace: string): Definition[] =>
  overloads({ name: 'const string' }, [{ samples: 'const int' }, {}]).map((params) =>
    streamProcessor({
      name: `${namespace}:bayesianRegression`,
      description:
        'Asks the linear model `name`, which an earlier query trains. Appends its `prediction`, and as `confidence` ' +
        `1 over that prediction's standard deviation. ${EXACT}`,
      params,
      deterministic: false,
      columns: { prediction: 'double', confidence: 'double' },
      setup(site) {
        setting(site, 'samples', 1, POSITIVE);
        const pointOf = pointReader(site);
        const model = namedModel<Regression>(site, KIND);
        return {
          process(ctx, row, ...args) {
            const { mean, doubt, noise } = forecast(model, pointOf(args));
            ctx.emit(row, mean, 1 / Math.sqrt(doubt + noise));
          },
        };
      },
    }),
  );

export const bayesian = (namespace: string): Definition[] => [...trainers(namespace), ...predictors(namespace)];
