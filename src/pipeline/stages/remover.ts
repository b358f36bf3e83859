import { commaList, js, quote } from '../../codegen/code.js';
import { Module } from '../../codegen/module.js';
import type { FieldPath, PipelineRecord, Value } from '../../library/el/record/index.js';
import { isPlainObject } from '../../sdk/index.js';

type Rebuild = (map: object) => Value;

/** Beyond these, records are too wide or too varied to gain from code of their own. */
const MOST_NAMES = 64;
const MOST_LAYOUTS = 8;

/**
 * Gives a function that removes one field. `delete` would make V8 keep the map as a hash table, which every later stage
 * and the writer pay for, so each of the first few layouts gets code that builds the map anew.
 */
export function removerOf(path: FieldPath): (record: PipelineRecord) => void {
  const { parent, last } = path;
  const layouts: { readonly names: readonly string[]; readonly rebuild: Rebuild }[] = [];

  function rebuildFor(names: readonly string[]): Rebuild | undefined {
    for (const layout of layouts) if (areEqual(layout.names, names)) return layout.rebuild;
    // In an object literal, `__proto__` would not be data.
    if (layouts.length === MOST_LAYOUTS || names.length > MOST_NAMES || names.includes('__proto__')) return undefined;
    const members = names.filter((name) => name !== last).map((name) => js`${quote(name)}: map[${quote(name)}]`);
    const rebuild = new Module().run<Rebuild>(js`(map) => ({ ${commaList(members)} })`).value;
    layouts.push({ names, rebuild });
    return rebuild;
  }

  return (record) => {
    const map = parent.get(record);
    const rebuild =
      typeof last === 'string' && !record.fieldAttributes && isPlainObject(map) && rebuildFor(Object.keys(map));
    if (rebuild) parent.set(record, rebuild(map));
    else path.remove(record);
  };
}

function areEqual(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
