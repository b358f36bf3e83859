import type { Entry } from '../catalog/catalog.js';
import {
  type FunctionDefinition,
  type IndexedField,
  isIntegral,
  isNumeric,
  isSupplied,
  NUMERIC_TYPES,
  type Parameter,
  type Type,
} from '../sdk/index.js';
import { canWiden, isDynamic, isSubtype, isTemporal, isUntypedNull, widenTo } from './coercion.js';
import type { Diagnostic, Span } from './diagnostic.js';
import { type CallArgument, type Expr, nodesOf } from './expression.js';
import { Refusal, refuse } from './problems.js';
import { withArticle } from './suggest.js';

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
  const [best] = entries
    .filter((entry) => takesCount(entry, args.length))
    .map((entry) => match(entry, args, usage))
    .sort((a, b) => a.misfits.length - b.misfits.length || a.cost - b.cost);
  if (!best) {
    const name = entries[0]?.name;
    const given = args.length === 1 ? '1 argument' : `${args.length} arguments`;
    const message = args.length === 0 ? `${name} needs arguments` : `${name} does not take ${given}`;
    refuse('argument-count', message, span, usage);
  }
  if (best.misfits.length > 0) throw new Refusal(best.misfits);
  return best;
}

export function takesCount(entry: Entry<FunctionDefinition>, count: number): boolean {
  const parameters = writtenParameters(entry);
  const required = parameters.filter(({ optional, variadic }) => !optional && !variadic).length;
  return count >= required && (count <= parameters.length || parameters.some(({ variadic }) => variadic));
}

function writtenParameters({ definition }: Entry<FunctionDefinition>): Parameter[] {
  return definition.parameters.filter((parameter) => !isSupplied(parameter));
}

function signatureOf(entry: Entry<FunctionDefinition>): string {
  const parameters = writtenParameters(entry).map(
    ({ name, type, optional, variadic }) => `${variadic ? '...' : ''}${name}${optional ? '?' : ''}: ${type}`,
  );
  return `${entry.name}(${parameters.join(', ')})`;
}

function match<D extends FunctionDefinition>(entry: Entry<D>, given: readonly WrittenArgument[], usage: string) {
  const parameters = writtenParameters(entry);
  const args: Overload<D>['args'][number][] = [];
  const misfits: Diagnostic[] = [];
  let cost = parameters.at(-1)?.variadic ? COST.variadic : COST.exact;

  for (const [index, parameter] of parameters.entries()) {
    for (const written of given.slice(index, parameter.variadic ? undefined : index + 1)) {
      const { value, span } = written;
      const subject = `The argument "${parameter.name}" of ${entry.name}`;
      const passed = pass(value, parameter);
      const misfit = passed
        ? constantMisfit(subject, parameter, written)
        : typeMisfit(subject, parameter, written, usage);
      if (misfit) misfits.push(misfit);
      args.push({ parameter, value: passed?.value ?? value, span, written });
      cost += passed?.cost ?? 0;
    }
  }
  return { entry, args, misfits, cost };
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

function concreteType(type: Parameter['type']): Type {
  if (type === 'bigint' || type === 'whole') return 'long';
  return type === 'number' ? 'double' : type;
}

function wideningCost(from: Type, to: Type): number {
  // Decimal lies below double, but nobody who passes an int expects the slow overload and a decimal result.
  if (!isNumeric(from) || !isNumeric(to) || to === 'decimal') return COST.converted;
  return COST.widened + NUMERIC_TYPES.indexOf(to) - NUMERIC_TYPES.indexOf(from);
}

function typeMisfit(subject: string, { type }: Parameter, { value, span }: WrittenArgument, usage: string): Diagnostic {
  const wanted = withArticle(type === 'whole' ? 'whole number' : type === 'bigint' ? 'long' : type);
  const target = concreteType(type);
  let hint = usage;
  if (isDynamic(value.type)) hint = `Say what it holds with cast(…, '${target}').`;
  else if (value.kind !== 'literal' && !isTemporal(value.type) && (isNumeric(target) || target === 'string')) {
    hint += ` To change a value's type, use convert(…, '${target}').`;
  }
  return { code: 'argument-type', message: `${subject} must be ${wanted}, not ${withArticle(value.type)}`, span, hint };
}

function constantMisfit(
  subject: string,
  parameter: Parameter,
  { value, span }: WrittenArgument,
): Diagnostic | undefined {
  if (parameter.passing !== 'const') return undefined;
  const code = 'constant-argument';
  if (value.kind === 'literal') {
    return value.value === null && !parameter.nullable
      ? { code, message: `${subject} cannot be null`, span }
      : undefined;
  }
  // Arithmetic on literals is always folded, unless it overflows.
  if (nodesOf(value).every(({ kind }) => kind === 'literal' || kind === 'arithmetic' || kind === 'widen')) {
    return { code, message: `${subject} overflows ${withArticle(value.type)}`, span };
  }
  return { code, message: `${subject} must be a constant`, span, hint: 'Write a literal, or arithmetic on literals.' };
}
