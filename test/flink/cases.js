import { readFileSync } from 'node:fs';

/** The same numbers on every run. */
export function dice(seed) {
  let state = seed;
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
}

/** Trades of 40 symbols. Many share a millisecond, and now and then there is a long pause. */
export function trades(count, seed = 1) {
  const roll = dice(seed);
  let time = 1_767_225_600_000;
  const lines = Array.from({ length: count }, (_, id) => {
    time += roll(500) === 0 ? 2000 : roll(4);
    return `${time},S${roll(40)},${roll(1000) / 10},${id}\n`;
  });
  return `ts,symbol,price,id\n${lines.join('')}`;
}

export const TRADES = 'define stream Trades (ts long, symbol string, price double, id int);\n';

const example = (path) => readFileSync(new URL(`../../examples/${path}`, import.meta.url));
const replay = '-i Trades=trades.csv -t ts';

/**
 * Apps with their files and flags. Each writes `Out`. With a `key`, rows of timers that are due together may come in
 * another order than in a local run, but not those of one key.
 */
export function cases(rows) {
  const app = (text, more) => ({ 'app.siddhi': TRADES + text, 'trades.csv': trades(rows), ...more });
  return {
    'the flights example': {
      files: {
        'app.siddhi': String(example('flights/flights.siddhi')).replace('Congested', 'Out'),
        'flights.csv': example('flights/flights.csv'),
        'functions/flight.ts': example('flights/functions/flight.ts'),
        'functions/stats.ts': example('flights/functions/stats.ts'),
      },
      flags: '-i flights.csv -t date',
    },
    'a partitioned pattern': {
      files: app(`partition with (symbol of Trades) begin
        from every a=Trades[price < 10] -> b=Trades[price > a.price + 80] within 1 sec
        select a.symbol, a.id as low, b.id as high insert into Out;
      end;`),
      flags: replay,
    },
    'a join of two files': {
      files: app(
        `define stream Quotes (ts long, symbol string, price double, id int);
        from Trades#window.time(50) as t join Quotes#window.time(50) as q on t.symbol == q.symbol
        select t.symbol, t.id as trade, q.id as quote insert into Out;`,
        { 'quotes.csv': trades(rows, 2) },
      ),
      flags: `${replay} -i Quotes=quotes.csv`,
    },
    'two shuffles, and then one task': {
      files: app(`from Trades select symbol, id % 7 as desk, count() as n group by symbol insert into Counted;
        from Counted select desk, sum(n) as total group by desk insert into Summed;
        from Summed#window.length(5) select desk, max(total) as most insert into Out;`),
      flags: '-i Trades=trades.csv',
    },
    'batches that timers and the end of the input flush': {
      files: app(`from Trades#window.timeBatch(1 sec, 0)
        select symbol, count() as n, max(id) as last group by symbol insert into Out;`),
      flags: replay,
      key: 'symbol',
    },
    'a pattern that waits for silence': {
      files: app(`partition with (symbol of Trades) begin
        from every a=Trades -> not Trades for 200 milliseconds select a.symbol, a.id insert into Out;
      end;`),
      flags: replay,
      key: 'symbol',
    },
    'chunks that pass from one stage to the next': {
      files: app(`from Trades#window.lengthBatch(50) select symbol, id insert into Batched;
        from Batched select symbol, count() as n, max(id) as last group by symbol insert into Out;`),
      flags: '-i Trades=trades.csv',
    },
    'a stream that one stage both gets and writes': {
      files: app(`from Trades select symbol, count() as n group by symbol insert into Out;
        from Out[n % 10 == 0] select symbol, sum(n) as n group by symbol having n < 0 insert into Out;
        from Out#window.length(3) select max(n) as most insert into Unused;`),
      flags: '-i Trades=trades.csv',
    },
    'triggers, and rows that come late': {
      files: app(
        `define trigger Tick at every 1 sec;
        define trigger Start at 'start';
        from Start select 'start' as what, triggered_time as n insert into Out;
        from Tick join Trades#window.length(3) select 'tick' as what, sum(Trades.id) as n insert into Out;`,
        {
          'trades.csv': trades(rows).replaceAll(
            /^\d+(?=,.*,\d*(5|99)$)/gm,
            (time, end) => time - (end === '5' ? 20 : 5000),
          ),
        },
      ),
      flags: `${replay} --lateness 100ms`,
    },
    playback: {
      files: app('', {
        'app.siddhi': `@App:playback ${TRADES}
          from Trades#window.time(100) select symbol, currentTimeMillis() as at insert expired events into Out;`,
      }),
      flags: replay,
    },
    'a table, bad rows and a function that throws': {
      files: app(
        `@PrimaryKey('symbol') define table Names (symbol string, name string);
        from Trades join Names on Trades.symbol == Names.symbol select name, picky:check(id) as id insert into Out;`,
        {
          'trades.csv': trades(rows).replaceAll(/,(\d*777)\n/g, ',x$1\n'),
          'names.csv': 'name,symbol\n"One, ""the""\nfirst",S1\nTwo,S2\nAgain,S2\né🌊,S3\n',
          'functions/picky.ts': `export function check(id: number): number {
            if (id % 100 === 0) throw new Error('too round');
            return id;
          }`,
        },
      ),
      flags: '-i Trades=trades.csv --table Names=names.csv',
    },
  };
}

/** Lines of JSON in a form that is equal for equal results. */
export function comparable(text, key) {
  const lines = text.split('\n').filter(Boolean);
  if (key === undefined) return lines;
  const byKey = {};
  for (const line of lines) {
    const value = JSON.parse(line)[key];
    byKey[value] ??= [];
    byKey[value].push(line);
  }
  return byKey;
}

/** Error records have no order. */
export function comparableErrors(text) {
  return comparable(text).sort();
}
