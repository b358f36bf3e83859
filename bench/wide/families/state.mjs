// How long an app pauses to save, restore or replace 100,000 rows, and what a server's bookkeeping adds to an event.
import { Activity, compile, ManualClock } from 'millrace';
import { scalar } from 'millrace/sdk';
import { START } from '../data.mjs';
import { eventsOf, running, VISITS } from '../streams.mjs';
import { costOf, remembered, steadyCost } from '../timing.mjs';

const ROWS = 100_000;
const TRIALS = 2;

const grouped = (window, key) => (selected) =>
  `@info(name='q') from S#window.${window} select ${selected} group by ${key} insert into Out;`;
const APPS = {
  '7 groups': grouped(`length(${ROWS})`, 'region'),
  '100,000 groups': grouped(`length(${ROWS})`, 'ts'),
  'session window': grouped('session(1 hour, region)', 'region'),
  'sort window': grouped(`sort(${ROWS}, amount)`, 'region'),
  '100,000 sessions': grouped('session(1 hour, ts)', 'region'),
  // The join keeps its rows, and only what it selects from them changes.
  join: (selected) => `define stream R (visitor string);
    @info(name='q') from S#window.length(${ROWS}) join R#window.length(10) on S.visitor == R.visitor
    select amount * ${selected.length} as scaled insert into Out;`,
  '10,000 partitions': (selected) => `partition with (visitor of S) begin
    @info(name='q') from S#window.length(10) select ${selected} insert into Out; end;`,
};

/** By action, the least nanoseconds that it took. */
const pausesOf = remembered(async (name) => {
  const [text, changed] = ['max(amount)', 'sum(amount * item)'].map(
    (call) => `${VISITS} ${APPS[name](`avg(amount) as mean, ${call} as more`)}`,
  );
  const { app, send } = await running(text, eventsOf(10_000), { keepRows: true });
  send(ROWS);
  const pauses = {};
  async function time(action, work) {
    pauses[action] = Math.min(pauses[action] ?? Infinity, await costOf(work));
  }
  async function replace(action, next) {
    const replacement = await app.prepare(next);
    await time(action, () => replacement.takeOver());
  }
  for (let trial = 0; trial < TRIALS; trial++) {
    const options = { keepRows: true, clock: new ManualClock(START + ROWS) };
    await time('snapshot', () => Object.assign(options, { restore: app.snapshot() }));
    await time('restore', async () => (await compile(text, options)).stop());
    await replace('replace and rebuild', trial % 2 === 0 ? changed : text);
    await replace('replace and keep', trial % 2 === 0 ? changed : text);
  }
  await app.stop();
  return pauses;
});

// The rows that are saved had to be taken in first, which is a fair measure of what touching each of them costs.
const refill = remembered(async (name) => {
  const { app, send } = await running(
    `${VISITS} ${APPS[name]('avg(amount) as mean, max(amount) as more')}`,
    eventsOf(10_000),
  );
  const cost = await costOf(() => send(ROWS));
  await app.stop();
  return cost;
});

const pauses = Object.keys(APPS).flatMap((name) =>
  ['snapshot', 'restore', 'replace and keep', 'replace and rebuild'].map((action) => ({
    name: `${action}, ${name}`,
    unit: 'pause',
    measure: async () => (await pausesOf(name))[action],
    baseline: { name: 'sending the rows', measure: () => refill(name) },
  })),
);

const fee = scalar({ name: 'fee', params: { amount: 'double' }, returns: 'double', call: (amount) => amount / 1000 });

function optionsRow(name, options, baseline) {
  const measure = remembered(async () => {
    const text = `${VISITS} ${grouped('length(10000)', 'visitor')('avg(fee(amount)) as mean')}`;
    const { app, send } = await running(text, eventsOf(1000), { ...options, functions: [fee] });
    return steadyCost(send).finally(() => app.stop());
  });
  return { name, unit: 'event', measure, baseline };
}
const plain = optionsRow('no options', {});

export const rows = [
  ...pauses,
  optionsRow('keepRows', { keepRows: true }, plain),
  optionsRow('metrics', { metrics: true }, plain),
  optionsRow('keepRows, metrics and activity', { keepRows: true, metrics: true, activity: new Activity() }, plain),
];
