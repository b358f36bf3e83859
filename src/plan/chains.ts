import type { AppPlan } from './app.js';
import type { Diagnostic, Span } from './diagnostic.js';
import { Flow, type FlowNode, queriesOf } from './flow.js';

/** Each query calls the next with the attributes as arguments, so both take room on the stack. */
const MOST = { queries: 200, attributes: 10_000 };

type Chain = typeof MOST;

/** The complaint, if one event could pass more queries in a row than the stack is sure to hold. A loop counts once. */
export function overlongChain(app: AppPlan): Diagnostic | undefined {
  const flow = new Flow(app);
  const longest = new Map<FlowNode, Chain>();

  /** The most that lies ahead of a node, or enough of it to be too much after `passed` queries. */
  function chainFrom(node: FlowNode, passed: number): Chain {
    const known = longest.get(node);
    if (known) return known;
    const own = shareOf(node);
    const ahead = { queries: 0, attributes: 0 };
    longest.set(node, { ...ahead });
    for (const next of passed > MOST.queries ? [] : flow.after(node)) {
      const { queries, attributes } = chainFrom(next, passed + own.queries);
      ahead.queries = Math.max(ahead.queries, queries);
      ahead.attributes = Math.max(ahead.attributes, attributes);
    }
    const chain = { queries: own.queries + ahead.queries, attributes: own.attributes + ahead.attributes };
    longest.set(node, chain);
    return chain;
  }

  for (const query of queriesOf(app)) {
    const { queries, attributes } = chainFrom(query, 0);
    if (queries > MOST.queries) return complaint(`more than ${MOST.queries} queries in a row`, query.span);
    if (attributes > MOST.attributes)
      return complaint(`queries in a row that select more than ${MOST.attributes} attributes in all`, query.span);
  }
  return undefined;
}

function shareOf(node: FlowNode): Chain {
  if (typeof node === 'string') return { queries: 0, attributes: 0 };
  return { queries: 1, attributes: 'selection' in node ? node.selection.columns.length : node.fields.length };
}

function complaint(what: string, span: Span): Diagnostic {
  const hint = 'Merge some of them, or split the app in two.';
  return { code: 'limit', message: `From here an event can pass ${what}`, span, hint };
}
