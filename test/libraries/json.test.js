import { describe, expect, it } from 'vitest';
import { openQuery, resultsOf } from '../library/queries.js';
import { evaluate, mapOf, play } from './support.js';

const j = `{"a-b": 1, "__proto__": {"x": 2}, "limit": 5, "pumps": [
  {"id": "p1", "kw": 0.5, "tags": ["old"], "serial": 9007199254740993},
  {"id": "P2", "kw": 11, "tags": [], "serial": 9007199254740992, "on": null}]}`;

describe('paths', () => {
  it.each([
    ['a-b', '1'],
    ['$.pumps.[1].id', 'P2'],
    [`$["pumps"][-1]['kw']`, '11'],
    ['$.pumps.length()', '2'],
    ['$.pumps[-1:].id', '["P2"]'],
    ['$.pumps[1,0].id', '["P2","p1"]'],
    ['$..serial', '[9007199254740993,9007199254740992]'],
    ['$.pumps[?(@.serial == 9007199254740993)].id', '["p1"]'],
    ['$.pumps[?(@.serial > 9007199254740992)].id', '["p1"]'],
    ['$.pumps[?(@.kw<=0.5)].id', '["p1"]'],
    ['$.pumps[?(@.kw > $.limit && !(@.id == "]"))].id', '["P2"]'],
    ['$.pumps[?(!@.on)].id', '["p1"]'],
    ['$.pumps[?(@.id =~ /p\\d/i)].id', '["p1","P2"]'],
    ["$.pumps[?(@.id in ['p1', 'p3'])].id", '["p1"]'],
    ["$.pumps[?(@.tags contains 'old' || @.tags empty true)].kw", '[0.5,11]'],
    ['$.pumps[?(@.tags.length() > 0)].id', '["p1"]'],
    ['$.pumps[?(@.kw > 99)]', '[]'],
    ['$.valves[*]', null],
    ['$.constructor', null],
    ['$.__proto__.x', '2'],
    ['$..x', '[2]'],
  ])('%s', async (p, expected) => {
    expect(await evaluate('json:getString(j, p)', { j, p })).toBe(expected);
    expect(await evaluate('json:getString(map:createFromJSON(j), p)', { j, p })).toBe(expected);
  });

  it.each(['$.a[', '$.a[?(@.b ==)]', '$.a.sum()', '$..'])('%s is refused when compiling', async (path) => {
    await expect(openQuery('j string', `[json:isExists(j, '${path}')]`)).rejects.toThrow('not a valid JSON path');
  });
});

describe('documents', () => {
  it('may be written loosely, but not broken or too deep', async () => {
    const read = (j) => evaluate("json:getString(j, '$')", { j });
    expect(await read(`{a: 'it\\'s "x"', b c: [word, 1,],}`)).toBe('{"a":"it\'s \\"x\\"","b c":["word",1]}');
    await expect(read('{"a": "open')).rejects.toThrow('is not JSON');
    await expect(read('['.repeat(501) + ']'.repeat(501))).rejects.toThrow('nests more than 500 deep');
  });

  it('are not changed by setElement, nor through what getObject gives', async () => {
    const columns = `json:setElement(j, '$.l', 2) as a, list:add(json:getObject(j, '$.l'), 3) as b, json:getString(j, 'l') as c`;
    const run = await openQuery('j string', ` select ${columns}`);
    run.send(['{"l":[1]}']);
    expect(run.rows).toEqual([[{ l: [1, 2] }, [1, 3], '[1]']]);
  });

  it('take __proto__ as a plain key', async () => {
    const set = (p) => evaluate("json:toString(json:setElement('{}', p, m, '__proto__'))", { p, m: mapOf({ x: 1 }) });
    expect(await set('$')).toBe('{"__proto__":{"x":1}}');
    expect(await set('$.__proto__')).toBe('{}');
    expect({}.x).toBeUndefined();
  });

  it('have every match of a path set', async () => {
    const result = await evaluate("json:setElement(j, '$[*].a', 0)", { j: '[{"a":1},{"b":2},{"a":3}]' });
    expect(result).toEqual([{ a: 0 }, { b: 2 }, { a: 0 }]);
  });
});

describe('where Siddhi is wrong', () => {
  it('group keeps the order of arrival', async () => {
    const results = await resultsOf('string', 'json:group(v)', ['{"a":1}', '{"b":1}', '{"a":1}']);
    expect(results.at(-1)).toBe('[{"a":1},{"b":1},{"a":1}]');
  });

  it('groupAsObject keeps groups apart', async () => {
    const query = '#window.length(2) select json:groupAsObject(j) as r group by k';
    const { rows } = await play('k int, j string', query, [
      [1, '{"a":1}'],
      [2, '{"b":2}'],
      [1, '{"c":3}'],
    ]);
    expect(rows.flat()).toEqual([[{ a: 1 }], [{ b: 2 }], [{ c: 3 }]]);
  });

  it('getObject unwraps a single match, but not a real array of one', async () => {
    expect(await evaluate("json:getObject(j, '$.pumps[0].tags')", { j })).toEqual(['old']);
    expect(await evaluate("json:getObject(j, '$.pumps[0].tags[*]')", { j })).toBe('old');
  });

  it('tokenize emits a lone number or bool', async () => {
    const { rows } = await play('j string', "#json:tokenize(j, 'v') select jsonElement", [
      ['{"v":0}'],
      ['{"v":false}'],
    ]);
    expect(rows.flat()).toEqual(['0', 'false']);
  });

  it('setElement keeps blanks and whole numbers, and text needs no HTML escapes', async () => {
    const attributes = { j: '{"l":[],"o":{"n":1}}', v: "a <b> & 'c'=" };
    const result = await evaluate("json:toString(json:setElement(j, '$.l', v))", attributes);
    expect(result).toBe(`{"l":["a <b> & 'c'="],"o":{"n":1}}`);
  });
});
