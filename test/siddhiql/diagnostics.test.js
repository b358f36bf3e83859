import { CompileError, compile } from 'millrace';
import { describe, expect, test } from 'vitest';

const DEFINITIONS = `define stream S (sym string, price double, n int, o object);
  define table T (sym string, cap double);
  define window W (sym string) length(2);
  define aggregation G from S select sum(n) as total aggregate every sec ... hour;\n`;

/** `«»` marks what the one diagnostic must point at. Its message and hint together must hold `advice`. */
async function expectRefusal(marked, advice, attempt = (text) => compile(DEFINITIONS + text)) {
  const error = await attempt(marked.replace(/[«»]/g, '')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CompileError);
  expect(error.diagnostics).toHaveLength(1);
  const [{ message, hint, span }] = error.diagnostics;
  const { text } = error.source;
  const shown = `${text.slice(0, span.start)}«${text.slice(span.start, span.end)}»${text.slice(span.end)}`;
  expect(shown.replace(DEFINITIONS, '')).toBe(marked);
  expect(`${message}. ${hint}`).toContain(advice);
}

const MISTAKES = {
  syntax: [
    ['«select» sym from S;', 'starts with its input'],
    ['from S «where» n > 1 insert into Out;', 'stands in brackets'],
    ['from S «selct» sym insert into Out;', 'Did you mean "select"?'],
    ['from S select sum(n) «total» insert into Out;', 'an "as" may be missing'],
    ['from S select sym, «insert» into Out;', 'last comma'],
    ['from S select sym«;»', 'insert into Out'],
    ['from S insert into A«» from A insert into B;', '";" is missing'],
    ['from S select sym having n > 1 «group» by sym insert into Out;', 'in this order'],
    ['from S[n «=» 1] insert into Out;', 'write "=="'],
    ['from S[n > 1 «&&» n < 5] insert into Out;', 'Write "and"'],
    ['from S[sym == «“a”»] insert into Out;', 'straight quotes'],
    ["from S[sym == «'»a] insert into Out;", 'never closed'],
    [String.raw`from S[sym == 'it\'«s»'] insert into Out;`, 'no escapes'],
    ['from S[n in «(»1, 2)] insert into Out;', 'x == 1 or x == 2'],
    ['from S[n > «9223372036854775808»] insert into Out;', 'does not fit a long'],
    ['from S#window.time(5 «mins») insert into Out;', 'units of time are'],
    ['from S#window.time(«1 sec 1 min») insert into Out;', 'largest first'],
    ['from S output every «0» events insert into Out;', '1 or more'],
    ['from S[n > «${UNSET}»] insert into Out;', '--set UNSET=VALUE'],
    ["from S[sym == 'a«${constructor}»'] insert into Out;", 'has no value'],
    ['«/»/ note', 'A comment starts with "--"'],
  ],
  definitions: [
    ['define stream X (string «name»);', 'The name comes first'],
    ['define stream X (a «duoble»);', 'Did you mean "double"?'],
    ['define stream X (a int, «a» long);', 'Two attributes'],
    ['define table «S» (a int);', 'Stream S is already defined'],
    ["@PrimaryKey(«'ide'») define table X (id int);", 'no attribute "ide"'],
    ["@OnError(action=«'retry'») define stream X (a int);", "'log' or 'stream'"],
    ["@sink(type=«'logg'») define stream X (a int);", 'Did you mean "log"?'],
    ["@source(type=«'carrier-pigeon'») define stream X (a int);", '--input X=FILE'],
    ["@store(type=«'redis'») define table X (a int);", 'keep X in memory'],
    ["«@sink(type='log')» from S insert into Out;", 'definition of a stream'],
    ["«@App:playback(increment='1 sec')»", 'go together'],
    ["define trigger X at «'5 sec'»;", 'not a cron expression'],
    ['define function f[«Scala»] return int { 1 };', 'in JavaScript'],
    ['define function f[JavaScript] return int {\n  let a;\n  «return 1 +;»\n};', 'not valid JavaScript'],
    ['define function f[JavaScript] return int «{» if (a) { return 1; };', 'never closed'],
  ],
  names: [
    ['from «s» insert into Out;', 'Did you mean "S"?'],
    ['from «Mid» insert into Out; from S insert into Mid;', 'an earlier one'],
    ['from «!S» insert into Out;', "@OnError(action='STREAM')"],
    ['from S[«pirce» > 1] insert into Out;', 'Did you mean "price"?'],
    ['from S[sym == «IBM»] insert into Out;', "write 'IBM'"],
    ['from S select n * 2 as twice group by «twice» insert into Out;', 'Repeat its expression'],
    ['from S select «n * 2» insert into Out;', 'needs a name'],
    ['from S select «SUM»(n) as r insert into Out;', 'Did you mean "sum"?'],
    ['from S#«length»(3) insert into Out;', '#window.length('],
    ['from S select «pol2Cart»(1, 2) as r insert into Out;', 'Stream#pol2Cart('],
    ["@info(name='q') from S insert into A; @info(name=«'q'») from S insert into B;", 'Two queries'],
  ],
  types: [
    ['from S[«n»] insert into Out;', 'needs a bool'],
    ['from S[not «n» > 1] insert into Out;', 'not (x > 0)'],
    ['from S[«1 < n < 5»] insert into Out;', 'two comparisons'],
    ["from S[«n == '1'»] insert into Out;", 'Leave out the quotes'],
    ['from S[«true < false»] insert into Out;', 'cannot compare values of type bool'],
    ["from S select «sym» + 'x' as r insert into Out;", 'needs numbers'],
    ['from S select sum(«o») as r insert into Out;', "cast(…, 'double')"],
    ['from S[«count()» > 1] insert into Out;', 'cannot be used in a filter'],
    ['from S select sum(«max(n)») as r insert into Out;', 'another aggregate'],
    ['from S select sym order by «1» insert into Out;', 'by number'],
    ['from S select sym limit «n» insert into Out;', 'constant whole number'],
    ['from S#window.«length()» insert into Out;', 'Call it as length('],
    ['from S#window.length(«n») insert into Out;', 'must be a constant'],
    ['from S#window.length(«null») insert into Out;', 'cannot be null'],
    ['from S#window.length(«2147483647 + 1») insert into Out;', 'overflows'],
    ['from W#window.«length(1)» insert into Out;', 'already has a window'],
    ['from S output snapshot every 1 sec «insert expired events into Out»;', 'A snapshot cannot'],
  ],
  'joins and tables': [
    ['from «T» insert into Out;', 'on-demand query'],
    ['from S join T select «sym» insert into Out;', 'S.sym or T.sym'],
    ['from S as a join T on «S».n > 1 select n insert into Out;', 'you can write a, T'],
    ['from S join «S» select count() as n insert into Out;', 'its own alias'],
    ['from S «outer» join T select n insert into Out;', 'left outer join'],
    ['from S join T «unidirectional» select n insert into Out;', 'has no events'],
    ['from S select sym insert into «T»;', 'sym string, cap double'],
    ['from S select sym, n as «cap» insert into T;', "convert(…, 'double')"],
    ['from S delete T on «cap» > price;', 'Did you mean T.cap?'],
    ['from S update T set T.cap = «sym» on T.sym == sym;', 'cannot be set to a string'],
    ['from S update «W» on true;', 'needs a table'],
    ['from S[«sym» in T] insert into Out;', '(T.sym == x) in T'],
  ],
  patterns: [
    ['from a=S[n > «b».n] -> b=S select a.n insert into Out;', 'names nothing'],
    ['from a=S -> «a»=S select a.n insert into Out;', 'Two steps'],
    ['from a=S -> «not S» select a.n insert into Out;', 'for 5 sec'],
    ['from a=S -> b=S«+» select a.n insert into Out;', '<1:>'],
    ['from a=S -> b=S«<3:2>» select a.n insert into Out;', 'No number of events'],
    ['from a=S, b=S «->» c=S select a.n insert into Out;', 'not by both'],
    ['from a=S, «every» b=S select a.n insert into Out;', 'at the start'],
    ['from S select «S»[0].n insert into Out;', 'not a step of a pattern'],
  ],
  'partitions and aggregations': [
    ['from S insert into «#Inner»;', 'outside a partition'],
    ['partition with (sym«)» begin from S insert into #A; from #A insert into B; end;', 'symbol of Trades'],
    ['partition with (sym of S, n of «S») begin from S insert into Out; end;', 'already has a key'],
    ["«@purge(enable='true')» partition with (sym of S) begin from S insert into Out; end;", 'idle.period'],
    ['from S join «G» select total insert into Out;', 'needs "within" and "per"'],
    ["from S join G within 0, 9 per «'days'» select total insert into Out;", "'seconds', 'minutes', 'hours'"],
    ['from S join G within 0, 9 per «hours» select total insert into Out;', 'in quotes'],
    ['define aggregation X from S select sum(n) as t aggregate every «day ... min»;', 'minute ... day'],
    ['define aggregation X from S select sum(n) as t aggregate by «price» every day;', 'needs a time'],
  ],
};

describe.each(Object.keys(MISTAKES))('%s', (topic) => {
  test.each(MISTAKES[topic])('%s', (marked, advice) => expectRefusal(marked, advice));
});

describe('on-demand queries', () => {
  const query = async (text) => {
    const app = await compile(DEFINITIONS);
    await app.start();
    try {
      return app.query(text);
    } finally {
      await app.stop();
    }
  };

  test.each([
    ['from «S»', 'keeps no events'],
    ['select sym «from» T', 'starts with "from"'],
    ['from T select «capp»', 'Did you mean "cap"?'],
    ["select 'a' as sym insert into «W»", 'needs a table'],
    ['«update T on T.cap > 1»', 'changes nothing'],
  ])('%s', (marked, advice) => expectRefusal(marked, advice, query));
});

test("a mistake in a window's condition is placed within that text", async () => {
  const text = `${DEFINITIONS} from S#window.expression('count() < last.prise') insert into Out;`;
  await expect(compile(text)).rejects.toThrow(
    'At character 16: Stream S has no attribute "prise". Did you mean "price"?',
  );
});
