import { innerExpression } from './expressions.js';
import type { Prediction, Shares } from './prediction.js';
import type { Field, Frame, Layout, Scope } from './scope.js';
import { cast, type DataType, dataTypeOf, type Value } from './values.js';
import type { Element } from './xml.js';

export interface Output extends Field {
  readonly name: string;
  /** False for one that only later models and outputs read. */
  readonly isFinal: boolean;
  readonly fill: (frame: Frame, prediction: Prediction | null) => void;
}

interface Feature {
  readonly type: DataType | undefined;
  readonly of: (prediction: Prediction | null, frame: Frame) => Value | undefined;
}

/** The share of the category that the field names, or else of the predicted one. */
function share(element: Element, layout: Layout, sharesOf: (prediction: Prediction) => Shares | undefined): Feature {
  const category = element.optional('value');
  const position = category === undefined ? undefined : layout.labelIndex(category);
  return {
    type: 'double',
    of(prediction) {
      const shares = prediction && sharesOf(prediction);
      return shares && (shares[position ?? layout.labels.indexOf(String(prediction.value))] ?? 0);
    },
  };
}

function featureOf(element: Element, scope: Scope, predictedType: DataType): Feature {
  const feature = element.optional('feature') ?? 'predictedValue';
  const rank = element.number('rank', 1);
  if (rank !== 1 && feature !== 'reasonCode') element.fail(`rank="${rank}" is supported only for reason codes`);
  switch (feature) {
    case 'predictedValue':
      return { type: predictedType, of: (prediction) => prediction?.value };
    case 'predictedDisplayValue':
      return { type: 'string', of: (prediction) => prediction?.displayValue ?? prediction?.value };
    case 'transformedValue':
    case 'decision': {
      const { type, evaluate } = innerExpression(element, scope);
      return { type, of: (_prediction, frame) => evaluate(frame) };
    }
    case 'probability':
      return share(element, scope.layout, ({ probabilities }) => probabilities);
    case 'confidence':
      return share(element, scope.layout, ({ confidences, probabilities }) => confidences ?? probabilities);
    case 'entityId':
    case 'clusterId':
      return { type: 'string', of: (prediction) => prediction?.entity };
    case 'affinity':
    case 'clusterAffinity':
    case 'entityAffinity': {
      const cluster = element.optional('value');
      return { type: 'double', of: (prediction) => prediction?.affinities?.get(cluster ?? String(prediction.value)) };
    }
    case 'reasonCode':
      return { type: 'string', of: (prediction) => prediction?.reasonCodes?.[rank - 1] };
    default:
      return element.fail(`feature="${feature}" is not supported`);
  }
}

/** Compiles a model's `<Output>`. Each field becomes known to those after it. */
export function outputsOf(model: Element, scope: Scope, predictedType: DataType): Output[] {
  return (model.first('Output')?.all('OutputField') ?? []).map((element) => {
    const name = element.required('name');
    element.optional('targetField');
    element.optional('value');
    // These concern association rules, but some exporters write them everywhere.
    for (const attribute of ['algorithm', 'rankBasis', 'rankOrder', 'ruleFeature']) element.optional(attribute);
    element.word('isMultiValued', ['0', 'false'], '0');
    element.skipAll('Value');
    const feature = featureOf(element, scope, predictedType);
    const type = dataTypeOf(element) ?? feature.type;
    const field = scope.define(name, type);
    return {
      ...field,
      name,
      isFinal: element.flag('isFinalResult', true),
      fill: (frame, prediction) => frame.set(field.slot, cast(feature.of(prediction, frame) ?? null, type)),
    };
  });
}
