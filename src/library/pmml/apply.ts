import type { Expression } from './expressions.js';
import { BUILT_INS, type BuiltIn } from './functions.js';
import { type Frame, Scope } from './scope.js';
import { cast, type DataType, dataTypeOf, isNumberType, optionalLiteral, type Value } from './values.js';
import type { Element } from './xml.js';

type Compile = (element: Element, scope: Scope, expected?: DataType) => Expression;

/** A function with its arguments bound, before the `<Apply>` treats what is missing or invalid. */
interface Bound {
  readonly type: DataType | undefined;
  readonly takesMissing: boolean;
  readonly call: (values: Value[], frame: Frame) => Value;
}

function widest(args: readonly Expression[]): DataType {
  if (args.every(({ type }) => type === 'integer')) return 'integer';
  return args.every(({ type }) => type === 'integer' || type === 'float') ? 'float' : 'double';
}

function requireCount(element: Element, count: number, least: number, most: number): void {
  if (count < least || count > most) element.fail(`gives ${count} arguments to "${element.required('function')}"`);
}

function bindBuiltIn(element: Element, builtIn: BuiltIn, args: readonly Expression[]): Bound {
  requireCount(element, args.length, builtIn.least, builtIn.most);
  const type = builtIn.type === 'widest' ? widest(args) : builtIn.type;
  if ((builtIn.type === 'widest' || builtIn.type === 'double') && args.some((arg) => arg.type === 'string')) {
    element.fail(`gives a text to "${element.required('function')}", which takes numbers`);
  }
  const call = (values: Value[]): Value => builtIn.call(...(values as never[]));
  const narrow = type === 'float' ? Math.fround : Math.trunc;
  const isNarrow = type === 'float' || type === 'integer';
  const narrowed = (result: Value): Value => (typeof result === 'number' ? narrow(result) : result);
  return {
    type,
    takesMissing: builtIn.takesMissing ?? false,
    call: isNarrow ? (values) => narrowed(call(values)) : call,
  };
}

function bindDefined(element: Element, definition: Element, count: number, outer: Scope, compile: Compile): Bound {
  const { layout } = outer;
  const name = definition.read().required('name');
  const scope = new Scope(layout);
  const parameters = definition
    .all('ParameterField')
    .map((field) => scope.define(field.required('name'), dataTypeOf(field)));
  requireCount(element, count, parameters.length, parameters.length);
  const type = dataTypeOf(definition);
  const inner = definition.children.find((child) => child.name !== 'ParameterField');
  // While its body is compiled it has no name, so that it cannot call itself without end.
  layout.functions.delete(name);
  const body = compile(inner ?? definition.fail('needs an expression'), scope, type);
  layout.functions.set(name, definition);
  return {
    type: type ?? body.type,
    takesMissing: true,
    call(values, frame) {
      for (const [index, { slot, type }] of parameters.entries()) frame.set(slot, cast(values[index] ?? null, type));
      return cast(body.evaluate(frame), type);
    },
  };
}

function bindIf(element: Element, args: readonly Expression[]): Bound {
  requireCount(element, args.length, 2, 3);
  const [, ...branches] = args;
  const [yes, no = yes] = branches.map(({ type }) => type);
  return {
    type: yes === no ? yes : isNumberType(yes) && isNumberType(no) ? widest(branches) : undefined,
    takesMissing: false,
    call: ([condition], frame) => branches[condition ? 0 : 1]?.evaluate(frame) ?? null,
  };
}

export function compileApply(element: Element, scope: Scope, compile: Compile): Expression {
  const name = element.required('function');
  const builtIn = BUILT_INS.get(name.replace(/^x-/, ''));
  // A constant without a type takes that of the value it is compared with, on whichever side that stands.
  const isCompared = (child: Element): boolean => builtIn?.type === 'boolean' && child.name === 'Constant';
  const others = element.children.map((child) => (isCompared(child) ? undefined : compile(child, scope)));
  const args = element.children.map((child, at) => others[at] ?? compile(child, scope, others.find(Boolean)?.type));
  const definition = scope.layout.functions.get(name);
  let bound: Bound;
  if (definition) bound = bindDefined(element, definition, args.length, scope, compile);
  else if (builtIn) bound = bindBuiltIn(element, builtIn, args);
  else bound = name === 'if' ? bindIf(element, args) : element.fail(`function="${name}" is not supported`);

  const { type, takesMissing, call } = bound;
  const eager = name === 'if' ? args.slice(0, 1) : args;
  const forMissing = optionalLiteral(element, 'mapMissingTo', type);
  const otherwise = optionalLiteral(element, 'defaultValue', type);
  const onInvalid = element.word('invalidValueTreatment', ['returnInvalid', 'asIs', 'asMissing'], 'returnInvalid');
  return {
    type,
    evaluate(frame) {
      const values = eager.map(({ evaluate }) => evaluate(frame));
      if ((!takesMissing || forMissing !== null) && values.includes(null)) return forMissing ?? otherwise;
      const result = call(values, frame);
      if (!Number.isNaN(result)) return result ?? otherwise;
      if (onInvalid === 'returnInvalid')
        throw new Error(`the model's "${name}" has no result for ${values.join(', ')}`);
      return otherwise;
    },
  };
}
