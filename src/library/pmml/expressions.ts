import { compileApply } from './apply.js';
import { orderOf, outlierTreatmentOf } from './inputs.js';
import type { Field, Frame, Scope } from './scope.js';
import { cast, type DataType, dataTypeOf, intervalOf, literal, optionalLiteral, type Value } from './values.js';
import type { Element } from './xml.js';

export interface Expression {
  readonly type: DataType | undefined;
  readonly evaluate: (frame: Frame) => Value;
}

/** `expected` is the type for values that the element spells without naming one. */
type Compiler = (element: Element, scope: Scope, expected: DataType | undefined) => Expression;

/** An expression of one field, which gives `mapMissingTo` where that is missing. */
function ofField(element: Element, slot: number, type: DataType | undefined, map: (value: Value) => Value): Expression {
  const forMissing = optionalLiteral(element, 'mapMissingTo', type);
  return {
    type,
    evaluate(frame) {
      const value = frame.get(slot);
      return value === null ? forMissing : map(value);
    },
  };
}

/** The broken line of a `<NormContinuous>`, or its inverse. */
export function brokenLine(element: Element, inverse = false): (x: number) => number | null {
  const outliers = outlierTreatmentOf(element);
  const points = element
    .all('LinearNorm')
    .map((point) => ({ x: point.number(inverse ? 'norm' : 'orig'), y: point.number(inverse ? 'orig' : 'norm') }))
    .sort((a, b) => a.x - b.x);
  const pieces = points.slice(1).map((to, index) => ({ from: points[index] ?? to, to }));
  const last = pieces.at(-1) ?? element.fail('needs two <LinearNorm>');
  const first = points[0] ?? last.from;
  return (x) => {
    if (outliers !== 'asIs' && !inverse && (x < first.x || x > last.to.x)) {
      return outliers === 'asMissingValues' ? null : (x < first.x ? first : last.to).y;
    }
    const { from, to } = pieces.find((piece) => x <= piece.to.x) ?? last;
    return from.y + ((x - from.x) / (to.x - from.x)) * (to.y - from.y);
  };
}

const mapValues: Compiler = (element, scope, expected) => {
  const type = dataTypeOf(element) ?? expected ?? 'string';
  const columnOf = (holder: Element, attribute: string): string => holder.required(attribute).replace(/^.*:/, '');
  const keys = element
    .all('FieldColumnPair')
    .map((pair) => ({ ...scope.field(pair), column: columnOf(pair, 'column') }));
  const keyFor = (values: Value[]): Value => (values.length === 1 ? (values[0] ?? null) : JSON.stringify(values));
  const output = columnOf(element, 'outputColumn');
  const table = new Map<Value, Value>();
  for (const row of element.one('InlineTable').all('row')) {
    const key = keyFor(keys.map(({ column, type }) => literal(row, row.one(column).text, type)));
    const value = literal(row, row.one(output).text, type);
    if (!table.has(key)) table.set(key, value);
    for (const cell of row.children) cell.skip();
  }
  const forMissing = optionalLiteral(element, 'mapMissingTo', type);
  const otherwise = optionalLiteral(element, 'defaultValue', type);
  return {
    type,
    evaluate(frame) {
      const values = keys.map(({ slot }) => frame.get(slot));
      return values.includes(null) ? forMissing : (table.get(keyFor(values)) ?? otherwise);
    },
  };
};

const COMPILERS: Readonly<Record<string, Compiler>> = {
  Constant(element, _scope, expected) {
    const declared = dataTypeOf(element) ?? expected;
    const isMissing = element.flag('missing', false) || (element.text === '' && declared !== 'string');
    const value = isMissing ? null : literal(element, element.text, declared);
    const guessed = typeof value === 'string' ? 'string' : /^\s*[-+]?\d+\s*$/.test(element.text) ? 'integer' : 'double';
    return { type: declared ?? guessed, evaluate: () => value };
  },
  FieldRef(element, scope) {
    const { slot, type } = scope.field(element);
    return ofField(element, slot, type, (value) => value);
  },
  NormContinuous(element, scope) {
    const line = brokenLine(element);
    return ofField(element, scope.numberSlot(element), 'double', (value) => line(Number(value)));
  },
  NormDiscrete(element, scope) {
    element.word('method', ['indicator'], 'indicator');
    const { slot, type } = scope.field(element);
    const category = literal(element, element.required('value'), type);
    return ofField(element, slot, 'double', (value) => Number(value === category));
  },
  Discretize(element, scope, expected) {
    const type = dataTypeOf(element) ?? expected ?? 'string';
    const bins = element.all('DiscretizeBin').map((bin) => ({
      holds: intervalOf(bin.one('Interval'), scope.field(element).type),
      value: literal(bin, bin.required('binValue'), type),
    }));
    const otherwise = optionalLiteral(element, 'defaultValue', type);
    const binOf = (value: Value): Value => bins.find(({ holds }) => holds(Number(value)))?.value ?? otherwise;
    return ofField(element, scope.numberSlot(element), type, binOf);
  },
  MapValues: mapValues,
  Apply: (element, scope) => compileApply(element, scope, compileExpression),
};

export const EXPRESSIONS = Object.keys(COMPILERS);

export function compileExpression(element: Element, scope: Scope, expected?: DataType): Expression {
  const compile = Object.hasOwn(COMPILERS, element.name) ? COMPILERS[element.name] : undefined;
  return compile ? compile(element.read(), scope, expected) : element.fail('is not supported as an expression');
}

/** The expression inside an element, in that element's `dataType`. */
export function innerExpression(holder: Element, scope: Scope): Expression {
  const type = dataTypeOf(holder);
  const inner = compileExpression(holder.one(...EXPRESSIONS), scope, type);
  if (type === undefined || (type === inner.type && type !== 'integer')) return inner;
  return { type, evaluate: (frame) => cast(inner.evaluate(frame), type) };
}

export function compileDerivedField(element: Element, scope: Scope, name = element.required('name')): Field {
  element.skipAll('Interval');
  const order = orderOf(element.read(), dataTypeOf(element));
  for (const value of element.all('Value')) value.optional('value');
  const { type, evaluate } = innerExpression(element, scope);
  const field = scope.define(name, type, order);
  scope.steps.push((frame) => frame.set(field.slot, evaluate(frame)));
  return field;
}

/** Makes the fields of a `<TransformationDictionary>` or `<LocalTransformations>` known. */
export function declareDerivedFields(holder: Element | undefined, scope: Scope): void {
  for (const element of holder?.children ?? []) {
    if (element.name === 'DerivedField') scope.defer(element, () => compileDerivedField(element, scope));
  }
}
