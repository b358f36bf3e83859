import type { Call } from './expression.js';

/** What is worked out from other members, or is only for messages. */
const LEFT_OUT = new Set(['span', 'fields', 'slots', 'captures', 'shape']);

/** A text that is equal for two parts of plans if they do the same. `column` gives what stands for a column. */
export function printOf(part: unknown, column: (index: number) => unknown = (index) => index): string {
  const print = JSON.stringify(part, (key, value) => {
    if (LEFT_OUT.has(key)) return undefined;
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
    if (value instanceof Map || value instanceof Set) return [...value];
    if (value?.kind === 'column') return column(value.index);
    if (!value?.entry || !value.site) return value;
    const { site, args } = value as Call;
    return [site.name, site.parameter, args.map((argument) => argument.value)];
  });
  return print ?? '';
}
