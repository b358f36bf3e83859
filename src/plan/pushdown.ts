import { type FilterOperator, isIntegral, isNumeric, isTemporal, type Type } from '../sdk/index.js';
import { type Expr, isVolatile, MIRRORED, nodesOf } from './expression.js';
import type { StoredColumn } from './search.js';

/** A store's `Filter` with its values left open. A `probe` is an index into the values that an event supplies. */
export type FilterShape =
  | { readonly kind: 'and' | 'or'; readonly operands: readonly FilterShape[] }
  | { readonly kind: 'not'; readonly operand: FilterShape }
  | { readonly kind: 'isNull'; readonly column: number }
  /** Holds for all rows or for none. */
  | { readonly kind: 'given'; readonly probe: number }
  | {
      readonly kind: 'compare';
      readonly column: number;
      readonly operator: FilterOperator;
      readonly type: Type;
      readonly probe: number;
    };

/** The part of a search that a table's store does itself. */
export interface Pushdown {
  readonly shape: FilterShape;
  readonly probes: readonly Expr[];
  /** The conditions that the shape says in full. If that is all of them, it is `exact`. */
  readonly conditions: readonly Expr[];
  readonly exact: boolean;
}

const TRUE: Expr = { kind: 'literal', type: 'bool', value: true };

/** Whether a store can be trusted to compare a column in this type as the engine does. */
function comparesAs(column: Type, type: Type): boolean {
  if (isTemporal(column)) return type === 'long' || isTemporal(type);
  // The engine rounds a long or a decimal twice on its way to a float.
  if (type === 'float') return column !== 'long' && column !== 'decimal' && isNumeric(column);
  if (isNumeric(column)) return isNumeric(type);
  return column === type && (type === 'string' || type === 'bool' || type === 'bytes');
}

export function pushDown(conditions: readonly Expr[], storedColumn: StoredColumn): Pushdown {
  const probes: Expr[] = [];
  const isProbe = (expr: Expr): boolean =>
    !isVolatile(expr) && nodesOf(expr).every((node) => storedColumn(node) === undefined);

  const comparison = (stored: Expr, operator: FilterOperator, probe: Expr): FilterShape | undefined => {
    const bare = stored.kind === 'widen' ? stored.value : stored;
    const column = storedColumn(bare);
    if (column === undefined || !isProbe(probe) || !comparesAs(bare.type, probe.type)) return undefined;
    const type = isTemporal(bare.type) ? 'timestamp' : isIntegral(probe.type) ? 'long' : probe.type;
    return { kind: 'compare', column, operator, type, probe: probes.push(probe) - 1 };
  };

  const shapeOf = (expr: Expr): FilterShape | undefined => {
    if (isProbe(expr)) return { kind: 'given', probe: probes.push(expr) - 1 };
    if ('threeValued' in expr && expr.threeValued) return undefined;
    switch (expr.kind) {
      case 'and':
      case 'or': {
        const operands = expr.operands.map(shapeOf);
        return operands.every((each) => each !== undefined) ? { kind: expr.kind, operands } : undefined;
      }
      case 'not':
        return negate(shapeOf(expr.value));
      case 'isNull': {
        const column = storedColumn(expr.value);
        return column === undefined ? undefined : { kind: 'isNull', column };
      }
      case 'compare': {
        const { left, right, operator, ifNull } = expr;
        if (ifNull !== (operator === '!=')) return undefined;
        const positive = operator === '!=' ? '==' : operator;
        const shape = comparison(left, positive, right) ?? comparison(right, MIRRORED[positive], left);
        return operator === '!=' ? negate(shape) : shape;
      }
      default:
        return comparison(expr, '==', TRUE);
    }
  };

  const shapes = conditions.map(shapeOf);
  const operands = shapes.filter((shape) => shape !== undefined);
  return {
    shape: { kind: 'and', operands },
    probes,
    conditions: conditions.filter((_, index) => shapes[index]),
    exact: operands.length === conditions.length,
  };
}

function negate(operand: FilterShape | undefined): FilterShape | undefined {
  return operand && { kind: 'not', operand };
}
