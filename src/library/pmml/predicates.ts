import type { Frame, Scope } from './scope.js';
import { isNumberType, literal, type Value } from './values.js';
import type { Element } from './xml.js';

const ORDERINGS = {
  lessThan: (a: number, b: number) => a < b,
  lessOrEqual: (a: number, b: number) => a <= b,
  greaterThan: (a: number, b: number) => a > b,
  greaterOrEqual: (a: number, b: number) => a >= b,
};

/** A comparison of a numeric field with a number. */
export interface Threshold {
  readonly slot: number;
  readonly operator: keyof typeof ORDERINGS;
  readonly limit: number;
}

export interface Predicate {
  /** Null is unknown, for lack of a value. */
  readonly test: (frame: Frame) => boolean | null;
  readonly threshold?: Threshold;
}

export const ALWAYS: Predicate = { test: () => true };
const NEVER: Predicate = { test: () => false };

const PREDICATES = ['SimplePredicate', 'SimpleSetPredicate', 'CompoundPredicate', 'True', 'False'];
const OPERATORS = ['equal', 'notEqual', 'isMissing', 'isNotMissing', ...Object.keys(ORDERINGS)];

function known(slot: number, holds: (value: Value) => boolean): Predicate['test'] {
  return (frame) => {
    const value = frame.get(slot);
    return value === null ? null : holds(value);
  };
}

function simple(element: Element, scope: Scope): Predicate {
  const { slot, type, order } = scope.field(element);
  const name = element.word('operator', OPERATORS);
  if (name.endsWith('Missing')) {
    element.optional('value');
    return { test: (frame) => (frame.get(slot) === null) === (name === 'isMissing') };
  }
  const other = literal(element, element.required('value'), type);
  if (name === 'equal') return { test: known(slot, (value) => value === other) };
  if (name === 'notEqual') return { test: known(slot, (value) => value !== other) };
  const operator = name as Threshold['operator'];
  const compare = ORDERINGS[operator];
  if (order) return { test: known(slot, (value) => compare(order.indexOf(value), order.indexOf(other))) };
  const limit = other as number;
  const test = known(slot, (value) => compare(value as number, limit));
  return isNumberType(type) && Number.isFinite(limit) ? { test, threshold: { slot, operator, limit } } : { test };
}

function membership(element: Element, scope: Scope): Predicate {
  const { slot, type } = scope.field(element);
  const wanted = element.pick('booleanOperator', { isIn: true, isNotIn: false });
  const array = element.one('Array');
  const members = new Set(array.members().map((text) => literal(array, text, type)));
  return { test: known(slot, (value) => members.has(value) === wanted) };
}

function compound(element: Element, scope: Scope): Predicate {
  const operator = element.word('booleanOperator', ['and', 'or', 'xor', 'surrogate']);
  const tests = element.all(...PREDICATES).map((child) => compile(child, scope).test);
  const decisive = operator === 'or';
  return {
    test(frame) {
      let isUnknown = false;
      let isOdd = false;
      for (const test of tests) {
        const result = test(frame);
        if (result === null) isUnknown = true;
        else if (operator === 'xor') isOdd = isOdd !== result;
        else if (operator === 'surrogate' || result === decisive) return result;
      }
      if (isUnknown) return null;
      return operator === 'xor' ? isOdd : !decisive;
    },
  };
}

function compile(element: Element, scope: Scope): Predicate {
  if (element.name === 'SimplePredicate') return simple(element, scope);
  if (element.name === 'SimpleSetPredicate') return membership(element, scope);
  if (element.name === 'CompoundPredicate') return compound(element, scope);
  return element.name === 'True' ? ALWAYS : NEVER;
}

/** The predicate inside a node, a rule, a segment or the like. */
export function predicateOf(holder: Element, scope: Scope): Predicate {
  return compile(holder.one(...PREDICATES), scope);
}
