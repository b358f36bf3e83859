import type { Expr } from '../plan/expression.js';
import type { StoredInput } from '../plan/query.js';
import { conjunctsOf, type Search, type StoredColumn, searchShared, storedNodes } from '../plan/search.js';
import type { Build } from './build.js';
import { type Code, commaList, js, type Part, quote, when } from './code.js';
import { emit, emitTest, type Inputs } from './expression.js';
import { evaluateKey, type Key } from './keys.js';

/** A stored row that a search has come upon. */
export interface Found {
  readonly values: Code;
  /** Its runtime `Link`. An aggregation's rows have none. */
  readonly link: Code | undefined;
}

/** Writes the statements that run for each row that an index gives. Testing `Search.rest` is left to them. */
export type Visit = (found: Found) => Part;

export function withStored(inputs: Inputs, { values }: Found): Inputs {
  return { ...inputs, stored: (index) => js`${values}[${index}]` };
}

export function testsOf({ rest }: Search, inputs: Inputs, build: Build): Code[] {
  return rest.map((condition) => emitTest(condition, inputs, build));
}

/** Runs `body` with the search's key, unless that is one which equals nothing. */
export function withProbe({ keys }: Search, inputs: Inputs, build: Build, body: (key: Key) => Part): Code {
  const key = evaluateKey(
    keys.map(({ probe }) => probe),
    inputs,
    build,
  );
  return js`${key.evaluate}
    ${when(key.comparable, body(key))}`;
}

/** Walks a bucket from the link `first`, which may be null or undefined. */
export function walk(first: Code, build: Build, visit: Visit, atMostOne = false): Code {
  const link = build.module.name('link');
  const values = build.module.name('stored');
  const body = [js`const ${values} = ${link}.item;`, visit({ values, link })];
  if (atMostOne) return js`const ${link} = ${first};\n${when([js`${link} != null`], body)}`;
  return js`for (let ${link} = ${first}; ${link} != null; ${link} = ${link}.next) {
    ${body}
  }`;
}

/** Visits the rows of a table or named window that the search leads to. */
export function visitTable(
  name: string,
  search: Search,
  storedColumn: StoredColumn,
  inputs: Inputs,
  build: Build,
  visit: Visit,
): Code {
  const { module } = build;
  const table = build.environment.stores.table(name);
  const { keys, range, unique, anyOrder } = search;
  if (range) {
    const [low, high] = [range.low, range.high].map((bound) => (bound ? emit(bound, inputs, build) : js`undefined`));
    const link = module.name('link');
    const index = module.bind(table.indexOn([range.column]), `${name}_index`);
    return js`for (const ${link} of ${index}.${anyOrder ? js`inRange` : js`between`}(${low}, ${high})) {
      ${visit({ values: js`${link}.item`, link })}
    }`;
  }
  if (keys.length === 0) return walk(js`${module.bind(table, name)}.all.first`, build, visit);
  const index = table.indexOn(keys.map(({ stored }) => storedColumn(stored) as number));
  const map = module.bind(index.byKey, `${name}_index`);
  return withProbe(search, inputs, build, (key) =>
    walk(js`${key.lookUp(map)}?.${unique || anyOrder ? js`first` : js`oldest()`}`, build, visit, unique),
  );
}

/** Visits the rows of an aggregation. `within` and `per` are evaluated on `period`, and the key on `probe`. */
export function visitAggregation(
  input: StoredInput & { kind: 'aggregation' },
  search: Search,
  { probe, period }: Record<'probe' | 'period', Inputs>,
  build: Build,
  visit: Visit,
): Code {
  const { module, environment } = build;
  const rollup = js`${module.bind(environment.stores, 'stores')}.aggregations.get(${quote(input.source)})`;
  const values = module.name('stored');
  return withProbe(search, probe, build, (key) => {
    const within = js`[${commaList(input.within.map((bound) => emit(bound, period, build)))}]`;
    return js`for (const ${values} of ${rollup}.read(${commaList([within, emit(input.per, period, build), key.parts.length > 0 && key.whole])})) {
      ${visit({ values, link: undefined })}
    }`;
  });
}

/** Visits exactly those rows of a table that meet a condition over `stored` nodes. */
export function visitMatching(
  name: string,
  condition: Expr,
  inputs: Inputs,
  build: Build,
  visit: Visit,
  anyOrder = false,
): Code {
  const search = searchShared(build.environment.plan, name, conjunctsOf(condition), storedNodes, build.lasting);
  return visitTable(name, { ...search, anyOrder }, storedNodes, inputs, build, (found) =>
    when(testsOf(search, withStored(inputs, found), build), visit(found)),
  );
}

export function emitExists(table: string, condition: Expr, inputs: Inputs, build: Build): Code {
  return js`(() => {
    ${build.module.body(() => visitMatching(table, condition, inputs, build, () => js`return true;`, true))}
    return false;
  })()`;
}
