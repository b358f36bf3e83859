import { mapAll, refuse } from '../../../plan/problems.js';
import { bindingsOf, findBinding, refuseName, refuseTable, type Scope } from '../expressions/scope.js';
import { matchName } from '../names.js';
import type { Expression, SelectItem } from '../syntax/tree.js';

/** One column of a SELECT. */
export interface Item {
  readonly name: string;
  readonly syntax: Expression;
  readonly isAliased: boolean;
}

/** Spells out each `*`, and names each column: by its alias, the column that it is, or else its text. */
export function itemsOf(scope: Scope, items: readonly SelectItem[], text: string): Item[] {
  return mapAll(items, (item): Item[] => {
    if (item.kind === 'star') return expandStar(scope, item);
    const {
      value: syntax,
      aliases: [alias, second],
    } = item;
    if (second) refuse('column-count', 'Only a table function gives several columns', second.span);
    return [{ name: alias?.text ?? defaultName(scope, syntax, text), syntax, isAliased: alias !== undefined }];
  }).flat();
}

function defaultName(scope: Scope, syntax: Expression, text: string): string {
  if (syntax.kind === 'field') return syntax.name.text;
  if (syntax.kind !== 'name') return text.slice(syntax.span.start, syntax.span.end).replace(/\s+/g, ' ');
  const found = findBinding(scope, syntax.parts);
  return found?.fields.length === 0 ? found.binding.name : (syntax.parts.at(-1)?.text ?? '');
}

function expandStar(scope: Scope, { qualifier, except, span }: SelectItem & { kind: 'star' }): Item[] {
  const { bindings } = scope;
  const all = qualifier ? bindingsOf(bindings, qualifier.text) : bindings.filter(({ hidden }) => !hidden);
  if (qualifier && all.length === 0) refuseTable(bindings, qualifier);
  const dropped = except.flatMap((name) => {
    const matches = matchName(name.text, all, (binding) => binding.name);
    return matches.length > 0 ? matches : refuseName({ ...scope, bindings: all }, [name]);
  });
  const known = all.filter((binding) => !binding.open && !dropped.includes(binding));
  // A relation has at least one column, even that of an empty table with no schema.
  const kept = known.length > 0 ? known : bindings.filter(({ open }) => open).slice(0, 1);
  if (kept.length === 0) refuse('unknown-column', 'There are no columns for "*" to stand for', span);
  return kept.map((binding) => ({
    name: binding.name,
    syntax: { kind: 'column', index: bindings.indexOf(binding), span },
    isAliased: false,
  }));
}

/** The item that a whole number in ORDER BY or GROUP BY stands for. */
export function itemAt<T>(items: readonly T[], syntax: Expression): T | undefined {
  if (syntax.kind !== 'number' || !/^-?\d+$/.test(syntax.text)) return undefined;
  return (
    items[Number(syntax.text) - 1] ??
    refuse('unknown-column', `There is no column ${syntax.text}: they count from 1 to ${items.length}`, syntax.span)
  );
}

/** The items that a bare name could stand for. */
export function itemsNamed(items: readonly Item[], syntax: Expression): Item[] {
  return syntax.kind === 'name' && syntax.parts.length === 1
    ? matchName(syntax.parts[0].text, items, ({ name }) => name)
    : [];
}
