import { ArgumentError, aggregate, type CallSite } from '../../sdk/index.js';
import { type Moments, moments } from '../core/aggregates/deviation.js';
import { alsoNamed, orderedTypeAt } from './family.js';
import { inOrder, type Ranked, ranking } from './ranking.js';

const SAMPLE = [[1], [3], [5]];

function spread(name: string, description: string, example: number, result: (state: Moments) => number | null) {
  return (['whole', 'double'] as const).map((type) =>
    aggregate({
      name,
      description,
      params: { value: type },
      returns: 'double',
      examples: [{ rows: SAMPLE, result: example }],
      ...moments,
      result,
    }),
  );
}

/** The means of two series, and the sums of the products of their distances from them. */
interface CoMoments {
  count: number;
  x: number;
  y: number;
  xx: number;
  yy: number;
  xy: number;
}

function absorb(state: CoMoments, later: CoMoments): void {
  if (later.count === 0) return;
  const share = later.count / (state.count + later.count);
  const [dx, dy, weight] = [later.x - state.x, later.y - state.y, state.count * share];
  state.xx += later.xx + dx * dx * weight;
  state.yy += later.yy + dy * dy * weight;
  state.xy += later.xy + dx * dy * weight;
  state.x += dx * share;
  state.y += dy * share;
  state.count += later.count;
}

function paired(name: string, description: string, example: number, result: (state: CoMoments) => number | null) {
  return aggregate({
    name,
    description,
    params: { x: 'double', y: 'double' },
    returns: 'double',
    examples: [
      {
        rows: [
          [1, 4],
          [3, 0],
        ],
        result: example,
      },
    ],
    init: (): CoMoments => ({ count: 0, x: 0, y: 0, xx: 0, yy: 0, xy: 0 }),
    add: (state, x, y) => absorb(state, { count: 1, x, y, xx: 0, yy: 0, xy: 0 }),
    merge: absorb,
    result,
  });
}

function fractionOf(site: CallSite): number {
  const fraction = Number(site.constants.fraction);
  if (fraction >= 0 && fraction <= 1) return fraction;
  throw new ArgumentError('fraction', `must be from 0 to 1, not ${fraction}`);
}

function interpolate(state: Ranked, fraction: number): number | null {
  const sorted = inOrder(state) as number[];
  const place = fraction * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  if (below === undefined || above === undefined) return null;
  return below === above ? below : below + (above - below) * (place - Math.floor(place));
}

export const statistics = [
  ...alsoNamed(
    'stddev',
    ...spread('stddev_samp', 'The standard deviation of a sample.', 2, (state) => state.deviation(1)),
  ),
  ...spread('stddev_pop', 'The standard deviation of a population.', Math.sqrt(24) / 3, (state) => state.deviation()),
  ...alsoNamed('variance', ...spread('var_samp', 'The variance of a sample.', 4, (state) => state.variance(1))),
  ...spread('var_pop', 'The variance of a population.', 8 / 3, (state) => state.variance(0)),
  paired('covar_samp', 'The covariance of a sample.', -4, ({ count, xy }) => (count < 2 ? null : xy / (count - 1))),
  paired('covar_pop', 'The covariance of a population.', -2, ({ count, xy }) => (count < 1 ? null : xy / count)),
  paired('corr', "Pearson's correlation, or null if either side never varies.", -1, ({ xx, yy, xy }) =>
    xx === 0 || yy === 0 ? null : xy / Math.sqrt(xx * yy),
  ),
  aggregate({
    name: 'median',
    description: 'The middle value, or the mean of the middle two.',
    params: { value: 'double' },
    returns: 'double',
    examples: [{ rows: [[10], [1], [2], [4]], result: 3 }],
    ...ranking,
    result: (state) => interpolate(state, 0.5),
  }),
  ...alsoNamed(
    'percentile percentile_approx quantile_cont',
    aggregate({
      name: 'percentile_cont',
      description: 'The exact value at a fraction of the way through the sorted values, between two if need be.',
      params: { value: 'double', fraction: 'const double' },
      returns: 'double',
      examples: [
        {
          rows: [
            [10, 0.25],
            [20, 0.25],
          ],
          result: 12.5,
        },
      ],
      setup(site) {
        const fraction = fractionOf(site);
        return { ...ranking, result: (state: Ranked) => interpolate(state, fraction) };
      },
    }),
  ),
  ...alsoNamed(
    'quantile_disc',
    aggregate({
      name: 'percentile_disc',
      description: 'The least value that at least a fraction of the values do not exceed.',
      params: { value: 'any', fraction: 'const double' },
      returns: (site) => orderedTypeAt(site, 0),
      examples: [
        {
          rows: [
            [10, 0.25],
            [20, 0.25],
          ],
          result: 10,
        },
      ],
      setup(site) {
        const fraction = fractionOf(site);
        // 0.07 * 100 is a hair above 7.
        const rank = (count: number) => Math.max(1, Math.ceil(Number((fraction * count).toPrecision(15))));
        return {
          ...ranking,
          result: (state: Ranked) => inOrder(state)[rank(state.values.length) - 1] ?? null,
        };
      },
    }),
  ),
];
