import { type Curve, logistic, simplemax, softmax } from '../curves.js';
import { brokenLine, innerExpression } from '../expressions.js';
import { classifier, type ModelSource, numeric, type Predict } from '../prediction.js';
import type { Frame, Scope } from '../scope.js';
import type { Element } from '../xml.js';

function activationOf(layer: Element, network: Element): Curve {
  // These two concern only radial-basis layers, which are refused.
  for (const holder of [layer, network, ...layer.all('Neuron')])
    for (const name of ['altitude', 'width']) holder.optional(name);
  const threshold = layer.number('threshold', network.number('threshold', 0));
  const curves: Record<string, Curve> = {
    threshold: (z) => Number(z > threshold),
    logistic,
    tanh: Math.tanh,
    identity: (z) => z,
    exponential: Math.exp,
    reciprocal: (z) => 1 / z,
    square: (z) => z * z,
    Gauss: (z) => Math.exp(-z * z),
    sine: Math.sin,
    cosine: Math.cos,
    Elliott: (z) => z / (1 + Math.abs(z)),
    arctan: (z) => (2 * Math.atan(z)) / Math.PI,
    rectifier: (z) => Math.max(0, z),
  };
  return layer.pick('activationFunction', curves, network.word('activationFunction', Object.keys(curves)));
}

const NORMALISATIONS = { none: undefined, simplemax, softmax };

/** The expression that says what an output neuron stands for, which may be that of a derived field. */
function meaningOf(output: Element, scope: Scope): Element {
  const kinds = ['NormDiscrete', 'NormContinuous', 'FieldRef'];
  const holder = output.one('DerivedField');
  holder.optional('dataType');
  const expression = holder.one(...kinds);
  const derived = scope.definitionOf(expression.required('field'));
  return expression.name === 'FieldRef' && derived ? derived.one(...kinds) : expression;
}

export function neuralNetwork({ element, scope, classifies }: ModelSource): { predict: Predict } {
  const places = new Map<string, number>();
  const enter = (neuron: Element): void => {
    if (places.has(neuron.required('id'))) neuron.fail('repeats the id of another');
    places.set(neuron.required('id'), places.size);
  };
  const placeOf = (holder: Element, attribute: string): number =>
    places.get(holder.required(attribute)) ?? holder.fail(`names the unknown neuron "${holder.required(attribute)}"`);

  const inputs = element
    .one('NeuralInputs')
    .all('NeuralInput')
    .map((input) => {
      enter(input);
      return innerExpression(input.one('DerivedField'), scope).evaluate;
    });
  const usual = element.word('normalizationMethod', Object.keys(NORMALISATIONS), 'none');
  const layers = element.all('NeuralLayer').map((layer) => {
    const start = places.size;
    const neurons = layer.all('Neuron').map((neuron) => ({
      bias: neuron.number('bias', 0),
      sources: Int32Array.from(neuron.all('Con'), (link) => placeOf(link, 'from')),
      weights: Float64Array.from(neuron.all('Con'), (link) => link.number('weight')),
    }));
    layer.all('Neuron').forEach(enter);
    const normalise = layer.pick('normalizationMethod', NORMALISATIONS, usual);
    return { start, neurons, activate: activationOf(layer, element), normalise };
  });
  const signals = new Float64Array(places.size);

  function run(frame: Frame): boolean {
    for (const [place, evaluate] of inputs.entries()) {
      const value = evaluate(frame);
      if (value === null) return false;
      signals[place] = Number(value);
    }
    for (const { start, neurons, activate, normalise } of layers) {
      const levels = neurons.map(({ bias, sources, weights }) => {
        let z = bias;
        for (let at = 0; at < sources.length; at++)
          z += (signals[sources[at] as number] as number) * (weights[at] as number);
        return activate(z);
      });
      signals.set(normalise ? normalise(levels) : levels, start);
    }
    return true;
  }

  const holder = element.one('NeuralOutputs');
  const outputs = (classifies ? holder.all('NeuralOutput') : [holder.one('NeuralOutput')]).map((output) => ({
    place: placeOf(output, 'outputNeuron'),
    meaning: meaningOf(output, scope),
  }));
  const [only] = outputs;
  if (!classifies && only) {
    const restore = only.meaning.name === 'NormContinuous' ? brokenLine(only.meaning, true) : (x: number) => x;
    return { predict: (frame) => (run(frame) ? numeric(restore(signals[only.place] as number) ?? Number.NaN) : null) };
  }
  const categories = outputs.map(({ meaning }) => meaning.required('value'));
  const classify = classifier(scope.layout, categories);
  return { predict: (frame) => (run(frame) ? classify(outputs.map(({ place }) => signals[place] as number)) : null) };
}
