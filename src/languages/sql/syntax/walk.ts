/**
 * Visits the objects of a syntax tree, each before its parts, which are skipped if `visit` gives false. Spans are
 * left out. It keeps its own stack, because a long chain of operators makes a tree too deep for recursion.
 */
export function walk(tree: unknown, visit: (node: object) => boolean): void {
  const pending = [tree];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null || !visit(node)) continue;
    for (const [key, part] of Object.entries(node).reverse()) if (key !== 'span') pending.push(part);
  }
}

export function kindOf(node: object): unknown {
  return 'kind' in node ? node.kind : undefined;
}
