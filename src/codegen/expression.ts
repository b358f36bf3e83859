import { arithmetic, widener } from '../plan/arithmetic.js';
import type { ComparisonOperator, Expr } from '../plan/expression.js';
import { isPrimitive } from '../plan/search.js';
import { compareDecimals, compareValues, isTemporal, keyOf, unreachable } from '../sdk/index.js';
import type { Build } from './build.js';
import { emitScalarCall } from './calls.js';
import { type Code, commaList, joined, js, quote } from './code.js';
import { emitExists } from './tables/search.js';

type Node<Kind extends Expr['kind']> = Expr & { readonly kind: Kind };

/** Where an expression finds its inputs. */
export interface Inputs {
  readonly time: Code;
  /** A column that nothing reads may be missing. */
  readonly columns: readonly (Code | undefined)[];
  /** The columns that hold the row's own copy of a list or map, which a call may therefore change. */
  readonly ownColumns?: ReadonlySet<number>;
  readonly stored?: (index: number) => Code;
  readonly locals?: ReadonlyMap<number, Code>;
  readonly bound?: (node: Node<'bound'>) => Code;
}

const COMPARISONS: Readonly<Record<ComparisonOperator, Code>> = {
  '==': js`===`,
  '!=': js`!==`,
  '<': js`<`,
  '<=': js`<=`,
  '>': js`>`,
  '>=': js`>=`,
};
const PLAIN_DOUBLE_OPERATORS: Readonly<Record<string, Code>> = { '+': js`+`, '-': js`-`, '*': js`*` };

export function emit(expr: Expr, inputs: Inputs, build: Build): Code {
  const { module } = build;
  const operand = (inner: Expr): Code => emit(inner, inputs, build);
  switch (expr.kind) {
    case 'literal':
      return module.literal(expr.value);
    case 'column':
      return present(inputs.columns[expr.index]);
    case 'stored':
      return present(inputs.stored?.(expr.index));
    case 'bound':
      return present(inputs.bound?.(expr));
    case 'eventTime':
      return build.timestamp(inputs.time);
    case 'now':
      return build.now();
    case 'widen': {
      const change = widener(expr.value.type, expr.type);
      if (!change) return operand(expr.value);
      return unlessNull([expr.value], js`null`, inputs, build, ([value]) => js`${module.bind(change)}(${value})`);
    }
    case 'arithmetic':
      return unlessNull([expr.left, expr.right], js`null`, inputs, build, ([left, right]) => {
        const plain = expr.type === 'double' && PLAIN_DOUBLE_OPERATORS[expr.operator];
        if (plain) return js`(${left} ${plain} ${right})`;
        return js`${module.bind(arithmetic(expr.type, expr.operator), `${expr.type}Arithmetic`)}(${left}, ${right})`;
      });
    case 'compare':
      return unlessNull([expr.left, expr.right], quote(expr.ifNull), inputs, build, (sides) =>
        emitComparison(expr, sides, build),
      );
    case 'and':
    case 'or':
      return expr.threeValued ? emitThreeValued(expr, inputs, build) : emitTest(expr, inputs, build);
    case 'not':
      if (!expr.threeValued) return js`!${emitTest(expr.value, inputs, build)}`;
      return unlessNull([expr.value], js`null`, inputs, build, ([value]) => js`!${value}`);
    case 'case': {
      const branches = expr.branches.map(
        ({ condition, value }) => js`${emitTest(condition, inputs, build)} ? ${operand(value)}`,
      );
      return js`(${joined([...branches, operand(expr.otherwise)], js` : `)})`;
    }
    case 'let': {
      const local = module.temporary();
      const locals = new Map(inputs.locals).set(expr.id, local);
      return js`(${local} = ${operand(expr.value)}, ${emit(expr.body, { ...inputs, locals }, build)})`;
    }
    case 'local':
      return present(inputs.locals?.get(expr.id));
    case 'isNull':
      return js`(${operand(expr.value)} === null)`;
    case 'coalesce':
      return js`(${operand(expr.value)} ?? ${operand(expr.fallback)})`;
    case 'array':
      return js`[${commaList(expr.elements.map(operand))}]`;
    case 'member':
      return emitMember(operand(expr.value), expr.key, operand(expr.otherwise));
    case 'call':
      return emitScalarCall(expr.call, expr.type, inputs, build);
    case 'exists':
      return emitExists(expr.table, expr.condition, inputs, build);
    default:
      return unreachable(expr);
  }
}

/** A condition as a plain boolean, with null as false. */
export function emitTest(expr: Expr, inputs: Inputs, build: Build): Code {
  if (expr.kind === 'and' || expr.kind === 'or') {
    const operands = expr.operands.map((each) => emitTest(each, inputs, build));
    return js`(${joined(operands, expr.kind === 'and' ? js` && ` : js` || `)})`;
  }
  if (expr.kind === 'compare') return emit({ ...expr, ifNull: expr.ifNull ?? false }, inputs, build);
  const code = emit(expr, inputs, build);
  return mayBeNull(expr) ? js`(${code} === true)` : code;
}

function emitThreeValued({ kind, operands }: Node<'and' | 'or'>, inputs: Inputs, build: Build): Code {
  const deciding = quote(kind === 'or');
  const value = build.module.temporary();
  const unknown = build.module.temporary();
  const decides = operands.map(
    (each) => js`(${value} = ${emit(each, inputs, build)}, ${unknown} ||= ${value} === null, ${value} === ${deciding})`,
  );
  return js`(${unknown} = false, ${joined(decides, js` || `)} ? ${deciding} : ${unknown} ? null : !${deciding})`;
}

/** Written out at each site, so that V8 learns the shape of what comes there. */
function emitMember(value: Code, key: string | number, otherwise: Code): Code {
  if (typeof key === 'number') return js`(Array.isArray(${value}) ? ${value}[${key}] ?? null : ${otherwise})`;
  // Every object seems to have such a property.
  if (key in Object.prototype) return otherwise;
  return js`(${value} !== null && ${value}.constructor === Object ? ${value}[${quote(key)}] ?? null : ${otherwise})`;
}

/** The value as a key of a Map. */
export function emitKey(expr: Expr, inputs: Inputs, build: Build): Code {
  const code = emit(expr, inputs, build);
  return isPrimitive(expr.type) ? code : js`${build.module.bind(keyOf)}(${code})`;
}

export function mayBeNull(expr: Expr): boolean {
  switch (expr.kind) {
    case 'literal':
      return expr.value === null;
    case 'compare':
      return expr.ifNull === null;
    case 'coalesce':
      return mayBeNull(expr.fallback);
    case 'widen':
      return mayBeNull(expr.value);
    case 'and':
    case 'or':
    case 'not':
      return expr.threeValued === true;
    default:
      return !['eventTime', 'now', 'isNull', 'array', 'exists'].includes(expr.kind);
  }
}

function present(code: Code | undefined): Code {
  if (!code) throw new Error('An expression reads a value that its row does not have');
  return code;
}

/** Evaluates each operand once. Gives `ifNull` as soon as one is null, and otherwise what `use` makes of them. */
function unlessNull(
  operands: readonly Expr[],
  ifNull: Code,
  inputs: Inputs,
  build: Build,
  use: (values: Code[]) => Code,
): Code {
  const guards: Code[] = [];
  const values = operands.map((operand) => {
    const code = emit(operand, inputs, build);
    if (!mayBeNull(operand)) return code;
    const value = /^\w+$/.test(code.toString()) ? code : build.module.temporary();
    guards.push(value === code ? js`${value} !== null` : js`(${value} = ${code}) !== null`);
    return value;
  });
  if (guards.length === 0) return use(values);
  const allPresent = joined(guards, js` && `);
  return ifNull.toString() === 'false'
    ? js`(${allPresent} && ${use(values)})`
    : js`(${allPresent} ? ${use(values)} : ${ifNull})`;
}

function emitComparison({ operator, left, right }: Node<'compare'>, [a, b]: Code[], { module }: Build): Code {
  const sign = COMPARISONS[operator];
  if (isPrimitive(left.type) && isPrimitive(right.type)) return js`(${a} ${sign} ${b})`;
  if (isTemporal(left.type) && isTemporal(right.type)) return js`(${a}.getTime() ${sign} ${b}.getTime())`;
  if (left.type === 'decimal' && right.type === 'decimal')
    return js`(${module.bind(compareDecimals)}(${a}, ${b}) ${sign} 0)`;
  if (operator !== '==' && operator !== '!=') return js`(${module.bind(compareValues)}(${a}, ${b}) ${sign} 0)`;
  return js`(${module.bind(keyOf)}(${a}) ${sign} ${module.bind(keyOf)}(${b}))`;
}
