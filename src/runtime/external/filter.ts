import type { FilterShape } from '../../plan/pushdown.js';
import type { Filter } from '../../sdk/index.js';

export const ALL_ROWS: Filter = { kind: 'and', operands: [] };
export const NO_ROWS: Filter = { kind: 'or', operands: [] };

/** Puts an event's values into a shape. What they alone decide comes out as `ALL_ROWS` or `NO_ROWS`. */
export function fillFilter(shape: FilterShape, probes: readonly unknown[]): Filter {
  switch (shape.kind) {
    case 'and':
    case 'or': {
      const [neutral, deciding] = shape.kind === 'and' ? [ALL_ROWS, NO_ROWS] : [NO_ROWS, ALL_ROWS];
      const operands = shape.operands.map((each) => fillFilter(each, probes)).filter((each) => each !== neutral);
      if (operands.includes(deciding)) return deciding;
      return operands.length > 1 ? { kind: shape.kind, operands } : (operands[0] ?? neutral);
    }
    case 'not': {
      const operand = fillFilter(shape.operand, probes);
      return operand === ALL_ROWS ? NO_ROWS : operand === NO_ROWS ? ALL_ROWS : { kind: 'not', operand };
    }
    case 'isNull':
      return shape;
    case 'given':
      return probes[shape.probe] === true ? ALL_ROWS : NO_ROWS;
    case 'compare': {
      const { kind, column, operator, type } = shape;
      const value = probes[shape.probe];
      if (value === null || Number.isNaN(value)) return NO_ROWS;
      return { kind, column, operator, type, value: type === 'timestamp' ? timeOf(value) : value };
    }
  }
}

/** Times are compared as longs, of which not all are times. */
function timeOf(value: unknown): Date {
  const time = new Date(Number(value));
  if (Number.isNaN(time.getTime())) throw new RangeError(`${value} is beyond all times`);
  return time;
}
