import { type Curve, fromCumulative, INVERSE_LINKS, logistic, simplemax, softmax, sum } from '../curves.js';
import { classifier, type ModelSource, numeric, type Predict } from '../prediction.js';
import type { Frame, Scope } from '../scope.js';
import { literal } from '../values.js';
import type { Element } from '../xml.js';

/** NaN stands for a missing result. */
export type Term = (frame: Frame) => number;

/** The coefficient where the field has the value, and else 0. */
export function categoricalTerm(element: Element, scope: Scope): Term {
  const { slot, type } = scope.field(element, 'name');
  const category = literal(element, element.required('value'), type);
  const coefficient = element.number('coefficient');
  return (frame) => (frame.get(slot) === category ? coefficient : 0);
}

function numericTerm(element: Element, scope: Scope): Term {
  const slot = scope.numberSlot(element, 'name');
  const [coefficient, exponent] = [element.number('coefficient'), element.number('exponent', 1)];
  if (exponent === 1) return (frame) => coefficient * frame.number(slot);
  return (frame) => coefficient * frame.number(slot) ** exponent;
}

function productTerm(element: Element, scope: Scope): Term {
  const slots = element.all('FieldRef').map((reference) => scope.numberSlot(reference));
  const coefficient = element.number('coefficient');
  return (frame) => slots.reduce((product, slot) => product * frame.number(slot), coefficient);
}

function tableOf(table: Element, scope: Scope): Term {
  const intercept = table.number('intercept');
  const terms = [
    ...table.all('NumericPredictor').map((element) => numericTerm(element, scope)),
    ...table.all('CategoricalPredictor').map((element) => categoricalTerm(element, scope)),
    ...table.all('PredictorTerm').map((element) => productTerm(element, scope)),
  ];
  return (frame) => {
    let total = 0;
    for (const term of terms) total += term(frame);
    return total + intercept;
  };
}

const CURVES = { ...INVERSE_LINKS, none: (x) => x, softmax: logistic, exp: Math.exp } satisfies Record<string, Curve>;

function probabilitiesBy({ element, target }: ModelSource, count: number): (scores: number[]) => number[] {
  const method = element.optional('normalizationMethod') ?? 'none';
  if (method === 'simplemax') return simplemax;
  if (method === 'softmax') return softmax;
  const curve: Curve = element.pick('normalizationMethod', { ...INVERSE_LINKS, none: CURVES.none }, 'none');
  if (count === 2) return ([score = 0]) => fromCumulative([Math.min(1, Math.max(0, curve(score)))]);
  if (target?.optional('optype') === 'ordinal') return (scores) => fromCumulative(scores.slice(0, -1).map(curve));
  if (method !== 'none') return (scores) => simplemax(scores.map(curve));
  // A last table with no predictors stands for what the others leave over.
  const takesRest = element.all('RegressionTable').at(-1)?.children.length === 0;
  return (scores) => (takesRest ? scores.with(-1, 1 - sum(scores.slice(0, -1))) : scores);
}

export function regression(source: ModelSource): { predict: Predict } {
  const { element, scope, classifies } = source;
  element.optional('modelType');
  const first = element.one('RegressionTable');
  if (!classifies) {
    first.optional('targetCategory');
    const table = tableOf(first, scope);
    const curve: Curve = element.pick('normalizationMethod', CURVES, 'none');
    return { predict: (frame) => numeric(curve(table(frame))) };
  }
  const elements = element.all('RegressionTable');
  const tables = elements.map((table) => tableOf(table, scope));
  const categories = elements.map((table) => table.required('targetCategory'));
  const classify = classifier(scope.layout, categories);
  const probabilities = probabilitiesBy(source, tables.length);
  return { predict: (frame) => classify(probabilities(tables.map((table) => table(frame)))) };
}
