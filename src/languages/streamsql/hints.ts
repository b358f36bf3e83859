import { Refusal } from '../../plan/problems.js';

/** The binder's advice is in SQL. These are the parts of it that would mislead here, and what to say instead. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/\bCAST\b/, 'Convert a value with int(…), long(…), double(…), string(…) or timestamp(…).'],
  [/\bINTERVAL\b/, 'Add or subtract an interval, as in t + seconds(1), or measure one with to_seconds(…).'],
  [/SHOW FUNCTIONS/, 'Your own functions come from the functions/ folder, or the "functions" option.'],
  [/LATERAL VIEW/, 'To make a tuple of each element of a list, use FOREACH.'],
];

export function withOwnHints(plan: () => void): void {
  try {
    plan();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const reworded = (hint: string | undefined) => ADVICE.find(([sql]) => sql.test(hint ?? ''))?.[1] ?? hint;
    throw new Refusal(error.diagnostics.map((each) => ({ ...each, hint: reworded(each.hint) })));
  }
}
