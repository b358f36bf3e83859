/** Far above real use, and low enough that no pass over a tree can overflow the stack. */
export const LIMITS = {
  /** Characters in one text. */
  text: 4_000_000,
  /** Brackets, calls and prefix operators inside one another. */
  nesting: 100,
  /** Levels in an expression's tree. Each operator of `a + b + c` adds one; those of an `and` or `or` chain do not. */
  depth: 400,
  /** Items in a list, or operands in an `and` or `or` chain. */
  list: 10_000,
  patternSteps: 200,
  /** Definitions and queries in one app, each of which takes code and memory of its own. */
  statements: 5000,
} as const;
