// What is measured, as data for all three engines.
//
//   siddhiql      the app for Millrace and Siddhi; its results go to the stream Out
//   epl           the same for Esper; its results come from the statement named Out
//   checked       the result's column that is added up into the checksum
//   symbols       how many symbols the trades have
//   volumes       how many volumes they have
//   streams       where the trades at even and at odd milliseconds go
//   fillsTable    each symbol is first sent to the stream L, with its index as `cap`
//   playback      the trades' timestamps drive the engine's clock
//   siddhiScans   Siddhi has no index for this and is so slow that it gets fewer events
//   siddhiWrong   why Siddhi's checksum is expected to differ
//
// Where an EPL query selects `ts` as well, Esper would otherwise add a row for the group of each expiring event.

const COLUMNS = '(symbol string, price double, volume long, ts long)';

function workload({ siddhiql, playback = false, ...rest }) {
  return {
    siddhiql: `${playback ? '@App:playback' : ''} define stream T ${COLUMNS}; ${siddhiql}`,
    playback,
    symbols: 1000,
    volumes: 1000,
    streams: ['T', 'T'],
    ...rest,
  };
}

export const sliding = ({ rows = 10_000, symbols = 1000 } = {}) =>
  workload({
    siddhiql: `from T#window.length(${rows})
      select symbol, avg(price) as mean, max(price) as high group by symbol insert into Out;`,
    epl: `@name('Out') select symbol, ts, avg(price) as mean, max(price) as high
      from T#length(${rows}) group by symbol;`,
    checked: 'high',
    symbols,
    siddhiWrong: 'its sliding maximum is wrong after ties',
  });

export const join = ({ rows = 1000, symbols = 1000 } = {}) =>
  workload({
    siddhiql: `define stream Q ${COLUMNS};
      from T#window.length(${rows}) as t join Q#window.length(${rows}) as q on t.symbol == q.symbol
      select t.symbol as symbol, t.price - q.price as spread insert into Out;`,
    epl: `@name('Out') select t.symbol as symbol, t.price - q.price as spread
      from T#length(${rows}) as t, Q#length(${rows}) as q where t.symbol = q.symbol;`,
    checked: 'spread',
    symbols,
    streams: ['T', 'Q'],
    siddhiScans: true,
  });

export const table = ({ symbols = 1000 } = {}) =>
  workload({
    siddhiql: `define stream L (symbol string, cap double);
      @PrimaryKey('symbol') define table Limits (symbol string, cap double);
      from L insert into Limits;
      from T join Limits on T.symbol == Limits.symbol select T.symbol as symbol, price, cap insert into Out;`,
    epl: `create table Limits (symbol string primary key, cap double);
      insert into Limits select symbol, cap from L;
      @name('Out') select symbol, price, Limits[symbol].cap as cap from T;`,
    checked: 'cap',
    symbols,
    fillsTable: true,
  });

// SiddhiQL's `within` includes its last millisecond and Esper's does not.
const priceDropEpl = (seconds) => `@name('Out') select a.symbol as symbol, a.price as high, b.price as low
  from pattern [every a=T(price > 900) ->
    b=T(symbol = a.symbol, price < a.price - 800) where timer:within(${seconds} sec 1 msec)];`;

export const pattern = ({ seconds = 10, symbols = 1000 } = {}) =>
  workload({
    siddhiql: `partition with (symbol of T) begin
        from every a=T[price > 900] -> b=T[price < a.price - 800] within ${seconds} sec
        select a.symbol as symbol, a.price as high, b.price as low insert into Out;
      end;`,
    epl: priceDropEpl(seconds),
    checked: 'low',
    symbols,
    playback: true,
  });

export const partition = ({ rows = 10, symbols = 1000 } = {}) =>
  workload({
    siddhiql: `partition with (symbol of T) begin
        from T#window.length(${rows}) select symbol, avg(price) as mean insert into Out;
      end;`,
    epl: `@name('Out') select symbol, avg(price) as mean from T#groupwin(symbol)#length(${rows}) group by symbol;`,
    checked: 'mean',
    symbols,
  });

/** The nine workloads behind the headline figure. */
export const MAIN_WORKLOADS = {
  filter: workload({
    siddhiql: 'from T[price > 900 and volume < 500] select symbol, price, volume insert into Out;',
    epl: `@name('Out') select symbol, price, volume from T(price > 900 and volume < 500);`,
    checked: 'volume',
  }),
  udf: workload({
    siddhiql: 'from T[trade:fee(price, volume) > 100] select symbol, trade:fee(price, volume) as fee insert into Out;',
    epl: `@name('Out') select symbol, fee(price, volume) as fee from T(fee(price, volume) > 100);`,
    checked: 'fee',
  }),
  sliding: sliding(),
  unique: workload({
    siddhiql: `from T#window.externalTime(ts, 100 sec)
      select symbol, distinctCount(price) as prices group by symbol insert into Out;`,
    epl: `@name('Out') select symbol, ts, count(distinct price) as prices
      from T#ext_timed(ts, 100 sec) group by symbol;`,
    checked: 'prices',
  }),
  tumbling: workload({
    siddhiql: `from T#window.lengthBatch(10000)
      select symbol, sum(volume) as volume, avg(price) as mean group by symbol insert into Out;`,
    // Without `having`, Esper adds an empty row for a symbol that only the batch before had.
    epl: `@name('Out') select symbol, sum(volume) as volume, avg(price) as mean
      from T#length_batch(10000) group by symbol having avg(price) is not null;`,
    checked: 'mean',
  }),
  join: join(),
  table: table(),
  pattern: pattern(),
  partition: partition(),
};

/** More shapes, to show that the speed does not depend on those nine. */
export const OTHER_WORKLOADS = {
  'two-keys': workload({
    siddhiql: `from T#window.length(10000)
      select symbol, volume, avg(price) as mean group by symbol, volume insert into Out;`,
    epl: `@name('Out') select symbol, volume, ts, avg(price) as mean from T#length(10000) group by symbol, volume;`,
    checked: 'mean',
    volumes: 4,
  }),
  'user-aggregate': workload({
    siddhiql: `from T#window.length(10000)
      select symbol, trade:vwap(price, volume) as vwap group by symbol insert into Out;`,
    epl: `@name('Out') select symbol, ts, vwap(price, volume) as vwap from T#length(10000) group by symbol;`,
    checked: 'vwap',
  }),
  'time-window': workload({
    siddhiql: 'from T#window.time(10 sec) select symbol, sum(volume) as traded group by symbol insert into Out;',
    epl: `@name('Out') select symbol, ts, sum(volume) as traded from T#time(10 sec) group by symbol;`,
    checked: 'traded',
    playback: true,
  }),
  chained: workload({
    siddhiql: `from T[volume > 100] select symbol, price * volume as amount, ts insert into Amounts;
      from Amounts#window.length(10000) select symbol, sum(amount) as total group by symbol insert into Out;`,
    epl: `insert into Amounts select symbol, price * volume as amount, ts from T(volume > 100);
      @name('Out') select symbol, ts, sum(amount) as total from Amounts#length(10000) group by symbol;`,
    checked: 'total',
  }),
  'keyed-pattern': workload({
    siddhiql: `from every a=T[price > 900] -> b=T[symbol == a.symbol and price < a.price - 800] within 10 sec
      select a.symbol as symbol, a.price as high, b.price as low insert into Out;`,
    epl: priceDropEpl(10),
    checked: 'low',
    playback: true,
    siddhiScans: true,
  }),
};
