import { createHash } from 'node:crypto';
import { ManualClock } from 'millrace';
import { streamProcessor, table } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { open, run } from './support.js';

const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const map = (object) => new Map(Object.entries(object));

// A stage, a record, and the records that come out or the error.
const CASES = [
  [
    { set: { '/z': "${record:value('/zip')}", '/l': "${record:value('/lot')}" } },
    { zip: '00420', lot: '7e2' },
    [{ zip: '00420', lot: '7e2', z: '00420', l: '7e2' }],
  ],
  [
    { set: { '/a': 1, '/b': "${record:value('/a') + 1}", '/c': null, '/d': '1' } },
    {},
    [{ a: 1, b: 2, c: null, d: '1' }],
  ],
  [{ set: { '/l[*]/x': '${emptyList()}', '/l[2]': true } }, { l: [{ x: 1 }, {}] }, [{ l: [{ x: [] }, {}, true] }]],
  [{ set: { '/a/b': 1 } }, {}, /its parent \/a does not exist/],
  [{ set: { fieldAttributes: { '/a': { unit: 'kg' } } } }, {}, /no field \/a/],
  [{ remove: ['/l[0]', '/l[2]', '/gone'] }, { l: [1, 2, 3] }, [{ l: [2] }]],
  [{ remove: '/l[*][${f:value() > 1}]' }, { l: [3, 1, 2] }, [{ l: [1] }]],
  [{ remove: { fields: '/*', ifNull: true, ifEquals: '' } }, { a: null, b: '', c: 0 }, [{ c: 0 }]],
  [
    { keep: ['/a/b', '/l[1]', '/m'] },
    { a: { b: 1, c: 2 }, l: [1, 2, 3], m: { n: 1 }, z: 1 },
    [{ a: { b: 1 }, l: [2], m: { n: 1 } }],
  ],
  [{ keep: '[1]' }, map({ a: 1, b: 2 }), [map({ b: 2 })]],
  [{ rename: { '/a': '/x/y' } }, { a: 1 }, [{ x: { y: 1 } }]],
  [{ rename: { '/sql_(.*)': '/$1' } }, { sql_a: { b: 1 }, c: 2 }, [{ a: { b: 1 }, c: 2 }]],
  [{ rename: { "/'(.*)[^\\w](.*)'": '/$1_$2' } }, { 'a b': 1 }, [{ a_b: 1 }]],
  [{ rename: { '/a': '/b' } }, { a: 1, b: 2 }, /\/b exists/],
  [{ rename: { '/a': '/b' } }, {}, /no field \/a/],
  [{ rename: { fields: { '/a': '/b' }, ifExists: 'number' } }, { a: 1, b: 2, b1: 3 }, [{ b: 2, b1: 3, b2: 1 }]],
  [
    { convert: { '/a': 'long', '/b': 'double', '/c': 'boolean', '/d': 'integer' } },
    { a: '9007199254740993', b: '1,234.5', c: 'No', d: '' },
    [{ a: 9007199254740993n, b: 1234.5, c: false, d: null }],
  ],
  [{ convert: { '/a': 'double' } }, { a: '1,5' }, /^\/a: cannot read/],
  [{ convert: { '/a': 'integer' } }, { a: 2 ** 31 }, /does not fit/],
  [{ convert: { fields: '/a', to: 'double', locale: 'de-DE' } }, { a: '1.234,5' }, [{ a: 1234.5 }]],
  [
    {
      convert: [
        { fields: '/a', to: 'decimal', scale: 2, rounding: 'half_even' },
        { fields: '/a', to: 'string' },
      ],
    },
    { a: '2.505' },
    [{ a: '2.50' }],
  ],
  [{ convert: { fields: '/a', to: 'decimal', scale: 1 } }, { a: '2.55' }, /no "rounding"/],
  [
    { convert: { fields: '/*', to: 'datetime', zone: 'Asia/Tokyo' } },
    { a: '2026-01-02 09:00', b: '2026-01-02T09:00:00Z' },
    [{ a: new Date('2026-01-02T00:00Z'), b: new Date('2026-01-02T09:00Z') }],
  ],
  [{ convert: { ofType: 'long', to: 'string' } }, { a: [1], b: 1.5 }, [{ a: ['1'], b: 1.5 }]],
  [
    { replace: { '/*[${f:value() < 0}]': '${-f:value()}', '/s': null } },
    { a: -1, b: 2, s: 3 },
    [{ a: 1, b: 2, s: null }],
  ],
  [
    { map: { values: '${str:trim(f:value())}', when: '${f:type() == STRING}' } },
    { a: [' x '], b: 1 },
    [{ a: ['x'], b: 1 }],
  ],
  [{ map: { names: '${str:toUpper(f:name())}' } }, { a: [{ b: 1 }] }, [{ A: [{ B: 1 }] }]],
  [{ map: { names: '${str:toUpper(f:name())}' } }, { a: 1, A: 2 }, /two fields would be \/A/],
  [
    { map: { paths: '/sums/${f:name()}', aggregate: '${sum(fields)}', when: "${f:name() == 'n'}" } },
    { a: { n: 1 }, b: { n: 2 } },
    [{ a: {}, b: {}, sums: { n: 3 } }],
  ],
  [{ map: { paths: '/l', when: '${f:index() >= 0}', append: true } }, { l: [1], m: [2] }, [{ l: [1, 2], m: [] }]],
  [
    { mask: ['/a', { fields: '/b', length: 3 }, { fields: '/c', pattern: 'xx-##' }] },
    { a: 'abcd', b: 'a', c: '12-345' },
    [{ a: 'xxxx', b: 'xxx', c: 'xx-34' }],
  ],
  [{ mask: { fields: '/*', regex: '\\d+(\\d\\d)', show: 1 } }, { a: '1212', b: '12 12' }, [{ a: 'xx12', b: 'xxxxx' }]],
  [{ mask: '/a' }, { a: 4111 }, /not text/],
  [{ hash: '/a' }, { a: 'é' }, [{ a: sha256('é') }]],
  [{ hash: { into: '/h', separator: '|' } }, { b: 1, a: 'x' }, [{ b: 1, a: 'x', h: sha256('x|\x01\0\0\0\0\0\0\0|') }]],
  [
    { hash: { fields: '/a', with: 'murmur3_128' } },
    { a: 'The quick brown fox jumps over the lazy dog' },
    [{ a: '6c1b07bc7bbc4be347939ac4a93c437a' }],
  ],
  [{ hash: '/a' }, { a: { secret: 1 } }, /not a single value/],
  [{ flatten: '/' }, { a: { b: [1, { c: 2 }] }, e: [] }, [map({ 'a.b.0': 1, 'a.b.1.c': 2, e: [] })]],
  [{ flatten: '/' }, { a: { b: 1 }, 'a.b': 2 }, /would replace another field/],
  [{ flatten: { fields: '/a', into: '/', separator: '_' } }, { a: { b: { c: 1 } }, d: 2 }, [{ b_c: 1, d: 2 }]],
  [{ split: { field: '/s', separator: ',', into: ['/a', '/b'] } }, { s: '1,2,3' }, [{ a: '1', b: '2,3' }]],
  [{ split: { field: '/s', separator: ',', into: '/s', rest: '/r' } }, { s: '1,2,3' }, [{ s: '1', r: ['2', '3'] }]],
  [{ split: { field: '/s', separator: ',', into: '/a', rest: '/s' } }, { s: '1,2,3' }, [{ a: '1', s: ['2', '3'] }]],
  [{ split: { field: '/s', separator: ',', into: '/a', rest: '/s' } }, { s: '1' }, [{ a: '1' }]],
  [{ split: { field: '/s', separator: ',', into: ['/a', '/b'] } }, { s: '1' }, /only 1 of 2/],
  [
    { pivot: '/l' },
    { k: 1, l: ['p', 'q'] },
    [
      { k: 1, l: 'p' },
      { k: 1, l: 'q' },
    ],
  ],
  [{ pivot: { field: '/m', into: '/v', nameInto: '/n' } }, { m: { a: 1 } }, [{ v: 1, n: 'a' }]],
  [{ pivot: '/l' }, { l: [] }, /is empty/],
  [{ order: { fields: ['/b', '/a', '/c'], as: 'list', default: 0 } }, { a: 1, b: 2 }, [[2, 1, 0]]],
  [{ order: '/a' }, { a: 1, b: 2 }, /not listed: \/b/],
  [{ parseJson: '/j' }, { j: '{"n":9007199254740993}' }, [{ j: { n: 9007199254740993n } }]],
  [{ parseJson: '/j' }, { j: '{' }, /\/j is not JSON/],
];

test.each(CASES)('%j', async (stage, record, expected) => {
  const { out, errors } = await run([stage], [record]);
  const messages = errors.map(({ message }) => message);
  expect({ out, messages }).toEqual(
    expected instanceof RegExp
      ? { out: [], messages: [expect.stringMatching(expected)] }
      : { out: expected, messages: [] },
  );
});

test('types and attributes travel with a field', async () => {
  const { out, deliveries } = await run(
    [
      { convert: { '/a': 'short' } },
      {
        set: {
          fields: { '/a': null },
          attributes: { seen: '${record:path()}' },
          fieldAttributes: { '/a': { unit: 'kg' } },
        },
      },
      { rename: { '/a': '/b' } },
      { set: { '/c': "${record:type('/b')} ${record:fieldAttribute('/b', 'unit')}" } },
    ],
    [{ a: '1' }],
  );
  expect(out).toEqual([{ b: null, c: 'SHORT kg' }]);
  expect(deliveries).toEqual([{ destination: 'write', attributes: { seen: 'read:convert:set' } }]);
});

test('route copies to every lane that matches, and keeps earlier copies when a condition fails', async () => {
  const lanes = ['a', 'b', 'default'].map((name) => ({ name, from: `route.${name}`, write: '-' }));
  const route = { a: "${record:value('/a')}", b: "${record:value('/b') > 0}" };
  const { deliveries, errors } = await run([{ route }, ...lanes], [{ a: true, b: 1 }, {}, { a: true, b: 'x' }]);
  expect(deliveries.map(({ destination }) => destination)).toEqual(['a', 'b', 'default', 'a']);
  expect(errors).toMatchObject([{ code: 'SELECTOR_09', stage: 'route' }]);
});

test('deduplicate forgets by count and by time, and tells types apart', async () => {
  const records = [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: '1', b: 2 }, { c: 1 }, { a: 1, b: 2 }];
  expect((await run([{ deduplicate: { records: 2 } }], records)).out).toEqual(records.toSpliced(1, 1));
  const clock = new ManualClock(0);
  const { flow, out } = await open([{ deduplicate: { fields: '/k', seconds: 2 } }], { clock });
  for (let n = 0; n < 5; n++, clock.advanceBy(1000)) flow.send({ k: 1, n });
  expect(out.map(({ n }) => n)).toEqual([0, 2, 4]);
});

describe('call', () => {
  test("a table function's rows become records, and its state is released", async () => {
    const released = [];
    const words = table({
      name: 'words',
      params: { text: 'string' },
      columns: { word: 'string' },
      init: () => ({ count: 0 }),
      process(ctx, text) {
        if (text === 'bad') throw new Error('no');
        for (const word of text.split(' ').filter(Boolean)) {
          ctx.state.count++;
          ctx.emit(word);
        }
      },
      close: (ctx) => ctx.emit(`${ctx.state.count} in all`),
      release: (state) => released.push(state),
    });
    const { out, errors, flow } = await run(
      [{ call: "${words(record:value('/t'))}" }],
      [{ t: 'a b' }, {}, { t: 'bad' }],
      { functions: [words] },
    );
    expect(out).toEqual([{ t: 'a b', word: 'a' }, { t: 'a b', word: 'b' }, { word: '2 in all' }]);
    expect(errors).toMatchObject([{ function: 'words', input: { t: 'bad' } }]);
    expect(flow.counts()[1]).toMatchObject({ received: 3, passed: 3, dropped: 1, errors: 1 });
    expect(released).toEqual([{ count: 2 }]);
  });

  test('a stream processor sees each record as a chunk, and the names of the fields that it is given', async () => {
    const named = streamProcessor({
      name: 'named',
      params: { value: 'any' },
      columns: { from: 'string' },
      init: ({ args }) => ({ name: args[0].field.name, rows: [] }),
      process: (ctx, row) => void ctx.state.rows.push(row),
      onChunkEnd: (ctx) => ctx.emit(ctx.state.rows.pop(), ctx.state.name),
    });
    const { out } = await run([{ call: "${named(record:value('/a/b'))}" }], [{ a: { b: 1 } }], { functions: [named] });
    expect(out).toEqual([{ a: { b: 1 }, from: 'b' }]);
  });

  test('a stream processor holds records until its timer, and an error names the record that was held', async () => {
    const delay = streamProcessor({
      name: 'delay',
      params: { ms: 'long' },
      columns: { at: 'long' },
      init: () => [],
      process(ctx, row, ms) {
        ctx.state.push(row);
        ctx.schedule(ctx.now() + ms);
      },
      onTimer: (ctx, due) => ctx.emit(ctx.state.shift(), due),
    });
    const clock = new ManualClock(0);
    const stages = [{ call: { function: '${delay(10)}', into: '/d' } }, { required: '/n', set: {} }];
    const { flow, out, errors } = await open(stages, { functions: [delay], clock });
    for (const record of [{ n: 1 }, { m: 2 }, { n: 3 }]) {
      flow.send(record);
      clock.advanceBy(4);
    }
    clock.advanceTo(15);
    flow.end();
    expect(out).toEqual([{ n: 1, d: { at: 10 } }]);
    expect(errors.map(({ input }) => input)).toEqual([{ m: 2 }]);
    expect(flow.counts()[1]).toMatchObject({ received: 3, passed: 2, dropped: 1 });
  });
});
