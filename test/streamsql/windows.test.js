import fc from 'fast-check';
import { compile } from 'millrace';
import { aggregate } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { check } from '../support/running.js';
import { ssql } from './ssql.js';

/** It has neither `remove` nor `merge`, and shows exactly which tuples a window held. */
const ids = aggregate({
  name: 'ids',
  params: { id: 'int' },
  returns: 'string',
  init: () => [],
  add: (seen, id) => void seen.push(id),
  result: (seen) => seen.join(),
});

const STREAMS = 'CREATE INPUT STREAM S (id int, k string, at int, x int); CREATE OUTPUT STREAM Out;';
const upTo = (max, min = 1) => fc.integer({ min, max });
const sum = (rows) => rows.reduce((total, { x }) => total + x, 0);
const groupsOf = (rows, grouped) =>
  (grouped ? [...new Set(rows.map(({ k }) => k))] : [undefined]).map((key) =>
    rows.filter(({ k }) => !grouped || k === key),
  );

const feeds = fc
  .array(fc.record({ k: fc.constantFrom('a', 'b', null), gap: fc.constantFrom(0, 0, 1, 1, 2, 9), x: upTo(5, 0) }), {
    maxLength: 25,
    size: 'max',
  })
  .map((rows) => {
    let at = 3;
    return rows.map(({ k, gap, x }, id) => {
      at += gap;
      return { id, k, at, x };
    });
  });
const runs = fc.record({ rows: feeds, grouped: fc.boolean(), users: fc.boolean(), restartAt: upTo(25, 0) });

/** Compares the results with the expected windows, in a run that is restored from a snapshot on the way. */
async function compare({ rows, grouped, users, restartAt }, spec, windows, limits = false) {
  const list = `firstval(id) AS a, lastval(id) AS b, count() AS n, sum(x) AS s, ${users ? 'ids(id)' : '""'} AS ids`;
  const text = `${STREAMS} SELECT ${list} ${limits ? ', openval() AS o, closeval() AS c' : ''}
    FROM S[${spec}] ${grouped ? 'GROUP BY k' : ''} INTO Out;`;
  const logs = [];
  for (const breaks of [false, true]) {
    const run = await ssql(text, { functions: [ids] });
    for (const { id, k, at, x } of rows) {
      run.at(at * 1000);
      if (breaks && id === restartAt) await run.restart();
      run.send('S', [id, k, at, x]);
    }
    run.app.flush();
    expect(run.messages).toEqual([]);
    logs.push(run.timedRows);
    await run.app.stop();
  }
  const sorted = (list) => list.map((row) => JSON.stringify(row)).sort();
  expect(sorted(logs[1])).toEqual(sorted(logs[0]));
  const expected = windows.map(({ held, from, to }) => [
    held[0].id,
    held.at(-1).id,
    held.length,
    sum(held),
    users ? held.map(({ id }) => id).join() : '',
    ...(limits ? [from, to] : []),
  ]);
  expect(sorted(logs[0].map((row) => row.slice(1)))).toEqual(sorted(expected));
}

test('windows of tuples equal a recount', () =>
  check(60, runs, upTo(4), upTo(4), fc.boolean(), fc.boolean(), (run, a, b, partial, limits) => {
    const [size, advance] = [Math.max(a, b), Math.min(a, b)];
    const windows = groupsOf(run.rows, run.grouped).flatMap((rows) => {
      const found = [];
      for (let from = partial ? -size * advance : 0; from < rows.length; from += advance) {
        const to = from + size;
        if (to > 0 && (to <= rows.length || size === advance))
          found.push({ held: rows.slice(Math.max(from, 0), to), from, to });
      }
      return found;
    });
    return compare(run, `SIZE ${size} ADVANCE ${advance} TUPLES PARTIAL ${partial}`, windows, limits);
  }));

test.each(['TIME', 'ON at'])('windows by %s equal a recount', (dimension) =>
  check(
    50,
    runs,
    upTo(4),
    upTo(4),
    upTo(3, 0),
    fc.boolean(),
    fc.boolean(),
    (run, size, advance, offset, partial, limits) => {
      const { rows, grouped } = run;
      const limit = (value) => (dimension === 'TIME' ? new Date(value * 1000) : value);
      const windows = [];
      for (let from = offset - 9 * advance; from <= rows.at(-1)?.at; from += advance) {
        if (!partial && from + advance <= rows[0].at) continue;
        const inside = rows.filter(({ at }) => at >= from && at < from + size);
        for (const held of groupsOf(inside, grouped))
          if (held.length > 0) windows.push({ held, from: limit(from), to: limit(from + size) });
      }
      const spec = `SIZE ${size} ADVANCE ${advance} ${dimension} PARTIAL ${partial} OFFSET ${offset}`;
      return compare(run, spec, windows, limits);
    },
  ),
);

const conditions = fc.constantFrom(
  ['x == 0', (held) => held.at(-1).x === 0],
  ['sum(x) > 6', (held) => sum(held) > 6],
  ['count() % 2 == 0 && x > 1', (held) => held.length % 2 === 0 && held.at(-1).x > 1],
  ['false', () => false],
);

test('predicate windows equal a recount', () =>
  check(50, runs, upTo(3, 0), conditions, fc.option(conditions), (run, least, [close, closes], emit) => {
    const windows = [];
    for (const rows of groupsOf(run.rows, run.grouped)) {
      let held = [];
      for (const row of rows) {
        if (held.length === 0 && row.x < least) continue;
        held = [...held, row];
        if ((emit?.[1] ?? closes)(held)) windows.push({ held });
        if (closes(held)) held = [];
      }
      if (held.length > 0 && !emit) windows.push({ held });
    }
    return compare(
      run,
      `PREDICATE OPEN ON x >= ${least} CLOSE ON ${close} ${emit ? `EMIT ON ${emit[0]}` : ''}`,
      windows,
    );
  }));

const over = (spec, rest = '', list = 'sum(x) AS s') =>
  ssql(`${STREAMS} SELECT ${list} FROM S[${spec}] ${rest} INTO Out;`);
const tuple = (x, at = 0, k = 'a') => [0, k, at, x];

test.each([
  'SIZE 3 ADVANCE 3 TUPLES',
  'SIZE 100 ADVANCE 100 ON at',
  'SIZE 100 TIME',
  'PREDICATE CLOSE ON count() == 3',
])('a TIMEOUT closes %s early, and later tuples start anew', async (spec) => {
  const run = await over(`${spec} TIMEOUT 2`);
  run.at(500).send('S', tuple(1)).at(2000).send('S', tuple(2));
  await run.restart();
  run.at(3000).send('S', tuple(4)).at(9000);
  expect(run.timedRows).toEqual([
    [2500, 3],
    [5000, 4],
  ]);
});

test('a time window closes when its time is up, with no further tuple', async () => {
  const run = await over('SIZE 2 ADVANCE 1 TIME');
  expect(run.at(1500).send('S', tuple(1)).at(2000).send('S', tuple(2)).at(9000).timedRows).toEqual([
    [3000, 3],
    [4000, 2],
  ]);
});

test('groups close together, and can be filtered, sorted and limited', async () => {
  const run = await over(
    'SIZE 10 ON at',
    'WHERE x < 9 HAVING s > 1 GROUP BY k ORDER BY s DESC LIMIT 2',
    'k, sum(x) AS s',
  );
  run.send('S', tuple(1, 0, 'a'), tuple(9, 0, 'a'), tuple(2, 1, 'b'), tuple(3, 1, 'c'), tuple(4, 2, 'd'), tuple(1, 10));
  expect(run.rows).toEqual([
    ['d', 4],
    ['c', 3],
  ]);
});

test('with PARTITION BY, each part follows its own field', async () => {
  const run = await over('SIZE 10 ON at PARTITION BY k, id', '', 'k, sum(x) AS s');
  run.send('S', tuple(1, 25, 'a'), tuple(2, 3, 'b'), tuple(4, 4, 'b'), tuple(8, 11, 'b'));
  expect([run.rows, run.messages]).toEqual([[['b', 6]], []]);
});

test('a field that is null or falls is an error, and costs only that tuple', async () => {
  const run = await over('SIZE 10 ON at');
  run.send('S', tuple(1, 5), tuple(2, 4), tuple(4, null), tuple(8, 5), tuple(0, 10));
  expect(run.rows).toEqual([[9]]);
  expect(run.messages).toEqual([
    'ON: at is out of order: 4 came after 5',
    'ON: at is null, so the tuple has no place in a window',
  ]);
});

test('limits that are fractions fall where they are written', async () => {
  const run = await ssql(`CREATE INPUT STREAM S (x double);
    CREATE OUTPUT STREAM Out AS SELECT openval() AS o, count() AS n FROM S[SIZE 0.1 ADVANCE 0.1 ON x];`);
  expect(run.send('S', 0.2, 0.3, 0.35, 0.4).rows).toEqual([
    [0.2, 1],
    [0.3, 2],
  ]);
});

test('tuples that come together still slide a window one by one', async () => {
  const run = await over('SIZE 2 ADVANCE 1 TUPLES');
  expect(run.sendChunk('S', [tuple(1), tuple(2), tuple(4)]).rows).toEqual([[3], [6]]);
});

test('a snapshot does not fit once a named window has changed', async () => {
  const text = (size) => `${STREAMS} CREATE WINDOW W (SIZE ${size} TUPLES); SELECT sum(x) AS s FROM S[W] INTO Out;`;
  const run = await ssql(text(3));
  await expect(run.send('S', tuple(1)).restart(text(30))).rejects.toMatchObject({ name: 'SnapshotError' });
});

test('a sliding window goes on giving results while it holds a tuple that failed', async () => {
  const picky = aggregate({
    name: 'picky',
    params: { x: 'int' },
    returns: 'string',
    init: () => [],
    add(seen, x) {
      if (x === 4) throw new Error('not 4');
      seen.push(x);
    },
    result: (seen) => seen.join(),
  });
  const text = `${STREAMS} SELECT picky(x) AS held FROM S[SIZE 3 ADVANCE 1 TUPLES] INTO Out;`;
  const app = await compile(text, { functions: [picky] });
  const log = [];
  app.on('Out', ({ held }) => log.push(held));
  app.onError(() => log.push('error'));
  await app.start();
  for (const x of [1, 2, 3, 4, 5, 6, 7]) app.input('S').send({ id: x, k: 'a', at: 0, x });
  expect(log).toEqual(['1,2,3', 'error', '3,5', '5,6', '5,6,7']);
  await app.stop();
});
