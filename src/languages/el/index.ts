import { forLanguage } from '../../catalog/built-ins.js';
import type { Catalog } from '../../catalog/catalog.js';
import { elLibrary } from '../../library/el/index.js';
import { bare, copyValue, type Value } from '../../library/el/record/index.js';
import { type Expr, isVolatile, literal } from '../../plan/expression.js';
import { mapAll, refuse } from '../../plan/problems.js';
import type { Type } from '../../sdk/index.js';
import { LIMITS } from '../shared/limits.js';
import { boxed, coerce, plain } from './planner/coerce.js';
import { type Environment, isValueName, type PlanOptions } from './planner/environment.js';
import { planNode } from './planner/expressions.js';
import { apply, fold, type Place } from './planner/nodes.js';
import { splitTemplate } from './syntax/lexer.js';
import { parsePart } from './syntax/parser.js';

export { COLUMNS } from './planner/nodes.js';
export type { PlanOptions };

/** A `field` is a record's value and a `plain` one a user's. Both are copies. */
export type ResultForm = 'field' | 'plain' | 'string' | 'bool' | 'int' | 'long' | 'double';

export interface TemplatePlan {
  readonly value: Expr;
  /** The type before the result takes its form. */
  readonly type: Type;
  readonly constant: boolean;
  readonly readsTime: boolean;
  readonly calls: readonly string[];
}

/** Adds EL's own functions under the user's. */
export function elCatalog(catalog: Catalog): Catalog {
  return forLanguage(catalog, elLibrary);
}

/** Plans a text with any number of `${…}` parts. Throws a `Refusal` with all that is wrong in it. */
export function planTemplate(text: string, form: ResultForm, options: PlanOptions): TemplatePlan {
  const env: Environment = { ...options, uses: { calls: new Set(), time: false, input: false } };
  const place = { name: 'result', span: { start: 0, end: text.length } };
  const parts = splitTemplate(text);
  const size = parts.reduce((count, part) => count + ('tokens' in part ? part.tokens.length : 0), 0);
  if (size > LIMITS.list)
    refuse('limit', `This has more than ${LIMITS.list} names, values and operators`, { start: 0, end: 1 });
  const isPrefix = (prefix: string, name: string): boolean =>
    !isValueName(env, prefix) || env.catalog.findAll(`${prefix}:${name}`).length > 0;
  const values = mapAll(parts, (part) =>
    'text' in part ? literal(part.text, 'string') : planNode(env, parsePart(part.tokens, isPrefix)),
  );
  const result = (values.length === 1 && values[0]) || joined(values, place);
  const { calls, time, input } = env.uses;
  return {
    value: inForm(result, form, place),
    type: result.type,
    constant: !time && !input && !isVolatile(result),
    readsTime: time,
    calls: [...calls],
  };
}

const concatenate = (a: string, b: string): string => a + b;

/** Joins by halves, which keeps the plan shallow. */
function joined(values: readonly Expr[], place: Place): Expr {
  if (values.length < 2) return coerce(values[0] ?? literal('', 'string'), 'string', place);
  const half = values.length >> 1;
  return fold(concatenate, [joined(values.slice(0, half), place), joined(values.slice(half), place)], 'string', place);
}

function ownField(value: Value): Value {
  return typeof value === 'object' && bare(value) === null ? null : copyValue(value);
}

function inForm(result: Expr, form: ResultForm, place: Place): Expr {
  if (form !== 'field' && form !== 'plain') return coerce(result, form, place);
  if (['string', 'bool', 'long'].includes(result.type)) return result;
  if (form === 'field') return apply(ownField, [boxed(result, place)], 'any', place);
  return plain(result.kind === 'literal' ? { ...result, type: 'any' } : result, place);
}
