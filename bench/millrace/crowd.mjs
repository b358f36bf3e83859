// Fifty other queries: ten shapes over each of five streams. Code that all queries share has then seen many kinds
// of event and value, as it has in a real process, and V8 can no longer specialise it for the query being timed.
import { compile } from 'millrace';
import { aggregate, scalar } from 'millrace/sdk';
import { repeatableRandom } from '../trades.mjs';
import { TRADE_FUNCTIONS } from './trade-functions.mjs';

const WARM_UP_EVENTS = 20_000;
const DISTINCT_VALUES = 200;
const NULL_ONE_IN = 20;

/** Turns a whole number into a value of each type, keeping the order. */
const VALUE_OF = {
  string: (n) => `v${n}`,
  int: (n) => n,
  long: (n) => n + 2 ** 32,
  float: (n) => n / 2,
  double: (n) => n / 7,
  bool: (n) => n > DISTINCT_VALUES / 2,
  object: (n) => ({ n }),
};

const STREAMS = [
  {
    columns: { sensor: 'string', celsius: 'float', ts: 'long', indoors: 'bool' },
    sliding: 'time(1 sec)',
    batch: 'timeBatch(1 sec)',
    aggregates: ['avg', 'min'],
  },
  {
    columns: { account: 'long', amount: 'double', merchant: 'string', ts: 'long', details: 'object' },
    sliding: 'length(500)',
    batch: 'lengthBatch(300)',
    aggregates: ['sum', 'max'],
  },
  {
    columns: { status: 'int', bytes: 'long', path: 'string', agent: 'string', cached: 'bool', ts: 'long' },
    sliding: 'externalTime(ts, 2 sec)',
    batch: 'externalTimeBatch(ts, 500)',
    aggregates: ['distinctCount', 'sum'],
  },
  {
    columns: { airport: 'string', delay: 'int', ts: 'long' },
    sliding: 'timeLength(1 sec, 400)',
    batch: 'lengthBatch(50)',
    aggregates: ['stdDev', 'maxForever'],
  },
  {
    columns: { latitude: 'double', speed: 'double', vehicle: 'int', fuel: 'float', ts: 'long' },
    sliding: 'sort(100, speed)',
    batch: 'timeBatch(200)',
    aggregates: ['max', 'count'],
  },
];

const describe = scalar({
  name: 'crowd:describe',
  params: { value: 'any?' },
  returns: 'string',
  call: (value) => `<${value}>`,
});

// It has `merge` and no `remove`, so the engine runs it in another way than trade:vwap.
const latest = aggregate({
  name: 'crowd:latest',
  params: { value: 'double' },
  returns: 'double',
  init: () => ({ value: null }),
  add(state, value) {
    state.value = value;
  },
  merge(state, later) {
    state.value = later.value ?? state.value;
  },
  result: (state) => state.value,
});

/** A stream's first column is its key and its second a number. Query `i` writes to `Out<i>`. */
function queriesOver({ columns, sliding, batch, aggregates }) {
  const [key, value] = Object.keys(columns);
  const totals = aggregates.map((name, index) => `${name}(${value}) as total${index}`).join(', ');
  return [
    `from S[not (${key} is null) and ${value} > 10] select * insert into Out0;`,
    `from S select crowd:describe(${key}) as label, trade:fee(${value}, ts) as fee insert into Out1;`,
    `from S#window.${sliding} select ${key}, ${totals} group by ${key} insert all events into Out2;`,
    `from S#window.${batch} select ${key}, ${totals} group by ${key} order by total0 desc limit 5 insert into Out3;`,
    `from S#window.length(200) select ${key}, trade:vwap(${value}, ts) as vwap, crowd:latest(${value}) as newest
       group by ${key} insert into Out4;`,
    `from Out0 select ${key}, ${value}, count() as seen group by ${key}, ${value} having seen > 1
       output last every 10 events insert into Out5;`,
    `from S#window.length(100) as a left outer join Out0#window.${sliding} as b on a.${key} == b.${key}
       select a.${key} as id, a.${value} - b.${value} as gap insert into Out6;`,
    `from S join Known on S.${key} == Known.id select id, ${value}, position insert into Out7;`,
    `from every a=S[${value} > 10] -> b=S[${key} == a.${key} and ${value} > a.${value}] within 200 milliseconds
       select a.${key} as id, b.${value} as higher insert into Out8;`,
    `partition with (${key} of Out0) begin
       from Out0#window.${sliding} select ${key}, ${totals} insert into Out9;
     end;`,
  ];
}

/** Compiles and warms the crowd. The caller holds on to the apps, so that they stay on the heap. */
export function startCrowd() {
  return Promise.all(STREAMS.map(startWarmApp));
}

async function startWarmApp(stream) {
  const columns = Object.entries(stream.columns);
  const [[, keyType]] = columns;
  const queries = queriesOver(stream);
  const app = await compile(
    `@App:playback
    define stream S (${columns.map((column) => column.join(' ')).join(', ')});
    @PrimaryKey('id') define table Known (id ${keyType}, position int);
    ${queries.join('\n')}`,
    { functions: [...TRADE_FUNCTIONS, describe, latest] },
  );
  const silent = new Set(queries);
  for (const [index, query] of queries.entries()) app.on(`Out${index}`, () => silent.delete(query));
  await app.start();

  for (let position = 0; position < DISTINCT_VALUES; position += 2) {
    app.input('Known').send({ id: VALUE_OF[keyType](position), position });
  }
  const input = app.input('S');
  const below = repeatableRandom();
  const draw = (type) => (below(NULL_ONE_IN) === 0 ? null : VALUE_OF[type](below(DISTINCT_VALUES)));
  for (let ts = 0; ts < WARM_UP_EVENTS; ts++) {
    input.send(Object.fromEntries(columns.map(([name, type]) => [name, name === 'ts' ? ts : draw(type)])), ts);
  }
  if (silent.size > 0)
    throw new Error(`These queries gave no output, so they are not warm:\n${[...silent].join('\n')}`);
  return app;
}
