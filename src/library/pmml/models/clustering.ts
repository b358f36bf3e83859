import { sum } from '../curves.js';
import { greatest, type ModelSource, type Predict } from '../prediction.js';
import type { Element } from '../xml.js';

type Compare = (a: number, b: number, scale: number) => number;

const COMPARISONS: Readonly<Record<string, Compare>> = {
  absDiff: (a, b) => Math.abs(a - b),
  gaussSim: (a, b, scale) => Math.exp(-Math.LN2 * ((a - b) / scale) ** 2),
  delta: (a, b) => Number(a !== b),
  equal: (a, b) => Number(a === b),
};

/** The power that each field's difference is raised to, and the root that is taken of their sum. */
function exponentsOf(measure: Element): [power: number, root: number] {
  if (measure.name === 'minkowski') return [measure.number('p-parameter'), measure.number('p-parameter')];
  if (measure.name === 'euclidean') return [2, 2];
  return [measure.name === 'squaredEuclidean' ? 2 : 1, 1];
}

export function clustering({ element, scope }: ModelSource): { predict: Predict } {
  element.word('modelClass', ['centerBased']);
  const comparison = element.one('ComparisonMeasure');
  const sign = comparison.pick('kind', { distance: -1, similarity: 1 });
  for (const bound of ['minimum', 'maximum']) comparison.optional(bound);
  const usual = comparison.word('compareFunction', Object.keys(COMPARISONS), 'absDiff');
  const measure = comparison.one('squaredEuclidean', 'euclidean', 'cityBlock', 'chebychev', 'minkowski');
  const [power, root] = exponentsOf(measure);
  const centred = element.all('ClusteringField');
  for (const field of centred) field.word('isCenterField', ['true'], 'true');
  const shares = element.first('MissingValueWeights')?.one('Array').numbers(centred.length);
  const fields = centred.map((field, index) => ({
    index,
    slot: scope.numberSlot(field),
    weight: field.number('fieldWeight', 1),
    scale: field.number('similarityScale', 1),
    compare: field.pick('compareFunction', COMPARISONS, usual),
    share: shares?.[index] ?? 1,
  }));
  const allShares = sum(fields.map(({ share }) => share));
  const clusters = element.all('Cluster').map((cluster, index) => ({
    id: cluster.optional('id') ?? String(index + 1),
    name: cluster.optional('name'),
    centre: cluster.one('Array').numbers(fields.length),
  }));

  const predict: Predict = (frame) => {
    const present = fields.filter(({ slot }) => frame.get(slot) !== null);
    if (present.length === 0) return null;
    // The fields that have a value stand in for those that have none.
    const adjustment = allShares / sum(present.map(({ share }) => share));
    const affinities = clusters.map(({ centre }) => {
      const terms = present.map(
        ({ index, slot, weight, scale, compare }) =>
          weight * compare(frame.number(slot), centre[index] as number, scale) ** power,
      );
      return ((measure.name === 'chebychev' ? Math.max(...terms) : sum(terms)) * adjustment) ** (1 / root);
    });
    const best = clusters[greatest(affinities.map((affinity) => sign * affinity))];
    if (!best) return null;
    const byId = new Map(clusters.map(({ id }, index) => [id, affinities[index] as number]));
    return { value: best.id, entity: best.id, displayValue: best.name, affinities: byId };
  };
  return { predict };
}
