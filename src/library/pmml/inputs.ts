import { describeValue } from '../../sdk/index.js';
import { convert, type DataType, dataTypeOf, intervalOf, literal, optionalLiteral, type Value } from './values.js';
import type { Element } from './xml.js';

const USAGES = ['active', 'predicted', 'target', 'supplementary', 'frequencyWeight', 'analysisWeight'] as const;

/** The `<MiningField>`s of a model, by their part in scoring. */
export function miningFieldsOf(model: Element): { active: Element[]; target: Element | undefined } {
  const fields = model.one('MiningSchema').skipAll('MiningField');
  const used = (...usages: string[]): Element[] =>
    fields.filter((field) => usages.includes(field.word('usageType', USAGES, 'active')));
  const [target, another] = used('predicted', 'target');
  another?.fail('is a second target, and only one is supported');
  return { active: used('active').map((field) => field.read()), target };
}

/** The values that a `<DataField>` or `<DerivedField>` lists with this property. */
export function listedValues(field: Element, property = 'valid'): string[] {
  return field
    .all('Value')
    .filter((value) => value.word('property', ['valid', 'invalid', 'missing'], 'valid') === property)
    .map((value) => value.required('value'));
}

export function orderOf(field: Element, type: DataType | undefined): Value[] | undefined {
  const values = listedValues(field);
  const isOrdered = field.optional('optype') === 'ordinal' && type === 'string' && values.length > 0;
  return isOrdered ? values : undefined;
}

export const outlierTreatmentOf = (element: Element) =>
  element.word('outliers', ['asIs', 'asMissingValues', 'asExtremeValues'], 'asIs');

/** Tells missing and invalid values from valid ones, as a `<DataField>` defines them. Invalid is `undefined`. */
function screenOf(field: Element, type: DataType | undefined): (value: Value) => Value | undefined {
  // A marker such as "NA" need not be of the field's type.
  const marked = (property: string): Set<Value | undefined> =>
    new Set(listedValues(field, property).map((text) => convert(text, type) ?? text));
  const [missing, invalid] = [marked('missing'), marked('invalid')];
  const valid = new Set(listedValues(field).map((text) => literal(field, text, type)));
  const intervals = field.all('Interval').map((interval) => intervalOf(interval, type));
  if (missing.size + invalid.size + valid.size + intervals.length === 0) return (value) => value;
  return (value) => {
    if (missing.has(value)) return null;
    if (invalid.has(value)) return undefined;
    if (valid.size + intervals.length === 0 || valid.has(value)) return value;
    return intervals.some((holds) => holds(value as number)) ? value : undefined;
  };
}

/**
 * Applies a `<MiningField>`'s treatment of missing and invalid values and outliers. For a segment, whose values have
 * passed its parent's treatment, there is none unless it asks for a change.
 */
export function treatmentOf(
  miningField: Element,
  dataField: Element | undefined,
  type: DataType | undefined,
  isNested: boolean,
): ((value: Value) => Value) | undefined {
  const name = miningField.required('name');
  const replacement = optionalLiteral(miningField, 'missingValueReplacement', type);
  const refusesMissing = miningField.optional('missingValueTreatment')?.endsWith('returnInvalid');
  const onInvalid = miningField.word(
    'invalidValueTreatment',
    ['returnInvalid', 'asIs', 'asMissing', 'asValue'],
    'returnInvalid',
  );
  const substitute = optionalLiteral(miningField, 'invalidValueReplacement', type);
  const onOutlier = outlierTreatmentOf(miningField);
  const [low, high] = [miningField.number('lowValue', -Infinity), miningField.number('highValue', Infinity)];
  const replacesInvalid = onInvalid === 'asMissing' || onInvalid === 'asValue' || substitute !== null;
  if (isNested && replacement === null && !refusesMissing && !replacesInvalid && onOutlier === 'asIs') return undefined;
  const screen = dataField && screenOf(dataField.read(), dataTypeOf(dataField));

  function validate(given: Value): Value {
    const typed = convert(given, type);
    const value = screen ? screen(typed ?? given) : typed;
    if (value === null || (value !== undefined && typed !== undefined)) return value;
    if (replacesInvalid) return substitute;
    if (typed !== undefined && (onInvalid === 'asIs' || isNested)) return typed;
    throw new Error(`${describeValue(given)} is not a valid value for the model's field "${name}"`);
  }

  return (given) => {
    let value = given === null || Number.isNaN(given) ? null : validate(given);
    if (onOutlier !== 'asIs' && typeof value === 'number' && (value < low || value > high)) {
      value = onOutlier === 'asMissingValues' ? null : Math.min(high, Math.max(low, value));
    }
    if (value === null && refusesMissing) throw new Error(`the model's field "${name}" must have a value`);
    return value ?? replacement;
  };
}
