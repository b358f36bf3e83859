import { type Expr, literal } from '../../../plan/expression.js';
import { extended, filtered, joined } from '../../../plan/relational/compose.js';
import { comparison, isNull, logic, not, onlyIf, TRUE } from '../../../plan/relational/conditions.js';
import { type Column, type Relation, type RelationOf, read } from '../../../plan/relational/relation.js';
import type { Environment } from '../expressions/environment.js';

/** Plans ROLLUP, CUBE and GROUPING SETS as one aggregation, in which each row takes part once for each set. */
export class GroupingSets {
  /** The number of a row's set, before and after the aggregation. */
  private readonly ofRow: Column;
  private readonly ofGroup: Column;
  /** Null in the one row that stands in for an empty input, for which the empty set still has a group. */
  private readonly isReal: Column;

  constructor(
    env: Environment,
    private readonly sets: readonly (readonly Column[])[],
  ) {
    this.ofRow = { id: env.nextId(), name: 'set', type: 'int' };
    this.ofGroup = { ...this.ofRow, id: env.nextId() };
    this.isReal = { id: env.nextId(), name: 'real', type: 'bool' };
  }

  spread({ input, keys, measures }: RelationOf<'aggregate'>): Relation {
    const left = extended(input, [{ column: this.isReal, value: TRUE }]);
    const right: Relation = {
      kind: 'values',
      rows: this.sets.map((_, index) => [literal(index, 'int')]),
      columns: [this.ofRow],
    };
    const real = not(isNull(read(this.isReal)));
    const condition = logic('or', [real, this.inSet((set) => set.length === 0)]);
    return {
      kind: 'aggregate',
      input: filtered(joined('right', left, right, []), [condition]),
      keys: [
        ...keys.map(({ column, value }) => ({
          column,
          value: onlyIf(
            this.inSet((set) => set.includes(column)),
            value,
          ),
        })),
        { column: this.ofGroup, value: read(this.ofRow) },
      ],
      measures: measures.map((measure) => ({
        ...measure,
        filter: measure.filter ? logic('and', [real, measure.filter]) : real,
      })),
    };
  }

  /** What `grouping(a, b)` gives: a bit for each key that the group's set lacks, the first being the highest. */
  absence(keys: readonly Column[]): Expr {
    const branches = this.sets.map((set, index) => ({
      condition: comparison('==', read(this.ofGroup), literal(index, 'int')),
      value: literal(
        keys.reduce((bits, key) => bits * 2 + Number(!set.includes(key)), 0),
        'int',
      ),
    }));
    return { kind: 'case', type: 'int', branches, otherwise: literal(null, 'int') };
  }

  private inSet(test: (set: readonly Column[]) => boolean): Expr {
    const tests = this.sets.flatMap((set, index) =>
      test(set) ? [comparison('==', read(this.ofRow), literal(index, 'int'))] : [],
    );
    return logic('or', tests);
  }
}
