import type { Entry } from '../catalog/catalog.js';
import { writtenParameters } from '../catalog/catalog.js';
import { withArticle } from '../catalog/suggest.js';
import { counted } from '../sdk/counted.js';
import {
  type FunctionDefinition,
  type IndexedField,
  isDynamic,
  isIntegral,
  isNumeric,
  NUMERIC_TYPES,
  type Parameter,
  type ParamType,
  type Type,
} from '../sdk/index.js';
import { canWiden, isSubtype, isUntypedNull, widenTo } from './coercion.js';
import type { Span } from './diagnostic.js';
import { type CallArgument, type Expr, nodesOf } from './expression.js';
import { mapAll, refuse } from './problems.js';

/** An argument as the query wrote it. */
export interface WrittenArgument {
  readonly value: Expr;
  readonly span: Span;
  /** The input field, if the argument is nothing but its name. */
  readonly field: IndexedField | undefined;
}

export interface Overload<D extends FunctionDefinition> {
  readonly entry: Entry<D>;
  /** The written arguments, each beside its parameter and widened for it. */
  readonly args: readonly (CallArgument & { readonly written: WrittenArgument })[];
}

/** What it costs to pass a value to a parameter. Each step up the numeric types adds one to `widened`. */
const COST = { exact: 0, variadic: 0.01, whole: 1, number: 2, widened: 3, converted: 10, dynamic: 11 };

/** The overload that takes these arguments with the least widening; among equals, the first. */
export function chooseOverload<D extends FunctionDefinition>(
  entries: readonly Entry<D>[],
  args: readonly WrittenArgument[],
  span: Span,
): Overload<D> {
  const usage = `Call it as ${entries.map(signatureOf).join(' or ')}.`;
  const matches = entries
    .filter((entry) => takesCount(entry, args.length))
    .map((entry) => match(entry, args))
    .sort((a, b) => a.misfits - b.misfits || a.cost - b.cost);
  const [best] = matches;
  if (!best) {
    const name = entries[0]?.name;
    const given = counted(args.length, 'argument');
    const message = args.length === 0 ? `${name} needs arguments` : `${name} does not take ${given}`;
    refuse('argument-count', message, span, usage);
  }
  const closest = matches.filter(({ misfits }) => misfits === best.misfits);
  mapAll(best.args, ({ parameter, written }, index) => {
    const subject = `The argument "${parameter.name}" of ${best.entry.name}`;
    if (!pass(written.value, parameter)) {
      const rivals = closest.flatMap((each) => each.args[index]?.parameter ?? []);
      const wanted = rivals.filter((rival) => !pass(written.value, rival)).map(({ type }) => type);
      refuseType(subject, [...new Set(wanted)], written, usage);
    }
    if (lacksConstant(written.value, parameter)) refuseVariable(subject, written);
  });
  return best;
}

export function takesCount(entry: Entry<FunctionDefinition>, count: number): boolean {
  const parameters = writtenParameters(entry.definition);
  const required = parameters.filter(({ optional, variadic }) => !optional && !variadic).length;
  return count >= required && (count <= parameters.length || parameters.some(({ variadic }) => variadic));
}

function signatureOf(entry: Entry<FunctionDefinition>): string {
  const parameters = writtenParameters(entry.definition).map(
    ({ name, type, optional, variadic }) => `${variadic ? '...' : ''}${name}${optional ? '?' : ''}: ${type}`,
  );
  return `${entry.name}(${parameters.join(', ')})`;
}

function match<D extends FunctionDefinition>(entry: Entry<D>, given: readonly WrittenArgument[]) {
  const parameters = writtenParameters(entry.definition);
  const args: Overload<D>['args'][number][] = [];
  let misfits = 0;
  let cost = parameters.at(-1)?.variadic ? COST.variadic : COST.exact;
  for (const [index, parameter] of parameters.entries()) {
    for (const written of given.slice(index, parameter.variadic ? undefined : index + 1)) {
      const passed = pass(written.value, parameter);
      if (!passed || lacksConstant(written.value, parameter)) misfits++;
      args.push({ parameter, value: passed?.value ?? written.value, span: written.span, written });
      cost += passed?.cost ?? 0;
    }
  }
  return { entry, args, misfits, cost };
}

function lacksConstant(value: Expr, { passing, nullable }: Parameter): boolean {
  return passing === 'const' && (value.kind !== 'literal' || (value.value === null && !nullable));
}

function pass(value: Expr, { type: wanted }: Parameter): { value: Expr; cost: number } | undefined {
  const given = value.type;
  if (isDynamic(wanted)) return { value, cost: isDynamic(given) ? COST.exact : COST.dynamic };
  if (wanted === 'whole' && isIntegral(given)) return { value, cost: COST.whole };
  if (wanted === 'number' && isNumeric(given) && given !== 'decimal') return { value, cost: COST.number };

  const type = concreteType(wanted);
  if (given === type || isUntypedNull(value)) return { value: widenTo(value, type), cost: COST.exact };
  if (isSubtype(given, type)) return { value, cost: COST.converted };
  if (wanted === 'number' || !canWiden(given, type)) return undefined;
  return { value: widenTo(value, type), cost: wideningCost(given, type) };
}

function concreteType(type: ParamType): Type {
  if (type === 'bigint' || type === 'whole') return 'long';
  return type === 'number' ? 'double' : type;
}

function wideningCost(from: Type, to: Type): number {
  // Decimal lies below double, but nobody who passes an int expects the slow overload and a decimal result.
  if (!isNumeric(from) || !isNumeric(to) || to === 'decimal') return COST.converted;
  return COST.widened + NUMERIC_TYPES.indexOf(to) - NUMERIC_TYPES.indexOf(from);
}

function refuseType(subject: string, wanted: ParamType[], { value, span }: WrittenArgument, usage: string): never {
  const nouns = wanted.map((type) =>
    withArticle(type === 'whole' ? 'whole number' : type === 'bigint' ? 'long' : type),
  );
  const types = wanted.map(concreteType);
  const target = types.find((type) => type === 'double') ?? types.find((type) => isNumeric(type) || type === 'string');
  let hint = usage;
  if (isDynamic(value.type)) hint = `Say what it holds with cast(…, '${target ?? types[0]}').`;
  else if (target && value.kind !== 'literal') hint += ` To change a value's type, use convert(…, '${target}').`;
  refuse('argument-type', `${subject} must be ${nouns.join(' or ')}, not ${withArticle(value.type)}`, span, hint);
}

function refuseVariable(subject: string, { value, span }: WrittenArgument): never {
  const code = 'constant-argument';
  if (value.kind === 'literal') refuse(code, `${subject} cannot be null`, span);
  // Arithmetic on literals is always folded, unless it overflows.
  if (nodesOf(value).every(({ kind }) => kind === 'literal' || kind === 'arithmetic' || kind === 'widen')) {
    refuse(code, `${subject} overflows ${withArticle(value.type)}`, span);
  }
  refuse(code, `${subject} must be a constant`, span, 'Write a literal, or arithmetic on literals.');
}
