import { dot } from '../curves.js';
import { compileExpression } from '../expressions.js';
import { greatest, likeliest, type ModelSource, numeric, type Predict } from '../prediction.js';
import type { Scope } from '../scope.js';
import type { Element } from '../xml.js';
import { categoricalTerm, type Term } from './regression.js';

type Kernel = (a: Float64Array, b: Float64Array) => number;

const squaredDistance: Kernel = (a, b) => {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += ((a[index] as number) - (b[index] as number)) ** 2;
  return total;
};

function kernelOf(model: Element): Kernel {
  const element = model.one('LinearKernelType', 'PolynomialKernelType', 'RadialBasisKernelType', 'SigmoidKernelType');
  const [gamma, offset, degree] = [element.number('gamma', 1), element.number('coef0', 1), element.number('degree', 1)];
  if (element.name === 'LinearKernelType') return dot;
  if (element.name === 'RadialBasisKernelType') return (a, b) => Math.exp(-gamma * squaredDistance(a, b));
  if (element.name === 'SigmoidKernelType') return (a, b) => Math.tanh(gamma * dot(a, b) + offset);
  return (a, b) => (gamma * dot(a, b) + offset) ** degree;
}

function vectorOf(instance: Element, size: number): Float64Array {
  const array = instance.one('Array', 'REAL-SparseArray');
  if (array.name === 'Array') return array.numbers(size);
  const vector = new Float64Array(size).fill(array.number('defaultValue', 0));
  const indices = array.first('Indices')?.members().map(Number) ?? [];
  if (!indices.every((index) => index >= 1 && index <= size)) array.fail(`has an index outside 1 to ${size}`);
  const entries = array.first('REAL-Entries')?.numbers(indices.length);
  for (const [at, index] of indices.entries()) vector[index - 1] = entries?.[at] ?? array.fail('needs <REAL-Entries>');
  return vector;
}

function coordinateOf(element: Element, scope: Scope): Term {
  if (element.name === 'CategoricalPredictor') return categoricalTerm(element, scope);
  scope.numberSlot(element);
  const { evaluate } = compileExpression(element, scope);
  return (frame) => Number(evaluate(frame) ?? Number.NaN);
}

export function supportVectors({ element, scope, classifies }: ModelSource): { predict: Predict } {
  const { layout } = scope;
  const dictionary = element.one('VectorDictionary');
  const fields = dictionary.one('VectorFields').all('FieldRef', 'CategoricalPredictor');
  const coordinates = fields.map((field) => coordinateOf(field, scope));
  const instances = dictionary.all('VectorInstance');
  const vectors = instances.map((instance) => vectorOf(instance, fields.length));
  const places = new Map(instances.map((instance, place) => [instance.required('id'), place]));
  const kernel = kernelOf(element);
  const isDirect = element.pick('svmRepresentation', { SupportVectors: false, Coefficients: true }, 'SupportVectors');
  const sign = element.flag('maxWins', false) ? 1 : -1;
  const [usualThreshold, usualRival] = [
    element.number('threshold', 0),
    element.optional('alternateBinaryTargetCategory'),
  ];
  const positionOf = (category: string | undefined): number =>
    category === undefined ? -1 : layout.labelIndex(category);

  element.one('SupportVectorMachine');
  const machines = element.all('SupportVectorMachine').map((machine) => {
    const coefficients = machine.one('Coefficients');
    const weights = Float64Array.from(coefficients.all('Coefficient'), (each) => each.number('value', 0));
    const supports = (machine.first('SupportVectors')?.all('SupportVector') ?? []).map(
      (support) => places.get(support.required('vectorId')) ?? support.fail('names an unknown vector'),
    );
    const due = isDirect ? fields.length : supports.length;
    if (weights.length !== due) coefficients.fail(`has ${weights.length} coefficients, but needs ${due}`);
    return {
      weights,
      supports,
      bias: coefficients.number('absoluteValue', 0),
      threshold: machine.number('threshold', usualThreshold),
      own: positionOf(classifies ? machine.required('targetCategory') : machine.optional('targetCategory')),
      rival: positionOf(machine.optional('alternateTargetCategory') ?? usualRival),
    };
  });
  element.word('classificationMethod', ['OneAgainstAll', 'OneAgainstOne'], 'OneAgainstAll');
  const votes = machines.every(({ rival }) => rival >= 0);

  const predict: Predict = (frame) => {
    const point = new Float64Array(coordinates.map((coordinate) => coordinate(frame)));
    if (point.includes(Number.NaN)) return null;
    const products = vectors.map((vector) => kernel(point, vector));
    const scores = machines.map(({ weights, supports, bias }) =>
      isDirect
        ? dot(weights, point) + bias
        : supports.reduce((total, place, at) => total + (weights[at] as number) * (products[place] as number), 0) +
          bias,
    );
    if (!classifies) return numeric(scores[0] as number);
    if (!votes) {
      const value = layout.labels[machines[greatest(scores.map((score) => sign * score))]?.own ?? -1];
      return value === undefined ? null : { value };
    }
    const winners = machines.map(({ own, rival, threshold }, at) =>
      sign * ((scores[at] as number) - threshold) > 0 ? own : rival,
    );
    const shares = layout.labels.map(
      (_label, position) => winners.filter((winner) => winner === position).length / winners.length,
    );
    return likeliest(layout, shares);
  };
  return { predict };
}
