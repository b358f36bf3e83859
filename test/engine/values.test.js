import { Decimal } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { start } from '../support/running.js';

/** For each type, a maker of two different values. Each call gives new objects. */
const SAMPLES = {
  bool: () => [true, false],
  byte: () => [-128, 127],
  short: () => [-32768, 1],
  int: () => [2 ** 31 - 1, 0],
  long: () => [2n ** 62n, 2n ** 62n + 1n],
  float: () => [1.5, 2.25],
  double: () => [0.1, Number.POSITIVE_INFINITY],
  decimal: () => [new Decimal('0.10'), new Decimal('0.1000000000000000000001')],
  string: () => ['', 'null'],
  bytes: () => [Uint8Array.of(1, 2), Uint8Array.of(12)],
  date: () => [new Date(0), new Date(86_400_000)],
  timestamp: () => [new Date(1), new Date(2)],
  'array<string>': () => [['a,b'], ['a', 'b']],
  'map<string,int>': () => [new Map([['a', 1]]), new Map([['a', 2]])],
  'struct<a:int,b:array<long>>': () => [
    { a: 1, b: [2] },
    { a: 1, b: null },
  ],
  object: () => [{ $: 'decimal', value: '1' }, 1],
  any: () => ['1', 1],
};

describe.each(Object.entries(SAMPLES))('a value of type %s', (type, make) => {
  it('is a key by value in groups, partitions, joins, tables and patterns, over a restore', async () => {
    const run = await start(`define stream S (v ${type});
      @PrimaryKey('v') define table T (v ${type}, n int);
      from S#window.length(9) select v, count() as n group by v insert into Out;
      partition with (v of S) begin from S select v, count() as n insert into OutPartition; end;
      from S select v, 1 as n update or insert into T set T.n = T.n + 1 on T.v == v;
      from S as a unidirectional join S#window.length(9) as b on a.v == b.v select b.v insert into OutJoin;
      from every a=S -> b=S[v == a.v] select a.v insert into OutPattern;`);
    await run.send('S', ...make().map((value) => [value])).restart();
    run.send('S', [make()[0]]);

    const [first, second] = make();
    expect(run.rows).toEqual([
      [first, 1],
      [second, 1],
      [first, 2],
    ]);
    expect(run.rowsOf('OutPartition')).toEqual(run.rows);
    expect(run.query('from T')).toEqual([
      [first, 2],
      [second, 1],
    ]);
    expect([run.rowsOf('OutJoin'), run.rowsOf('OutPattern')]).toEqual([[[first]], [[first]]]);
    expect(run.errors).toEqual([]);
  });
});

it.each(['object', 'any'])('a value of type %s needs a cast to be sorted by', async (type) => {
  const sorted = (key) => start(`define stream S (v ${type}); from S select v order by ${key} insert into Out;`);
  await expect(sorted('v')).rejects.toThrow("cast(x, 'double')");
  const run = (await sorted("cast(v, 'double')")).sendChunk('S', [[2], [{}], [1]]);
  expect(run.rows.flat()).toEqual([1, 2]);
  expect(run.errors).toMatchObject([{ input: { v: {} } }]);
});

describe('text stays text', () => {
  const NAMES = ['__proto__', 'constructor', 'a"b', "it's", '${ x', '\\', '*/', '\u2028', '}', 'class', 's', '1', 'é'];

  it.each(NAMES)('in the name %j', async (name) => {
    const run = await start(`define stream \`In${name}\` (\`${name}\` int); define table \`T${name}\` (\`${name}\` int);
      @info(name=""" ${name} """)
      from \`In${name}\`#window.length(2) select \`${name}\`, count() as n group by \`${name}\` insert into Out;
      from \`In${name}\` insert into \`T${name}\`;`);
    const events = [];
    const input = () => run.app.input(`In${name}`);
    input().send({ [name]: 5 });
    (await run.restart()).app.on('Out', (event) => events.push(Object.entries(event)));
    input().sendBatch([{ [name]: 5 }]);
    input().send({});
    expect(events).toEqual([
      [
        [name, 5],
        ['n', 2],
      ],
      [
        [name, null],
        ['n', 1],
      ],
    ]);
    expect(run.app.query(`from \`T${name}\``).map(Object.entries)).toEqual(
      [5, 5, null].map((value) => [[name, value]]),
    );
  });

  it.each([...NAMES, '`; throw 1; `', '\n// }\n  {', '\0'])('in the string %j', async (text) => {
    const literal = `"""<${text}>"""`;
    const run = await start(`define stream S (v string);
      partition with (v == ${literal} as ${literal} of S) begin from S select ${literal} as v insert into Out; end;`);
    expect(run.send('S', `<${text}>`, 'other').rows).toEqual([[`<${text}>`]]);
  });
});

it('externalTime tells apart nanoseconds beyond 2^53', async () => {
  const run = await start(
    'define stream S (ts long); from S#window.externalTime(ts, 10) select count() as n insert into Out;',
  );
  const base = 1_767_225_600_000_000_000n;
  expect(run.send('S', 5, base, base + 9n, base + 10n, 7, base + 19n).rows.flat()).toEqual([1, 1, 2, 2, 3, 3]);
});
