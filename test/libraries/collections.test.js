import { scalar } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { open, openQuery, resultsOf } from '../library/queries.js';
import { evaluate, mapOf, play } from './support.js';

describe("a change stays in the row's own copy", () => {
  it('later columns see it, even inside a nested list', async () => {
    const size = "list:size(map:get(m, 'l'))";
    const run = await openQuery('m object', ` select ${size} as a, list:add(map:get(m, 'l'), 2) as b, ${size} as c`);
    run.send([{ l: [1] }]);
    expect(run.rows).toEqual([[1, [1, 2], 2]]);
  });

  it('the sender and other readers do not', async () => {
    const run = await open(`define stream S (l object);
      from S[list:size(list:add(l, 'x')) > 0] select list:clear(l) as l insert into Out;
      from S select l insert into Out;`);
    const sent = [1];
    run.send([sent]);
    expect([sent, run.rows.flat()]).toEqual([[1], [[], [1]]]);
  });

  it('a row leaves a window as it came', async () => {
    const { rows } = await play('l object', '#window.length(1) select list:add(l, 0) as r', [[[1]], [[2]]], 'all');
    expect(rows.flat()).toEqual([
      [1, 0],
      [1, 0],
      [2, 0],
    ]);
  });

  it("an aggregate's state is safe from changes to its result", async () => {
    const results = await resultsOf('object', 'list:add(list:get(list:collect(v), 0), 9)', [[1], [2]]);
    expect(results).toEqual([
      [1, 9],
      [1, 9],
    ]);
  });

  it('a table changes by an update, and not by a join', async () => {
    const run = await open(`define stream S (k string); define table T (m object);
      from S[k == 'new'] select map:create() as m insert into T;
      from S[k == 'kept'] update T set T.m = map:put(T.m, k, 1) on true;
      from S join T select map:keys(map:put(T.m, k, 2)) as r insert into Out;`);
    for (const key of ['new', 'kept', 'last']) run.send([key]);
    expect(run.rows.flat()).toEqual([['new'], ['kept'], ['kept', 'last']]);
  });

  it("users' functions get the same protection", async () => {
    const kept = [1, 2];
    const functions = [
      scalar({ name: 'kept', params: {}, returns: 'object', call: () => kept }),
      scalar({ name: 'pop', params: { list: 'object' }, returns: 'int', mutates: true, call: (list) => list.pop() }),
    ];
    const run = await openQuery('l object', ' select pop(kept()) as a, pop(l) as b, pop(l) as c', 'current', {
      functions,
    });
    run.send([kept]);
    expect([run.rows, kept]).toEqual([[[2, 2, 1]], [1, 2]]);
  });

  it('nothing comes to hold itself', async () => {
    expect(await evaluate("map:toJSON(map:put(m, 'm', m))", { m: { a: 1 } })).toBe('{"a":1,"m":{"a":1}}');
  });
});

describe('keys and members', () => {
  it.each([
    ['list:contains(list:create(7), 7.0)', true],
    ["list:contains(list:create(7), '7')", false],
    ['list:indexOf(list:create(1, list:create(2)), list:create(2))', 1],
    ["map:get(map:create(list:create(1), 'found'), list:create(1))", 'found'],
    ["map:toJSON(map:create('f', 55.6f))", '{"f":55.6}'],
    ["map:containsKey(m, 'constructor')", false],
    ["map:toJSON(map:put(m, '__proto__', 1))", '{"1":"text","__proto__":1}'],
    ["map:size(map:put(m, 1, 'number'))", 2],
  ])('%s', async (expression, expected) => {
    expect(await evaluate(expression, { m: { 1: 'text' } })).toBe(expected);
  });

  it.each([
    ['map:size(null)', 'map must be a map'],
    ['list:add(list:create(), 1, 1)', 'index must be from 0 to 0'],
    ["list:sort(list:create(1, 'a'), 'ASC')", 'only texts or only numbers'],
    ["map:createFromJSON('[1]')", 'must hold an object'],
    ["map:createFromXML('<a><b></a>')", 'not well-formed'],
    [`map:createFromXML('<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]><r><a>&e;</a></r>')`, 'entity not found'],
    ["map:toXML(map:create('a><b', 1))", 'cannot be the name'],
  ])('%s is an error', async (expression, message) => {
    await expect(evaluate(expression)).rejects.toThrow(message);
  });

  it('a row that one aggregate refuses counts in none', async () => {
    const query =
      ' select max(n) as a, list:collect(n) as b, map:merge(m) as c, json:group(m) as d, list:merge(l) as e';
    const run = await play('n int, m object, l object', query, [
      [1, { a: 1 }, [1]],
      [9, { a: 9, b: 9 }, 'no list'],
      [2, {}, [2]],
    ]);
    expect(run.errors).toHaveLength(1);
    expect(run.rows.at(-1)).toEqual([2, [1, 2], mapOf({ a: 1 }), '[{"a":1},{}]', [1, 2]]);
  });
});

describe('where Siddhi is wrong', () => {
  it.each([
    ['map:collect(k, v)', mapOf({ a: 3, b: 2 })],
    ['map:merge(map:create(k, v))', mapOf({ a: 3, b: 2 })],
    ['list:collect(k)', ['b', 'a']],
    ['list:collect(k, true)', ['b', 'a']],
    ['list:merge(list:create(k, 0))', ['b', 0, 'a', 0]],
    ['list:merge(list:create(k, 0), true)', ['b', 0, 'a']],
  ])('%s keeps what newer events still supply', async (call, expected) => {
    for (const window of ['length(2)', "sort(2, v, 'desc')"]) {
      const steps = [
        ['a', 1],
        ['b', 2],
        ['a', 3],
      ];
      const { rows } = await play('k string, v int', `#window.${window} select ${call} as r`, steps, 'all');
      expect(rows.at(-1)).toEqual([expected]);
    }
  });

  it('a list can hold one null', async () => {
    expect(await evaluate('list:create(s)', { s: null })).toEqual([null]);
  });

  it('JSON gives real lists and nulls, and nested values give valid JSON', async () => {
    const s = '{"l":[1,null,{"q":"\\""}],"n":null}';
    expect(await evaluate('map:createFromJSON(s)', { s })).toEqual(mapOf({ l: [1, null, mapOf({ q: '"' })], n: null }));
    expect(await evaluate('map:toJSON(map:createFromJSON(s))', { s })).toBe(s);
  });

  it('XML is escaped, takes nulls, and reads exponents', async () => {
    expect(await evaluate('map:toXML(m)', { m: { a: '<&>', n: null } })).toBe('<a>&lt;&amp;&gt;</a><n></n>');
    const s = '<r><a>1e3</a><b> 1</b><c>9007199254740993</c></r>';
    expect(await evaluate('map:createFromXML(s)', { s })).toEqual(mapOf({ a: 1000, b: ' 1', c: 9007199254740993n }));
  });
});
