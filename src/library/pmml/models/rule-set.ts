import { sum } from '../curves.js';
import { type Predicate, predicateOf } from '../predicates.js';
import { type ModelSource, type Predict, type Prediction, spread } from '../prediction.js';
import type { Element } from '../xml.js';
import { scoreOf } from './tree.js';

interface Rule {
  /** Its own predicate, after those of the compound rules around it. */
  readonly conditions: readonly Predicate[];
  readonly weight: number;
  readonly prediction: Prediction;
}

export function ruleSet(source: ModelSource): { predict: Predict } {
  const { element, scope, classifies } = source;
  const { layout } = scope;
  if (!classifies) element.fail('functionName="regression" is not supported');
  const set = element.one('RuleSet');
  const criterion = set.one('RuleSelectionMethod').word('criterion', ['firstHit', 'weightedMax', 'weightedSum']);
  // The first is the one to score by.
  set.skipAll('RuleSelectionMethod', 'ScoreDistribution');

  function confident(category: string, confidence: number): Prediction {
    const position = layout.labelIndex(category);
    return { value: layout.labels[position] ?? category, confidences: spread([position], [confidence]) };
  }

  function rulesIn(holder: Element, outer: readonly Predicate[]): Rule[] {
    return holder.all('SimpleRule', 'CompoundRule').flatMap((rule) => {
      const conditions = [...outer, predicateOf(rule, scope)];
      if (rule.name === 'CompoundRule') return rulesIn(rule, conditions);
      const prediction = {
        ...scoreOf(rule, source).prediction,
        ...confident(rule.required('score'), rule.number('confidence', 1)),
      };
      return { conditions, weight: rule.number('weight', 1), prediction };
    });
  }

  const rules = rulesIn(set, []);
  if (criterion === 'weightedMax') rules.sort((a, b) => b.weight - a.weight);
  const [defaultScore, defaultConfidence] = [set.optional('defaultScore'), set.number('defaultConfidence', 1)];
  const fallback = defaultScore === undefined ? null : confident(defaultScore, defaultConfidence);

  const predict: Predict = (frame) => {
    const fires = ({ conditions }: Rule): boolean => conditions.every(({ test }) => test(frame));
    if (criterion !== 'weightedSum') return rules.find(fires)?.prediction ?? fallback;
    const fired = rules.filter(fires);
    const totals = [...new Set(fired.map(({ prediction }) => String(prediction.value)))].map((category) => ({
      category,
      weight: sum(fired.map(({ prediction, weight }) => (prediction.value === category ? weight : 0))),
    }));
    const [best] = totals.sort((a, b) => b.weight - a.weight);
    return best ? confident(best.category, best.weight / fired.length) : fallback;
  };
  return { predict };
}
