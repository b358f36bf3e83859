import type { Catalog } from '../../../catalog/catalog.js';
import type { Span } from '../../../plan/diagnostic.js';
import { refuse } from '../../../plan/problems.js';
import { LIMITS } from '../../shared/limits.js';

/** An alias or a WITH query that is read twice is planned twice, so a short text could grow without end. */
const BUDGETS = { 'uses of aliases': 2000, 'SELECTs, joins and subqueries': 500, 'different windows': 100 };

/** What the expressions of one statement share. */
export class Environment {
  /** Whether `startTime` has become a constant of the plan. */
  readsClock = false;
  private ids = 0;
  private depth = 0;
  private readonly left = { ...BUDGETS };

  /** `startTime` is given where rows have no time of their own, and stands in for the clock. */
  constructor(
    readonly catalog: Catalog,
    readonly parameters: readonly unknown[] = [],
    readonly startTime?: number,
  ) {}

  /** A number that no other column or local of the statement has. */
  nextId(): number {
    return this.ids++;
  }

  /** Every operator passes through here, which bounds the depth of a plan's expressions. */
  nested<T>(span: Span, bind: () => T): T {
    if (this.depth === LIMITS.depth) {
      refuse(
        'limit',
        `This expression is more than ${LIMITS.depth} operators deep`,
        span,
        'Compute a part of it in a subquery.',
      );
    }
    this.depth++;
    try {
      return bind();
    } finally {
      this.depth--;
    }
  }

  spend(what: keyof typeof BUDGETS, span: Span): void {
    if (--this.left[what] < 0) refuse('limit', `The statement has more than ${BUDGETS[what]} ${what}`, span);
  }
}
