import { bare, childOf, FieldPath, type Step, type Value } from '../../../library/el/record/index.js';
import { type Expr, literal } from '../../../plan/expression.js';
import type { WrittenArgument } from '../../../plan/overloads.js';
import { refuse } from '../../../plan/problems.js';
import { type IndexedField, messageOf } from '../../../sdk/index.js';
import type { Node } from '../syntax/tree.js';
import { boxed } from './coerce.js';
import { apply, COLUMNS, constant, member, type Place } from './nodes.js';

/** A longer path is followed by a loop, and not written out. */
const MOST_STEPS = 8;

const stepInto = (parent: Value, step: Step): Value => childOf(parent, step) ?? null;
const hasChild = (parent: Value, step: Step): boolean => childOf(parent, step) !== undefined;

function orElse(value: Value, fallback: Value): Value {
  if (value === null) return fallback;
  return typeof value === 'string' || bare(value) !== null ? value : fallback;
}

/** The commonest `record:` functions, with a constant path written out as reads of members. `undefined` for others. */
export function planFieldRead(
  name: string,
  [path, fallback]: readonly WrittenArgument[],
  place: Place,
): Expr | undefined {
  const steps = /^record:(value|valueOrDefault|exists)$/.test(name) ? constantSteps(path) : undefined;
  const last = steps?.at(-1);
  if (!steps || last === undefined || steps.length > MOST_STEPS) return undefined;
  const into = (parent: Expr, step: Step): Expr => member(parent, step, stepInto, place);
  const parent = steps.slice(0, -1).reduce(into, COLUMNS.root);
  if (name === 'record:exists') return apply(hasChild, [parent, constant(last)], 'bool', place);
  const value = into(parent, last);
  return fallback ? apply(orElse, [value, boxed(fallback.value, place)], 'any', place) : value;
}

/** Names an argument such as `record:value('/pump/flow')` after its last step. A record has no columns, hence no index. */
export function fieldReadBy(node: Node): IndexedField | undefined {
  const [path] = node.kind === 'call' && /^record:value(OrDefault)?$/.test(node.name.text) ? node.args : [];
  if (path?.kind !== 'literal') return undefined;
  const name = constantSteps({ value: literal(path.value, path.type), span: path.span, field: undefined })?.at(-1);
  return typeof name === 'string' ? { name, type: 'any', index: -1 } : undefined;
}

function constantSteps(path: WrittenArgument | undefined): readonly Step[] | undefined {
  if (path?.value.kind !== 'literal' || typeof path.value.value !== 'string') return undefined;
  try {
    return FieldPath.parse(path.value.value).steps;
  } catch (error) {
    return refuse('invalid-argument', messageOf(error), path.span);
  }
}
