// How long an app pauses for a replacement or a snapshot with 100,000 rows in a window, and what counting costs.
import { Activity, compile } from 'millrace';
import { scalar } from 'millrace/sdk';

const ROWS = 100_000;
const STREAM = 'define stream T (symbol string, price double, volume long);';
const query = (window, selected) =>
  `${STREAM} @info(name='q') from T#window.${window} select symbol, ${selected} group by symbol insert into Out;`;
const partitioned = (window, selected) =>
  `${query(window, selected).replace(STREAM, `${STREAM} partition with (symbol of T) begin`).replace('group by symbol', '')} end;`;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** In milliseconds of processor time, that of the collector's threads included, and of the wall clock. */
function timed(work) {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  work();
  const { user, system } = process.cpuUsage(cpu);
  return { cpu: (user + system) / 1000, wall: performance.now() - start };
}

function fill(app, rows, symbols) {
  const input = app.input('T');
  for (let row = 0; row < rows; row++)
    input.send({ symbol: symbols[row % symbols.length], price: ((row * 7919) % 1000) + 0.5, volume: row });
}

const symbolsOf = (length) => Array.from({ length }, (_, index) => `S${index}`);

async function pauses(write, window, groups) {
  const before = write(window, 'avg(price) as a, max(price) as b');
  const edits = { kept: before, rebuilt: write(window, 'avg(price) as a, sum(price * volume) as b') };
  const times = { snapshot: [], kept: [], rebuilt: [] };
  for (let trial = 0; trial < 3; trial++) {
    const app = await compile(before, { keepRows: true });
    await app.start();
    fill(app, ROWS, symbolsOf(groups));
    times.snapshot.push(timed(() => app.snapshot()));
    for (const [name, text] of Object.entries(edits)) {
      const next = await app.prepare(text);
      times[name].push(timed(() => next.takeOver()));
    }
    await app.stop();
  }
  const show = (all) => ['wall', 'cpu'].map((kind) => median(all.map((time) => time[kind])).toFixed(0)).join(' / ');
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, show(all)]));
}

const table = {};
for (const groups of [100, 10_000, ROWS])
  table[`length, ${groups} groups`] = await pauses(query, `length(${ROWS})`, groups);
table['session, 100 groups'] = await pauses(query, 'session(1 hour, symbol)', 100);
table['partition, 10000 keys'] = await pauses(partitioned, 'length(10)', 10_000);
console.log('Milliseconds, wall / processor:');
console.table(table);

const fee = scalar({ name: 'fee', params: { price: 'double' }, returns: 'double', call: (price) => price / 1000 });
const settings = {
  plain: {},
  keepRows: { keepRows: true },
  metrics: { metrics: true },
  'all, with activity': { keepRows: true, metrics: true, activity: new Activity() },
};
const costs = {};
for (const [name, options] of Object.entries(settings)) {
  const app = await compile(query('length(10000)', 'avg(fee(price)) as a'), { ...options, functions: [fee] });
  await app.start();
  const trials = Array.from({ length: 5 }, () => timed(() => fill(app, 1e6, symbolsOf(1000))).cpu);
  costs[name] = { 'ns of processor time for an event': Math.round(Math.min(...trials)) };
  await app.stop();
}
console.table(costs);
