import { declareDerivedFields } from './expressions.js';
import { listedValues, miningFieldsOf, orderOf, treatmentOf } from './inputs.js';
import { compileModel, MODELS } from './model.js';
import { Frame, Layout, Scope } from './scope.js';
import { cast, type DataType, dataTypeOf, type Value } from './values.js';
import { type Element, parseXml } from './xml.js';

export interface ModelField {
  readonly name: string;
  readonly type: DataType;
}

/** A PMML file, ready to score one row after another. */
export interface Scorer {
  readonly inputs: readonly (ModelField & { readonly set: (value: Value) => void })[];
  readonly target: ModelField;
  /** The final fields of `<Output>`. Their values are those of the last `score`. */
  readonly outputs: readonly (ModelField & { readonly get: () => Value })[];
  /** The predicted value for the inputs that have been set. */
  score(): Value;
}

function childrenByName(holder: Element | undefined, kind: string): Map<string, Element> {
  // Those that the model uses are read later.
  const elements = holder?.skipAll(kind) ?? [];
  return new Map(elements.map((element) => [element.required('name'), element]));
}

/** R adds such a field to some models: it can have only one value, and has that one by default. */
function hasOneValue(miningField: Element, dataField: Element): boolean {
  const [only, ...others] = listedValues(dataField);
  const takesOthers =
    others.length > 0 || !!dataField.first('Interval') || miningField.optional('invalidValueTreatment') === 'asIs';
  return only !== undefined && !takesOthers && only === miningField.optional('missingValueReplacement');
}

export function compileDocument(text: string): Scorer {
  const root = parseXml(text);
  if (root.name !== 'PMML') root.fail('is the root, where <PMML> is due');
  const version = root.required('version');
  if (!/^(3\.2|4\.[0-4])(\.\d+)?$/.test(version)) root.fail(`version="${version}" is not supported: only 3.2 to 4.4`);
  root.optional('baseVersion');
  const dictionary = childrenByName(root.one('DataDictionary'), 'DataField');
  const transformations = root.first('TransformationDictionary');
  const element = root.one(...MODELS);
  const { active, target } = miningFieldsOf(element);
  const dataFieldOf = (miningField: Element): Element =>
    dictionary.get(miningField.required('name')) ?? miningField.fail('is not in the <DataDictionary>');

  const targetField = target && dictionary.get(target.required('name'));
  const layout = new Layout(dictionary, targetField && dataTypeOf(targetField));
  for (const category of targetField ? listedValues(targetField) : []) layout.labelIndex(category);
  for (const entry of childrenByName(transformations, 'DefineFunction')) layout.functions.set(...entry);
  const given = new Scope(layout);
  const fixed = new Map<number, Value>();
  const inputs = active.flatMap((miningField) => {
    const name = miningField.required('name');
    const dataField = dataFieldOf(miningField);
    const type = dataTypeOf(dataField) ?? dataField.fail('needs the attribute dataType');
    const treat = treatmentOf(miningField, dataField, type, false) as (value: Value) => Value;
    const { slot } = given.define(name, type, orderOf(dataField, type));
    const isFixed = hasOneValue(miningField, dataField);
    if (isFixed) fixed.set(slot, treat(null));
    return isFixed ? [] : { name, type, set: (value: Value) => frame.set(slot, treat(value)) };
  });
  const scope = new Scope(layout, given);
  declareDerivedFields(transformations, scope);
  const { predict, outputs, predictedType } = compileModel(element, scope, targetField);
  root.refuseUnread();

  const frame = new Frame(layout.size);
  for (const entry of fixed) frame.set(...entry);
  return {
    inputs,
    target: { name: target?.required('name') ?? 'prediction', type: predictedType },
    outputs: outputs
      .filter(({ isFinal }) => isFinal)
      .map(({ name, type = 'string', slot }) => ({ name, type, get: () => cast(frame.get(slot), type) })),
    score: () => cast(predict(frame)?.value ?? null, predictedType),
  };
}
