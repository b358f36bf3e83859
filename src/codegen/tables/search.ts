import type { Expr } from '../../plan/expression.js';
import type { StoredInput } from '../../plan/query.js';
import { conjunctsOf, type Search, type StoredColumn, searchShared, storedNodes } from '../../plan/search.js';
import type { Build } from '../build.js';
import { type Code, commaList, js, type Part, quote, when } from '../code.js';
import { columnsOfArray } from '../consumer.js';
import { emit, emitTest, type Inputs } from '../expression.js';
import { evaluateKey, type Key } from '../keys.js';
import { visitExternal } from './external-table.js';

/** A stored row that a search has come upon. */
export interface Found {
  readonly columns: readonly Code[];
  /** Its slot, in a table or a named window. */
  readonly slot?: Code;
  /** Its ticket, if it was found through an index. */
  readonly ticket?: Code;
}

/** Writes the statements that run for each row that an index gives. Testing `Search.rest` is left to them. */
export type Visit = (found: Found) => Part;

export function withStored(inputs: Inputs, { columns }: Found): Inputs {
  return { ...inputs, stored: (index) => columns[index] as Code };
}

export function testsOf({ rest }: Search, inputs: Inputs, build: Build): Code[] {
  return rest.map((condition) => emitTest(condition, inputs, build));
}

/** Runs `body` with the search's key, unless that is one which equals nothing. */
export function withProbe({ keys, findsNull }: Search, inputs: Inputs, build: Build, body: (key: Key) => Part): Code {
  const key = evaluateKey(
    keys.map(({ probe }) => probe),
    inputs,
    build,
  );
  return js`${key.evaluate}
    ${when(findsNull ? [] : key.comparable, body(key))}`;
}

/** Walks a bucket from the link `first`, which may be null or undefined. */
export function walk(first: Code, build: Build, visit: (link: Code) => Part): Code {
  const link = build.module.name('link');
  return js`for (let ${link} = ${first}; ${link} != null; ${link} = ${link}.next) {
    ${visit(link)}
  }`;
}

/** The row in a slot of a table or named window. */
export function rowInSlot(name: string, slot: Code, { module, environment }: Build): Found {
  const { columns } = environment.stores.table(name);
  return { slot, columns: columns.map((column) => js`${module.bind(column, `${name}_column`)}[${slot}]`) };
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
  const { keys, range, unique, anyOrder, pushdown } = search;
  if (pushdown) return visitExternal(name, { pushdown, anyOne: anyOrder ?? false }, inputs, build, visit);
  const table = build.environment.stores.table(name);
  const visitLink = (link: Code): Part =>
    visit({ ...rowInSlot(name, js`${link}.item`, build), ticket: js`${link}.ticket` });
  if (range) {
    const [low, high] = [range.low, range.high].map((bound) => (bound ? emit(bound, inputs, build) : js`undefined`));
    const link = module.name('link');
    const index = module.bind(table.indexOn([range.column]), `${name}_index`);
    return js`for (const ${link} of ${index}.${anyOrder ? js`inRange` : js`between`}(${low}, ${high})) {
      ${visitLink(link)}
    }`;
  }
  if (keys.length === 0) return walk(js`${module.bind(table, name)}.all.first`, build, visitLink);
  return withProbe(search, inputs, build, (key) => {
    if (unique) {
      const slot = module.name('slot');
      const lookUp = js`const ${slot} = ${key.lookUp(module.bind(table.byPrimaryKey, `${name}_key`))};`;
      return [lookUp, when([js`${slot} !== undefined`], visit(rowInSlot(name, slot, build)))];
    }
    const index = table.indexOn(keys.map(({ stored }) => storedColumn(stored) as number));
    const bucket = key.lookUp(module.bind(index.byKey, `${name}_index`));
    return walk(js`${bucket}?.${anyOrder ? js`first` : js`oldest()`}`, build, visitLink);
  });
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
      ${visit({ columns: columnsOfArray(values, input.fields.length) })}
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
  manner: Pick<Search, 'anyOrder' | 'findsNull'> = {},
): Code {
  const search = searchShared(build.environment.plan, name, conjunctsOf(condition), storedNodes, build.lasting);
  return visitTable(name, { ...search, ...manner }, storedNodes, inputs, build, (found) =>
    when(testsOf(search, withStored(inputs, found), build), visit(found)),
  );
}

export function emitExists(table: string, condition: Expr, inputs: Inputs, build: Build): Code {
  return js`(() => {
    ${build.module.body(() => visitMatching(table, condition, inputs, build, () => js`return true;`, { anyOrder: true }))}
    return false;
  })()`;
}
