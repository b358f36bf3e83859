import type { Expression, ExpressionOf } from '../syntax/tree.js';
import { kindOf, walk } from '../syntax/walk.js';
import { findBinding, type Scope } from './scope.js';

/**
 * A text that is equal for two pieces of syntax that mean the same, however their names are spelt or qualified.
 * It ends soon after `longest` characters, which is enough to tell it from any that is no longer than that.
 */
export function fingerprint(scope: Scope, syntax: unknown, longest = Number.POSITIVE_INFINITY): string {
  let print = '';
  const describe = (node: object, resolves: boolean): boolean => {
    if (print.length > longest) return false;
    if (resolves && kindOf(node) === 'query') {
      // Its names mean the subquery's own columns first.
      walk(node, (inner) => describe(inner, false));
      return false;
    }
    const column = resolves ? columnOf(scope, node as Expression) : undefined;
    const isName = 'text' in node && kindOf(node) === undefined;
    const own = Object.entries(node).flatMap(([key, value]) =>
      key === 'span' || value === undefined ? [] : [key, typeof value === 'object' ? 0 : value],
    );
    print += JSON.stringify(column ?? (isName && resolves ? [String(node.text).toLowerCase()] : own));
    // The keys of a map may differ in nothing but letter case.
    if (kindOf(node) === 'field') print += JSON.stringify((node as ExpressionOf<'field'>).name.text);
    return column === undefined;
  };
  walk(syntax, (node) => describe(node, true));
  return print;
}

function columnOf(scope: Scope, syntax: Expression): string | undefined {
  if (syntax.kind === 'column') return `#${syntax.index}`;
  const found = syntax.kind === 'name' ? findBinding(scope, syntax.parts) : undefined;
  return found && [`#${scope.bindings.indexOf(found.binding)}`, ...found.fields.map(({ text }) => text)].join('.');
}
