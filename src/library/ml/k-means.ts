import {
  type CallSite,
  type Columns,
  type Context,
  type Definition,
  type ProcessorCallbacks,
  streamProcessor,
} from '../../sdk/index.js';
import { featureNames, overloads, POSITIVE, pointReader, setting } from './features.js';

type Point = readonly number[];

interface Clusters {
  centroids: Point[];
  /** The points that wait for the next round of learning. */
  batch: Point[];
}

const rounded = (value: number): number => Math.round(value * 10_000) / 10_000;

const distance = (a: Point, b: Point): number =>
  Math.sqrt(a.reduce((total, value, index) => total + (value - (b[index] as number)) ** 2, 0));

function nearest(centroids: readonly Point[], point: Point): number {
  const distances = centroids.map((centroid) => distance(centroid, point));
  return distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity));
}

const blend = (old: Point, recent: Point, decay: number): Point =>
  old.map((value, index) => rounded((1 - decay) * value + decay * (recent[index] as number)));

/** The first `k` distinct points become the centroids. Gives true if this is one of them. */
function seeds(centroids: Point[], point: Point, k: number): boolean {
  const isSeed = centroids.length < k && centroids.every((centroid) => distance(centroid, point) > 0);
  if (isSeed) centroids.push(point);
  return isSeed;
}

/** Lloyd's algorithm. A centroid that attracts no point stays where it is. */
function settle(start: readonly Point[], points: readonly Point[], iterations: number): Point[] {
  let centroids = [...start];
  let owners: number[] = [];
  for (let round = 0; round < iterations; round++) {
    const before = owners;
    owners = points.map((point) => nearest(centroids, point));
    if (owners.every((owner, index) => owner === before[index])) break;
    centroids = centroids.map((centroid, own) => {
      const members = points.filter((_point, index) => owners[index] === own);
      const mean = (axis: number): number =>
        members.reduce((sum, point) => sum + (point[axis] as number), 0) / members.length;
      return members.length === 0 ? centroid : centroid.map((_value, axis) => rounded(mean(axis)));
    });
  }
  return centroids;
}

function columns(site: CallSite): Columns {
  const coordinates = featureNames(site).map((_name, index) => [`closestCentroidCoordinate${index + 1}`, 'double']);
  return { euclideanDistanceToClosestCentroid: 'double', ...Object.fromEntries(coordinates) };
}

/** Reports each point's nearest centroid, and then learns from it. */
function clustering(
  site: Context,
  learn: (state: Clusters, point: Point, k: number, decay: number) => void,
): ProcessorCallbacks<Clusters> {
  const k = setting(site, 'k', 1, POSITIVE);
  const decay = setting(site, 'decay', 0.01, [(value) => value >= 0 && value <= 1, 'from 0 to 1']);
  const pointOf = pointReader(site);
  return {
    init: () => ({ centroids: [], batch: [] }),
    process(ctx, row, ...args) {
      const point = pointOf(args);
      const centroid = ctx.state.centroids[nearest(ctx.state.centroids, point)];
      if (centroid) ctx.emit(row, rounded(distance(centroid, point)), ...centroid);
      else ctx.emit(row, null, ...point.map(() => null));
      if (!row.expired) learn(ctx.state, point, k, decay);
    },
  };
}

const REPORTS =
  'Appends the distance to the nearest of `k` centroids and its coordinates, or nulls while there is none.';

const incremental = (namespace: string): Definition[] =>
  overloads({ k: 'const int' }, [{ decay: 'const double' }, {}]).map((params) =>
    streamProcessor({
      name: `${namespace}:kMeansIncremental`,
      description: `${REPORTS} Then that centroid moves by the share \`decay\` (0.01) towards the \`features\`.`,
      params,
      columns,
      examples:
        'decay' in params
          ? [
              {
                rows: [
                  [1, 0.5, 10],
                  [1, 0.5, 20],
                  [1, 0.5, 16],
                ],
                result: [
                  [null, null],
                  [10, 10],
                  [1, 15],
                ],
              },
            ]
          : [],
      setup: (site) =>
        clustering(site, ({ centroids }, point, k, decay) => {
          if (seeds(centroids, point, k)) return;
          const closest = nearest(centroids, point);
          centroids[closest] = blend(centroids[closest] ?? point, point, decay);
        }),
    }),
  );

const miniBatch = (namespace: string): Definition[] =>
  overloads({ k: 'const int' }, [{ decay: 'const double', iterations: 'const int', every: 'const int' }, {}]).map(
    (params) =>
      streamProcessor({
        name: `${namespace}:kMeansMiniBatch`,
        description:
          `${REPORTS} After \`every\` (20) events it clusters them, in at most \`iterations\` (50) rounds, and moves ` +
          'the centroids by the share `decay` (0.01) towards the result.',
        params,
        columns,
        examples:
          'decay' in params
            ? [
                {
                  rows: [10, 20, 16].map((x) => [1, 0.5, 10, 2, x]),
                  result: [
                    [null, null],
                    [null, null],
                    [1, 15],
                  ],
                },
              ]
            : [],
        setup(site) {
          const [iterations, every] = [setting(site, 'iterations', 50, POSITIVE), setting(site, 'every', 20, POSITIVE)];
          return clustering(site, (state, point, k, decay) => {
            if (state.batch.push(point) < every) return;
            const start = [...state.centroids];
            for (const member of state.batch) seeds(start, member, k);
            state.centroids = settle(start, state.batch, iterations).map((recent, index) =>
              blend(state.centroids[index] ?? recent, recent, decay),
            );
            state.batch = [];
          });
        },
      }),
  );

export const kMeans = (namespace: string): Definition[] => [...incremental(namespace), ...miniBatch(namespace)];
