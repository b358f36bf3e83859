import fc from 'fast-check';
import { CompileError, compile } from 'millrace';
import { describe, expect, test } from 'vitest';

const STREAM = 'define stream Trades (symbol string, price double);';

async function refusal(text, options) {
  const error = await compile(text, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CompileError);
  return error;
}

async function frameOf(line) {
  return (await refusal(`${STREAM}\n${line}`)).message.split('\n').slice(1, 3);
}

describe('the message', () => {
  test('has the place, a code frame and a hint', async () => {
    const text = `\uFEFF${STREAM}\r\n\r\nfrom Trades[prise > 100]\r\ninsert into Out;`;
    const { message, diagnostics } = await refusal(text, { file: 'alerts.siddhi' });
    expect(message.split('\n')).toEqual([
      'alerts.siddhi:3:13 error[unknown-attribute]: Stream Trades has no attribute "prise"',
      '  3 | from Trades[prise > 100]',
      '    |             ^^^^^',
      '  hint: Did you mean "price"?',
    ]);
    expect(diagnostics).toMatchObject([{ line: 3, column: 13 }]);
  });

  test('lines its marks up past tabs and wide characters', async () => {
    expect(await frameOf("\tfrom Trades['東京' == `値`] insert into Out;")).toEqual([
      "  2 |     from Trades['東京' == `値`] insert into Out;",
      '    |                           ^^^^',
    ]);
  });

  test('clips a long line around the fault', async () => {
    const padding = 'price > 1 and '.repeat(100);
    const [code, marks] = await frameOf(`from Trades[${padding} prise > 1 and ${padding} true] insert into Out;`);
    expect(code).toMatch(/^ {2}2 \| ….{120}…$/);
    expect(marks.indexOf('^^^^^')).toBe(code.indexOf('prise'));
  });

  test('spells out control characters', async () => {
    const { message } = await refusal(`${STREAM} from Trades select \`\u001b[2J\u202e\` insert into Out;`);
    expect(message).toContain(String.raw`has no attribute "\u001b[2J\u202e"`);
    expect(message.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });

  test('points into the text as written, whatever variables hold', async () => {
    const text = `${STREAM}\nfrom Trades[\${TEST} and prise > 1] insert into Out;`;
    const { diagnostics } = await refusal(text, { variables: { TEST: 'price\n>\n1000000' } });
    expect(diagnostics).toMatchObject([{ line: 2, column: 25 }]);
  });
});

describe('several mistakes', () => {
  const linesOf = async (...lines) =>
    (await refusal([STREAM, ...lines].join('\n'))).diagnostics.map(({ line }) => line - 1);

  test('are all reported, in the order of the text', async () => {
    const lines = await linesOf(
      'from Trades[a > 1] select b, c insert into A;',
      'from Trades select insert into B;',
      'from Trades insert into Fine;',
      'partition with (symbol of Trades) begin from Trades[ insert into C;',
      'from Nowhere insert into D; end;',
      "@sink(type='log', prefix='${UNSET_A}', priority='${UNSET_B}') define stream E (n int);",
    );
    expect(lines).toEqual([1, 1, 1, 2, 4, 5, 6, 6]);
  });

  test.each([
    ['define stream Mid (n itn);', 'from Mid insert into Out;'],
    ['define stream Mid (n int, n int);', 'from Trades insert into Mid;'],
    ['from Trades select nothing insert into Mid;', 'from Mid insert into Next; from Next select n insert into Out;'],
    ['from Trades selct price insert into Mid;', 'from Trades join Mid select n insert into Out;'],
    ['define function f[JavaScript] return int { ) };', 'from Trades select f() as n insert into Out;'],
  ])('do not follow from "%s"', async (faulty, dependent) => {
    expect(await linesOf(faulty, dependent)).toEqual([1]);
  });
});

describe('limits', () => {
  const filter = (condition) => `${STREAM} from Trades[${condition}] insert into Out;`;
  const MANY = 50_000;

  test.each([
    ['brackets', filter('('.repeat(MANY))],
    ['calls', filter('f('.repeat(MANY))],
    ['prefixes', filter('not '.repeat(MANY))],
    ['a sum', filter(`${'price + '.repeat(MANY)} 1 > 0`)],
    ['alternatives', filter(`${'true or '.repeat(MANY)} true`)],
    ['groups of steps', `${STREAM} from ${'('.repeat(MANY)}`],
    ['steps', `${STREAM} from ${'Trades -> '.repeat(MANY)}`],
    ['annotations', '@a('.repeat(MANY)],
    ['types', `define stream S (a ${'array<'.repeat(MANY)}`],
    ['text', ' '.repeat(4_000_001)],
  ])('too much of %s is a diagnostic', async (_, text) => {
    expect((await refusal(text)).diagnostics.map(({ code }) => code)).toEqual(['limit']);
  });

  test.each([
    ['nested choices', `${'ifThenElse(price > 1, true, '.repeat(95)} false ${')'.repeat(95)}`],
    ['a long sum', `${'price + '.repeat(390)} 1 > 0`],
    ['many alternatives', `${'price == 1 or '.repeat(5000)} false`],
  ])('within them, %s compiles', async (_, condition) => {
    expect((await compile(filter(condition))).schema('Out')).toHaveLength(2);
  });
});

test('a damaged app either compiles or gives a CompileError that points into it', async () => {
  const app = `@App:name('Sample') @OnError(action='stream') define stream S (k string, n int, x array<double>);
    @PrimaryKey('k') define table T (k string, n long);
    define window W (k string) timeBatch(1 min) output all events;
    define trigger Tick at every 5 sec;
    define function f[JavaScript] return int { return data[0] + '}'.length; };
    define aggregation G from S select k, sum(n) as total group by k aggregate every sec ... day;
    from S[(T.k == k) in T]#window.length(2 * 3) select k, count() as n group by k having n > -1.5e0
      order by n desc limit 3 output last every 2 events update or insert into T set T.n = T.n + n on T.k == k;
    from S as s left outer join G on s.k == G.k within 0, 9L per 'days' select s.k insert into W;
    partition with (n < 0 as 'low' or n >= 0 as 'high' of S) begin
      from S select k, f(n) as n insert into #I;
      from every a=#I<1:3> -> not S[k == a[last].k] for 1 sec within 1 hour select a[0].n insert into Out;
    end;`;
  await compile(app);
  const pieces = app.match(/\w+|\s+|./g);
  const place = fc.nat(pieces.length - 1);
  const edit = fc.tuple(place, fc.nat(3), fc.array(fc.constantFrom(...pieces, '"', '`', '${', '\0'), { maxLength: 2 }));
  const property = fc.asyncProperty(
    fc.array(edit, { maxLength: 3 }),
    fc.option(place, { freq: 2 }),
    async (edits, cut) => {
      const damaged = pieces.slice(0, cut ?? undefined);
      for (const [start, removed, added] of edits) damaged.splice(start, removed, ...added);
      const text = damaged.join('');
      try {
        await compile(text);
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        expect(error.diagnostics).not.toHaveLength(0);
        expect(error.diagnostics.filter(({ span }) => span.start > span.end || span.end > text.length)).toEqual([]);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 600 });
});
