// StreamSQL's windows, beside the same query in SiddhiQL where it has one. Rates are by CPU time.
import { compile, ManualClock } from 'millrace';

const EVENTS = 1_000_000;
const SYMBOLS = Array.from({ length: 1000 }, (_, index) => `S${index}`);
const SELECTED = 'symbol, avg(price) as mean, count() as n';

const partitioned = (window) =>
  `partition with (symbol of S) begin from S#window.${window} select ${SELECTED} insert into Out; end;`;
const WINDOWS = [
  ['SIZE 100 ADVANCE 100 TUPLES', partitioned('lengthBatch(100)')],
  ['SIZE 100 ADVANCE 1 TUPLES PARTIAL TRUE', partitioned('length(100)')],
  ['SIZE 10 ADVANCE 10 TIME', `from S#window.timeBatch(10 sec, 0) select ${SELECTED} group by symbol insert into Out;`],
  ['SIZE 100 ADVANCE 25 TUPLES'],
  ['SIZE 10000 ADVANCE 10000 ON at'],
  ['PREDICATE CLOSE ON count() == 100'],
];

async function rate(text, language) {
  const clock = new ManualClock(0);
  const app = await compile(text, { language, clock });
  app.on('Out', () => {});
  await app.start();
  const input = app.input('S');
  const before = process.cpuUsage();
  for (let at = 0; at < EVENTS; at++) {
    clock.advanceTo(at);
    input.send({ symbol: SYMBOLS[at % SYMBOLS.length], price: at % 97, at });
  }
  const { user, system } = process.cpuUsage(before);
  await app.stop();
  return Number((EVENTS / (user + system)).toFixed(2));
}

const rows = {};
for (const [window, siddhi] of WINDOWS) {
  const stream = 'S (symbol string, price double, at long);';
  const query = `CREATE OUTPUT STREAM Out AS SELECT ${SELECTED} FROM S[${window}] GROUP BY symbol;`;
  rows[window] = {
    'StreamSQL, M/s': await rate(`CREATE INPUT STREAM ${stream} ${query}`, 'streamsql'),
    ...(siddhi && { 'SiddhiQL, M/s': await rate(`define stream ${stream} ${siddhi}`, 'siddhiql') }),
  };
}
console.table(rows);
