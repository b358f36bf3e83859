import { builtIns } from '../catalog/built-ins.js';
import { reachesOutside } from '../catalog/confinement.js';
import { Cursor } from '../languages/shared/cursor.js';
import { tokenize } from '../languages/siddhiql/syntax/lexer.js';
import { HABITS } from '../languages/siddhiql/syntax/mistakes.js';
import { parseOnDemand } from '../languages/siddhiql/syntax/queries.js';
import type { Call } from '../languages/siddhiql/syntax/tree.js';
import { Problems } from '../plan/problems.js';
import type { Scope } from './api.js';
import { requireScope } from './tokens.js';

/** Throws unless an on-demand query reads the app's state and nothing else. It is only parsed here. */
export function requireReading(text: string, scopes: readonly Scope[]): void {
  const query = new Problems({ name: 'query', text }).conclude(() => parseOnDemand(new Cursor(tokenize(text), HABITS)));
  if (query.kind !== 'read') requireScope(scopes, 'deploy', 'A query that writes');
  for (const name of namesCalledIn(query))
    if (builtIns.findAll(name).some(reachesOutside)) requireScope(scopes, 'deploy', `A call of ${name}`);
}

function namesCalledIn(tree: object): Set<string> {
  const names = new Set<string>();
  const nodes: unknown[] = [tree];
  for (const node of nodes) {
    if (typeof node !== 'object' || node === null) continue;
    if ('kind' in node && node.kind === 'call') names.add((node as Call).name.text);
    for (const child of Object.values(node)) nodes.push(child);
  }
  return names;
}
