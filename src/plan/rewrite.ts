import type { AppPlan } from './app.js';
import { expiryOf, isWindowed } from './expiry.js';
import { hoistAggregateInputs } from './hoist.js';
import type { QueryPlan } from './query.js';
import { reuseFilterCall } from './reuse.js';

/** Turns a language's plan into the one that is compiled. */
export function rewriteApp(app: AppPlan): AppPlan {
  const rewrite = (planned: QueryPlan): QueryPlan => {
    // With no window to follow, a snapshot repeats the latest current row.
    const unwindowed = planned.rate?.kind === 'snapshot' && !isWindowed(planned.input, app);
    const query: QueryPlan = unwindowed ? { ...planned, events: 'current' } : planned;
    return hoistAggregateInputs(reuseFilterCall(query), expiryOf(query, app) !== 'never');
  };
  return {
    ...app,
    body: app.body.map((part) =>
      part.kind === 'query' ? rewrite(part) : { ...part, queries: part.queries.map(rewrite) },
    ),
  };
}
