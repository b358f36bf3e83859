import { compile, ManualClock } from 'millrace';
import { afterEach, describe, expect, test, vi } from 'vitest';

const STREAM = 'define stream S (text string, n int, x double);';
const EVENT = { text: 'a', n: 3, x: 0.5 };

async function run(text, events = [EVENT], options = {}) {
  const app = await compile(text, { clock: new ManualClock(0), ...options });
  const rows = [];
  app.on('Out', (row) => rows.push(row));
  await app.start();
  for (const event of events) app.input('S').send(event);
  await app.stop();
  return { rows, schema: app.schema('Out') };
}

async function evaluate(expression, options) {
  const { rows, schema } = await run(`${STREAM} from S select ${expression} as r insert into Out;`, [EVENT], options);
  return [schema[0].type, rows[0].r];
}

async function planOf(text, options) {
  return (await compile(text, options)).plan;
}

describe('expressions', () => {
  test.each([
    ['007', 'int', 7],
    ['-2147483648', 'int', -2147483648],
    ['2147483648', 'long', 2147483648],
    ['7l', 'long', 7],
    ['-9223372036854775808L', 'long', -(2n ** 63n)],
    ['0.1f', 'float', Math.fround(0.1)],
    ['3.d', 'double', 3],
    ['.5e1', 'double', 5],
    ['1 HOUR 30min', 'long', 5_400_000],
    ['1.1 sec', 'long', 1100],
    ['2days', 'long', 172_800_000],
    [String.raw`'a\'`, 'string', 'a\\'],
    [`'{"a": 1}'`, 'string', '{"a": 1}'],
    [`"""it's\n"so" """`, 'string', `it's\n"so" `],
    ["'-- /* ;'", 'string', '-- /* ;'],
    ['1 + 2 * n % 4', 'int', 3],
    ['10 - n - 1', 'int', 6],
    ['n- -1', 'int', 4],
    ['n --1\n', 'int', 3],
    ['-x', 'double', -0.5],
    ['n + x', 'double', 3.5],
    ['n + null', 'int', null],
    ['1 / 0', 'int', null],
    ['true or true and false', 'bool', true],
    ['not false == true', 'bool', true],
    ['n > 1 == x < 1', 'bool', true],
    ['(n + null) is null', 'bool', true],
    ['text IS NOT NULL', 'bool', true],
    ['n == null', 'bool', false],
    ['n != null', 'bool', true],
    ["text < 'b'", 'bool', true],
    ["convert(null, 'bool')", 'bool', false],
    ['S.n', 'int', 3],
    ['count(*)', 'long', 1],
  ])('%s is the %s %s', async (expression, type, value) => {
    expect(await evaluate(expression)).toEqual([type, value]);
  });
});

describe('names', () => {
  test.each(['select', 'group', 'min', 'output', 'and', 'not', 'insert', 'from', 'every', 'end', 'as', 'in', 'window'])(
    '"%s" can name an attribute',
    async (word) => {
      const app = `define stream S (${word} int);
        from S[${word} > 0] select ${word}, sum(${word}) as total group by ${word} insert into Out;`;
      expect((await run(app, [{ [word]: 2 }])).rows).toEqual([{ [word]: 2, total: 2 }]);
    },
  );

  test.each(['every', 'not', 'join', 'events', 'into'])('"%s" can name a stream', async (word) => {
    const app = `${STREAM} from S select n insert into ${word}; from ${word} insert into Out;`;
    expect((await run(app)).rows).toEqual([{ n: 3 }]);
  });

  test('backticks hold any name', async () => {
    const app =
      'define stream S (`unit price` int, `null` int); from S select `unit price` + `null` as `€` insert into Out;';
    expect((await run(app, [{ 'unit price': 1, null: 2 }])).rows).toEqual([{ '€': 3 }]);
  });

  test('in "having", a selected column hides an attribute, but not from an aggregate', async () => {
    const app = `${STREAM} from S select n * 10 as n having n == 30 and sum(n) == 3 and x < 1 insert into Out;`;
    expect((await run(app)).rows).toEqual([{ n: 30 }]);
  });
});

describe('text', () => {
  test('may have a byte order mark, CRLF, stray semicolons and an open comment', async () => {
    const app = `\uFEFF${STREAM};\r\n-- note\r\nFROM S SELECT n INSERT INTO Out /* left open`;
    expect((await run(app)).rows).toEqual([{ n: 3 }]);
  });

  test('types may be nested, and spelt in any case', async () => {
    const app = await compile('define stream S (a INTEGER, b Map<string, array<Boolean>>, c struct<at: timestamp>);');
    expect(app.schema('S').map(({ type }) => type)).toEqual(['int', 'map<string,array<bool>>', 'struct<at:timestamp>']);
  });

  test("layout, comments and the case of keywords leave a query's identity as it is", async () => {
    const { body } = await planOf(`${STREAM}
      from S[n>1]#window.time(1 sec) select text insert into Out;
      @note('x') FROM \`S\` [ n > 1 ] /* why */ #WINDOW.time(1 SEC) SELECT text INSERT INTO Out;
      from S[n>2]#window.time(1 sec) select text insert into Out;`);
    expect(body[1].text).toBe(body[0].text);
    expect(body[2].text).not.toBe(body[0].text);
  });

  test('Siddhi 3 spellings', async () => {
    const plan = await planOf(`@Plan:name('Old') @Plan:trace('false')
      @Import('in:1.0.0') ${STREAM}
      @IndexBy('n') define table T (text string, n int, x double);
      from S insert overwrite T on T.n == n;`);
    expect(plan.name).toBe('Old');
    expect(plan.tables.get('T').indexed).toEqual([1]);
    expect(plan.body[0].action.kind).toBe('upsert');
  });

  test('a replaced source, sink or store may have any type', async () => {
    const text = `@source(type='kafka') @sink(type='email') ${STREAM} @From(eventtable='rdbms') define table T (n int);`;
    const plan = await planOf(text, { replace: { sources: ['S'], sinks: ['S'], stores: ['T'] } });
    expect([plan.sources, plan.sinks]).toEqual([[], []]);
  });
});

describe('variables', () => {
  afterEach(() => vi.unstubAllEnvs());

  test('are code outside a string', async () => {
    expect(await evaluate('${N}L + ${SPAN}', { variables: { N: '5', SPAN: '2 sec' } })).toEqual(['long', 2005]);
  });

  test('stay text inside a string', async () => {
    const variables = { WHO: "o'Brien -- ${WHO}" };
    expect(await evaluate("'<${WHO}>'", { variables })).toEqual(['string', "<o'Brien -- ${WHO}>"]);
  });

  test('come from the option first, and then from the environment', async () => {
    vi.stubEnv('MILLRACE_A', '1');
    vi.stubEnv('MILLRACE_B', '2');
    expect(await evaluate('${MILLRACE_A} + ${MILLRACE_B}', { variables: { MILLRACE_A: '10' } })).toEqual(['int', 12]);
  });

  test('are not read in comments', async () => {
    expect(await evaluate('n /* ${UNSET} */')).toEqual(['int', 3]);
  });

  test('are not read in on-demand queries', async () => {
    vi.stubEnv('MILLRACE_SECRET', 'hidden');
    const app = await compile('define table T (text string);');
    await app.start();
    app.query("select '${MILLRACE_SECRET}' as text insert into T");
    expect(app.query('from T')).toEqual([{ text: '${MILLRACE_SECRET}' }]);
    await app.stop();
  });
});

describe('define function', () => {
  const calling = (body, type = 'string') =>
    `${STREAM} define function f[javascript] return ${type} {${body}}; from S select f(text, n) as r insert into Out;`;

  test.each([
    ['blocks', 'if (data[1] > 0) { return data[0]; }', 'a'],
    ['strings', String.raw`return '}' + "\"{";`, '}"{'],
    ['comments', "/* } */ // it's }\n return 'ok';", 'ok'],
    ['regular expressions', "return 'a}'.replace(/[}'/]/, '');", 'a'],
    ['a regular expression after a condition', "if (data) /}/.test(''); return 'ok';", 'ok'],
    ['divisions', "let i = 8; return (i++ / 2) / data.length + '/}';", '2/}'],
    ['templates', 'const UNSET = 1; return `}${UNSET}${{ a: `${data[0]}}` }.a}`;', '}1a}'],
  ])('the end of the body is found past %s', async (_, body, result) => {
    expect((await run(calling(body))).rows).toEqual([{ r: result }]);
  });

  test('an undeclared variable works, and does not leak', async () => {
    expect((await run(calling('joined = data[0] + data[1]; return joined;'))).rows).toEqual([{ r: 'a3' }]);
    expect(globalThis).not.toHaveProperty('joined');
  });

  test('objects that the body makes are ordinary values', async () => {
    const { rows } = await run(calling('return { at: new Date(data[1]) };', 'struct<at:timestamp>'));
    expect(rows).toEqual([{ r: { at: new Date(3) } }]);
  });

  test('on-demand queries can call it', async () => {
    const app = await compile('define table T (n int); define function two[JavaScript] return int { return 2; };');
    await app.start();
    app.query('select two() as n insert into T');
    expect(app.query('from T on n == two()')).toEqual([{ n: 2 }]);
    await app.stop();
  });
});

describe('patterns', () => {
  const inputOf = async (query) => (await planOf(`${STREAM} from ${query} insert into Out;`)).body[0].input;

  test('"every" covers a step or a group, and may nest', async () => {
    const { repeats } = await inputOf('every (a=S -> every b=S and c=S) -> (d=S -> e=S) select a.n');
    expect(repeats).toEqual([
      { first: 1, last: 1 },
      { first: 0, last: 1 },
    ]);
  });

  test.each([
    ['<3>', 3, 3],
    ['<2:5>', 2, 5],
    ['<2:>', 2, Number.POSITIVE_INFINITY],
    ['<:4>', 0, 4],
    ['*', 0, Number.POSITIVE_INFINITY],
    ['+', 1, Number.POSITIVE_INFINITY],
    ['?', 0, 1],
  ])('%s counts from %d to %d', async (count, min, max) => {
    expect((await inputOf(`S[n > 0]${count}, b=S select b.n`)).steps[0]).toMatchObject({ min, max });
  });

  test('a match carries only what is read, each value once', async () => {
    const { captures } = await inputOf(
      'a=S<1:> -> b=S select a.n, a[last-1].n as p, b.x, b.x * 2 as y, b is null as z',
    );
    expect(captures.map(({ slot, position, part }) => [slot, position, part])).toEqual([
      [0, 'all', 1],
      [0, -2, 1],
      [1, 0, 2],
      [1, 0, 'time'],
    ]);
  });
});

describe('the retention of an aggregation', () => {
  const DAY = 86_400_000;

  test.each([
    ['', {}],
    ["@purge(enable='false', @retentionPeriod(sec='1 min'))", {}],
    ["@purge(enable='true')", { second: 120_000, minute: DAY, hour: 30 * DAY, day: 365 * DAY }],
    [
      "@purge(enable='true', interval='1 min', @retentionPeriod(sec='1 hour', min='all', hours='all', days='2 days'))",
      { second: 3_600_000, day: 2 * DAY },
    ],
  ])('with "%s"', async (annotation, retention) => {
    const text = `${STREAM} ${annotation} define aggregation G from S select sum(n) as total aggregate every sec...years;`;
    expect((await planOf(text)).aggregations.get('G').retention).toEqual(retention);
  });
});
