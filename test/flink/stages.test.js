// Runs each stage as several shards in one process, so that the planner is checked on many apps without a cluster.
import fc from 'fast-check';
import { compile, ManualClock } from 'millrace';
import { expect, test } from 'vitest';
import { compilePlan } from '../../dist/engine/compile.js';
import { cutIntoStages } from '../../dist/flink/plan/index.js';

const SHARDS = 3;
const START = 1_000_000;
const FED = new Set(['A', 'B', 'Rates']);
const DEFINITIONS = `
  define stream A (k string, g int, v long);
  define stream B (k string, g int, v long);
  @PrimaryKey('g') define table Rates (g int, rate long);
  define table Seen (k string, g int, v long);`;
const RATES = [0, 1, 2].map((g) => ({ g, rate: g * 10 }));

/** Every query keeps the schema, so any can follow any other. */
const QUERIES = [
  'from X[v % 3 != 0] insert into Y;',
  'from X select k, g % 2 as g, v + 1 as v insert into Y;',
  `from X#str:tokenize(str:concat(k, ' a a'), ' ') select token as k, g, v insert into Y;`,
  'from X select k, g, sum(v) as v group by k insert into Y;',
  'from X select k, g, sum(v) as v group by g insert into Y;',
  'from X select k, g, sum(v) as v group by k, g % 2 insert into Y;',
  'from X select k, g, sum(v) as v insert into Y;',
  'from X#window.time(3 sec) select k, g, max(v) as v group by g insert into Y;',
  'from X#window.time(2 sec) select k, g, count() as v group by k insert all events into Y;',
  'from X#window.length(3) select k, g, sum(v) as v group by k insert into Y;',
  'from X#window.timeBatch(4 sec) select k, g, sum(v) as v group by k insert into Y;',
  'from X#window.timeBatch(4 sec, 0) select k, g, sum(v) as v group by k insert into Y;',
  'from X#window.timeBatch(3 sec, 0) select k, g, count() as v group by g order by v insert all events into Y;',
  'from X#window.timeBatch(4 sec, 0) select k, g, sum(v) as v group by k order by v limit 1 insert into Y;',
  'from X#window.unique(k) insert all events into Y;',
  'from X#window.unique(k, g) select k, g, sum(v) as v group by g insert into Y;',
  'from X#window.unique(k) select k, g, sum(v) as v group by g insert into Y;',
  'from X select k, g, sum(v) as v group by k output first every 2 events insert into Y;',
  'from X select k, g, sum(v) as v group by k output last every 3 events insert into Y;',
  'from X select k, g, sum(v) as v group by g output last every 3 sec insert into Y;',
  'from X#window.time(4 sec) select k, g, count() as v group by g output snapshot every 3 sec insert into Y;',
  'from X as x join Rates as r on x.g == r.g select k, x.g, v + rate as v insert into Y;',
  'from X[(Rates.g == g) in Rates] insert into Y;',
  'from X insert into Seen; from Z as z join Seen as s on z.k == s.k select z.k, s.g, s.v insert into Y;',
  'from X#window.time(3 sec) as x join Z#window.time(2 sec) as z on x.k == z.k select x.k, z.g, x.v - z.v as v insert into Y;',
  'from X as x left outer join Z#window.unique(g) as z on x.g == z.g select x.k, x.g, z.v insert into Y;',
  `from X#window.time(3 sec) as x join Z#window.time(3 sec) as z on x.k == z.k and x.g == z.g
   select x.k, z.g, count() as v group by z.g insert into Y;`,
  `from X#window.time(3 sec) as x full outer join Z#window.time(3 sec) as z on x.g == z.g
   select 'a' as k, x.g, count() as v group by x.g insert into Y;`,
  'from every x=X -> z=Z[v > x.v] within 4 sec select x.k, z.g, z.v insert into Y;',
  'partition with (k of X) begin from every x=X -> y=X[v > x.v] select x.k, y.g, x.v insert into Y; end;',
  'partition with (g of X) begin from every x=X -> not X for 2 sec select x.k, x.g, x.v insert into Y; end;',
  `partition with (k of X) begin
     from X#window.length(2) select k, g, sum(v) as v insert into #Inner;
     from #Inner[v > 3] insert into Y;
   end;`,
  `@purge(enable='true', interval='2 sec', idle.period='3 sec')
   partition with (g of X) begin from X select k, g, count() as v insert into Y; end;`,
  'partition with (k of X) begin from X#window.length(1) as x join B as b select x.k, b.g, b.v insert into Y; end;',
  `from X#window.time(2 sec) as x join Z#window.time(2 sec) as z on x.k == z.k
   select x.k, z.g, count() as v group by x.k insert all events into Y;`,
  'from X#window.time(2 sec) insert expired events into Y; from Z#window.time(1 sec) insert expired events into Y;',
  `from X#window.timeBatch(2 sec, 0) select k, g, sum(v) as v group by k insert into Y;
   from Z#window.timeBatch(4 sec, 0) select k, g, max(v) as v group by k insert into Y;`,
  'from X#window.time(3 sec) select k, g, sum(v) as v group by k having v > 9 insert expired events into Y;',
  'from X#window.time(3 sec) select k, g, v group by k insert all events into Y;',
  'from X select k, g, v group by k output first every 3 sec insert into Y;',
  'from X select k, g, sum(v) as v group by k output all every 3 sec insert into Y;',
  'from X select k, g, sum(v) as v group by k output snapshot every 2 sec insert into Y;',
  'from X#window.timeBatch(3 sec, 0) select k, g, v group by k output first every 2 events insert into Y;',
  'from X#window.timeBatch(3 sec, 0, true) select k, g, sum(v) as v group by k insert all events into Y;',
  'from X#window.timeBatch(3 sec, 0) select k, g, count() as v group by k output snapshot every 2 sec insert into Y;',
  'from X#window.session(2 sec, k) select k, g, count() as v group by k insert all events into Y;',
  'from X#window.delay(2 sec) select k, g, sum(v) as v group by k insert into Y;',
  'from X#window.batch() select k, g, sum(v) as v group by k insert into Y;',
  'from X#window.lengthBatch(3) insert into Y;',
  'from X as x join Z#window.time(3 sec) as z on x.k == z.k select x.k, z.g, sum(z.v) as v group by x.k insert into Y;',
  'from X as x join Rates as r on x.g >= r.g select k, r.g, sum(rate) as v group by k insert into Y;',
  'from X as x join Rates as r on x.g >= r.g select k, r.g, rate as v insert into Y;',
  `from X#window.time(3 sec) as x unidirectional join Z#window.time(2 sec) as z on x.g == z.g
   select x.k, x.g, max(z.v) as v group by x.g insert into Y;`,
  'partition with (k of X) begin from X#window.timeBatch(3 sec) select k, g, sum(v) as v insert into Y; end;',
  'partition with (g of X) begin from every x=X, y=X[v > x.v] select y.k, x.g, y.v insert into Y; end;',
  'partition with (k of X) begin from X select k, g, count() as v output last every 2 events insert into Y; end;',
  'partition with (k of X) begin from X select k, g, v insert into Y; from X select k, g, sum(v) as v insert into Y; end;',
  'partition with (g of A, g of B) begin from every x=A -> z=B within 3 sec select z.k, x.g, z.v insert into Y; end;',
  'from X insert into Y; from Z select k, g, v * 2 as v insert into Y;',
];

const apps = fc
  .array(fc.record({ query: fc.constantFrom(...QUERIES), x: fc.nat(2), z: fc.nat(3) }), { minLength: 1, maxLength: 4 })
  .map((choices) => {
    const streams = ['B', 'A'];
    const queries = choices.map(({ query, x, z }, index) => {
      const names = {
        X: streams.at(-1 - ((x >> 1) % streams.length)),
        Z: streams.at(z % streams.length),
        Y: `S${index}`,
      };
      streams.push(names.Y);
      return query.replace(/\b[XYZ]\b/g, (name) => names[name]);
    });
    return [DEFINITIONS, ...queries].join('\n');
  });

const events = fc.array(
  fc.record({
    stream: fc.constantFrom('A', 'A', 'B'),
    gap: fc.constantFrom(0, 500, 1000, 1000, 3000),
    event: fc.record(
      { k: fc.constantFrom('a', 'b', 'c', 'd'), g: fc.nat(3), v: fc.nat(20) },
      { noNullPrototype: true },
    ),
  }),
  { minLength: 25, maxLength: 40 },
);

function evaluate(expr, values) {
  if (expr.kind === 'column') return values[expr.index];
  if (expr.kind === 'literal') return expr.value;
  if (expr.kind === 'widen') return evaluate(expr.value, values);
  const [left, right] = [evaluate(expr.left, values), evaluate(expr.right, values)];
  return { '%': left % right, '+': left + right, '*': left * right }[expr.operator];
}

function shardsFor(route, event, turn) {
  if (route.kind === 'all') return [...Array(SHARDS).keys()];
  if (route.kind !== 'key') return [route.kind === 'one' ? 0 : turn % SHARDS];
  const key = JSON.stringify(route.keys.map((expr) => evaluate(expr, Object.values(event))));
  return [[...key].reduce((sum, character) => sum + character.codePointAt(0), 0) % SHARDS];
}

async function started(make, outputs, listener) {
  const clock = new ManualClock(START);
  const app = await make(clock);
  for (const stream of outputs) app.on(stream, (event, time) => listener({ stream, event, time }));
  app.onError(({ message }) => listener({ stream: 'errors', event: { message } }));
  for (const rate of RATES) app.input('Rates').send(rate);
  await app.start();
  return { app, clock };
}

async function runSharded(text, stages, input) {
  const rows = [];
  const shards = [];
  for (const { plan, outputs, placement } of stages) {
    const make = (clock) => compilePlan(plan, { name: 'app', text }, { clock });
    const each = Array.from({ length: placement.kind === 'single' ? 1 : SHARDS }, (_, shard) =>
      started(make, outputs, (row) => rows.push({ ...row, shard })),
    );
    shards.push(await Promise.all(each));
  }
  let time = START;
  let turn = 0;
  for (const { stream, gap, event } of input) {
    time += gap;
    const beforeTimers = rows.length;
    for (const { clock } of shards.flat()) clock.advanceTo(time);
    const crossing = stages.flatMap(({ inputs }) =>
      inputs.filter(({ from }) => from.length > 0).map(({ name }) => name),
    );
    expect(rows.slice(beforeTimers).filter((row) => crossing.includes(row.stream))).toEqual([]);

    const beforeEvent = rows.length;
    stages.forEach(({ inputs }, index) => {
      const arrivals = inputs.flatMap((each) => {
        const made = each.from.length > 0 ? rows.slice(beforeEvent).filter((row) => row.stream === each.name) : [];
        const all = each.external && each.name === stream ? [{ event, time }] : made;
        return all.length > 0 ? [{ ...each, all }] : [];
      });
      expect(arrivals.length).toBeLessThan(2);
      for (const { name, route, chunked, all } of arrivals) {
        expect(new Set(all.map((row) => row.shard)).size).toBe(1);
        const routed = all.map((row) => ({ ...row, to: shardsFor(route, row.event, turn++) }));
        shards[index].forEach(({ app }, shard) => {
          const own = routed.filter(({ to }) => to.includes(shard));
          if (!chunked) for (const row of own) app.input(name).send(row.event, row.time);
          else if (own.length > 0)
            app.input(name).sendBatch(
              own.map((row) => row.event),
              own[0].time,
            );
        });
      }
    });
  }
  return rows;
}

async function runWhole(text, outputs, input) {
  const rows = [];
  const { app, clock } = await started(
    (each) => compile(text, { clock: each }),
    outputs,
    (row) => rows.push(row),
  );
  for (const { stream, gap, event } of input) {
    clock.advanceTo(clock.now() + gap);
    app.input(stream).send(event);
  }
  return rows;
}

test('shards of the stages give the rows of the whole app', async () => {
  const placements = new Set();
  const agree = async (text, input) => {
    const stages = cutIntoStages(await compile(text), FED);
    const outputs = stages.flatMap((stage) => stage.outputs);
    const [sharded, whole] = [await runSharded(text, stages, input), await runWhole(text, outputs, input)];
    const lines = (rows, name) =>
      rows.filter(({ stream }) => stream === name).map(({ event, time }) => JSON.stringify([event, time]));
    expect(lines(sharded, 'errors').sort()).toEqual(lines(whole, 'errors').sort());
    for (const { outputs: own, placement } of stages) {
      placements.add(placement.kind);
      const arranged = (each) => (placement.kind === 'single' ? each : each.sort());
      for (const name of own) expect(arranged(lines(sharded, name))).toEqual(arranged(lines(whole, name)));
    }
  };
  await fc.assert(fc.asyncProperty(apps, events, agree), { seed: 11, numRuns: 60, endOnFailure: true });
  expect([...placements].sort()).toEqual(['keyed', 'single', 'stateless']);
});
