import { compile } from 'millrace';
import { expect, test } from 'vitest';
import { cutIntoStages, explainStages } from '../../dist/flink/plan/index.js';

const DEFINITIONS = `
  define stream Trades (symbol string, desk int, price double, note string);
  define stream Quotes (ticker string, bid double);
  define table Desks (desk int, city string);`;

async function explained(queries) {
  const app = await compile(DEFINITIONS + queries);
  return explainStages(app.plan, cutIntoStages(app, new Set(['Trades', 'Quotes', 'Desks'])));
}

const keysOf = async (queries) => (await explained(queries)).split('\n').filter((line) => /^ {2}(no )?key/.test(line));

test.each([
  ['from Trades select symbol, sum(price) as p group by symbol insert into Out;', 'key: symbol'],
  [
    'from Trades#window.time(1 min) select count() as n group by symbol, desk % 2 insert into Out;',
    'key: symbol, desk % 2',
  ],
  ['from Trades#window.timeBatch(1 min, 0) select count() as n group by desk insert into Out;', 'key: desk'],
  ['from Trades select count() as n group by desk output last every 1 sec insert into Out;', 'key: desk'],
  ['from Trades#window.unique(symbol) insert all events into Out;', 'key: symbol'],
  [
    'from Trades join Quotes#window.unique(ticker) on symbol == ticker select bid insert into Out;',
    'key: symbol = ticker',
  ],
  [
    'partition with (desk of Trades) begin from every a=Trades -> b=Trades select b.price insert into Out; end;',
    'key: desk',
  ],
  [
    'from Trades[price > 1] select symbol as s insert into Mid; from Mid select count() as n group by s insert into Out;',
    'key: symbol',
  ],
  ['from Trades as t join Desks as d on t.desk == d.desk select city insert into Out;', 'no key needed'],
  [
    'from Trades#window.length(5) select count() as n group by symbol insert into Out;',
    'counts the events of all keys',
  ],
  ['from Trades#window.timeBatch(1 min) select count() as n group by symbol insert into Out;', 'no start time'],
  [
    'from Trades select count() as n group by symbol output last every 5 events insert into Out;',
    'rate limit that counts',
  ],
  [
    'from Trades#window.timeBatch(1 min, 0) select count() as n group by symbol limit 3 insert into Out;',
    'has a limit',
  ],
  ['from every a=Trades -> b=Quotes[ticker == a.symbol] select b.bid insert into Out;', 'pattern outside a partition'],
  [
    'from Trades#window.timeBatch(3 sec, 0) select count() as n group by desk output snapshot every 2 sec insert into Out;',
    'has a snapshot of batches',
  ],
  ['from Trades[math:rand(7) < 0.1] insert into Out;', 'other named state'],
  ['from Trades[math:rand() < 0.1] insert into Out;', 'no key needed'],
  ['from Trades select list:add(list:create(), desk) as desks insert into Out;', 'no key needed'],
  ['from Trades select sum(price) as p insert into Out;', 'no group by'],
  [
    'from Trades#window.time(1 min) join Quotes#window.time(1 min) on price > bid select bid insert into Out;',
    'no equality',
  ],
  ['from Trades select desk, note as city insert into Desks;', 'all keys share the table Desks'],
  [
    `partition with (desk of Trades) begin
       from Trades#ml:updatePerceptronClassifier('model', desk > 1, price) select desk insert into Out;
     end;`,
    'all keys share a model',
  ],
])('%s has %s', async (queries, expected) => {
  expect(await keysOf(queries)).toEqual([expect.stringContaining(expected)]);
});

test('an app is cut where its key changes', async () => {
  const queries = `
    from Trades#str:tokenize(note, ' ') select token as word, desk insert into Words;
    @info(name='counts') from Words select word, count() as n group by word insert into Counts;
    from Quotes select ticker, max(bid) as best group by ticker insert into Best;
    from Best#window.length(100) select avg(best) as level insert into Market;
    from Market[level > 10] insert into High;`;
  expect(await explained(queries)).toBe(`stage 1: query 1
  no key needed: it keeps no state, so any task takes any row
  reads Trades from outside
  writes Words

stage 2: query 3
  key: ticker
  reads Quotes from outside, by ticker
  writes Best

stage 3: query counts
  key: word
  reads Words from stage 1, by word
  writes Counts

stage 4: query 4, query 5
  no key, so it runs in one task: query 4 has the window length, which counts the events of all keys
  reads Best from stage 2
  writes Market, High`);
});
