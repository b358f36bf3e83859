import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NaiveJoin } from '../support/naive-join.js';
import { check, start } from '../support/running.js';

const equal = (a, b) => a !== null && a === b;
const below = (a, b) => a !== null && b !== null && a < b;

const CONDITIONS = {
  '': () => true,
  'on l.k == r.k': (l, r) => equal(l.k, r.k),
  'on r.k == l.k and l.v == r.v': (l, r) => equal(l.k, r.k) && equal(l.v, r.v),
  'on l.v < r.v and l.k == r.k': (l, r) => equal(l.k, r.k) && below(l.v, r.v),
  'on l.v + 1 == r.v * 1.0': (l, r) => l.v !== null && equal(l.v + 1, r.v),
  'on l.k == r.k or l.v < r.v': (l, r) => equal(l.k, r.k) || below(l.v, r.v),
  'on l.k != r.k': (l, r) => !equal(l.k, r.k),
};

const WINDOWS = ['length(1)', 'length(3)', 'time(25)', 'externalTime(at, 30)', 'lengthBatch(2)', 'unique(k)'];

const side = fc.record({
  window: fc.constantFrom(undefined, ...WINDOWS),
  named: fc.constantFrom(false, false, true),
  filtered: fc.constantFrom(false, false, true),
});

const joins = fc.record({
  left: side,
  right: side,
  self: fc.constantFrom(false, false, false, true),
  kind: fc.constantFrom('inner', 'inner', 'left outer', 'right outer', 'full outer'),
  only: fc.constantFrom(undefined, undefined, 'left', 'right'),
  on: fc.constantFrom(...Object.keys(CONDITIONS)),
  events: fc.constantFrom('current', 'all', 'expired'),
});

const event = fc.record({ k: fc.constantFrom('a', 'a', 'b', null), v: fc.constantFrom(0, 1, 2, null) });
const step = fc.record({
  stream: fc.constantFrom('L', 'R'),
  // No two steps share a time, so the two windows never have timers that are due together, whose order is free.
  wait: fc.constantFrom(2, 8, 20),
  chunk: fc.array(event, { minLength: 1, maxLength: 2 }),
});
const steps = fc.array(step, { minLength: 1, maxLength: 20, size: 'max' });

function appOf(join, selection) {
  const attributes = '(id int, at long, k string, v int)';
  const definitions = [`define stream L ${attributes};`, `define stream R ${attributes};`];
  const [left, right] = ['left', 'right'].map((name) => {
    const { window, named, filtered, stream } = join[name];
    if (named) definitions.push(`define window ${name}s ${attributes} ${window}; from ${stream} insert into ${name}s;`);
    const source = `${named ? `${name}s` : stream}${filtered ? '[v > 0]' : ''}`;
    const tail = `as ${name[0]} ${join.only === name ? 'unidirectional' : ''}`;
    return `${source}${window && !named ? `#window.${window}` : ''} ${tail}`;
  });
  return `${definitions.join('\n')}
    from ${left} ${join.kind} join ${right} ${join.on} ${selection} insert ${join.events} events into Out;`;
}

/** Settles the choices that depend on one another. */
function settled({ left, right, self, ...rest }) {
  const of = (choice, stream) => ({ ...choice, stream, named: choice.named && !self && choice.window !== undefined });
  return { ...rest, left: of(left, 'L'), right: of(right, self ? 'L' : 'R'), holds: CONDITIONS[rest.on] };
}

async function play(join, selection, moves, restoreAt) {
  const run = await start(appOf(join, selection));
  const naive = new NaiveJoin(join);
  let now = 0;
  let id = 0;
  for (const [index, { stream, wait, chunk }] of moves.entries()) {
    if (index === restoreAt) await run.restart();
    now += wait;
    const events = chunk.map(({ k, v }) => ({ id: id++, at: now, k, v }));
    run.at(now);
    if (events.length === 1) run.app.input(stream).send(events[0]);
    else run.app.input(stream).sendBatch(events);
    naive.advanceTo(now);
    naive.send(stream, events);
  }
  expect(run.errors).toEqual([]);
  const wanted = naive.chunks.filter(({ expired }) => join.events !== (expired ? 'current' : 'expired'));
  return { rows: run.timedRows, wanted };
}

const timersCoincide = ({ left, right }) => left.stream === right.stream && [left, right].every(isTimed);
const isTimed = ({ window }) => window === 'time(25)';

describe('a join', () => {
  const any = joins.map(settled).filter((join) => !timersCoincide(join));

  it('gives the pairs of a naive search, in order', () =>
    check(100, any, steps, fc.nat(30), async (join, moves, restoreAt) => {
      const { rows, wanted } = await play(join, 'select l.id as x, r.id as y', moves, restoreAt);
      expect(rows).toEqual(
        wanted.flatMap(({ at, pairs }) => pairs.map(([l, r]) => [at, l?.id ?? null, r?.id ?? null])),
      );
    }));

  it('aggregates the pairs that are live', () =>
    check(100, any, steps, fc.nat(30), async (join, moves, restoreAt) => {
      const selection = 'select l.k as k, count() as n, max(r.id) as high group by l.k';
      const { rows, wanted } = await play(join, selection, moves, restoreAt);
      const keyOf = ([l]) => l?.k ?? null;
      const recount = ({ at, pairs, live }) =>
        [...new Set(pairs.map(keyOf))].map((key) => {
          const group = live.filter((pair) => keyOf(pair) === key);
          const ids = group.flatMap(([, r]) => r?.id ?? []);
          return [at, key, group.length, ids.length > 0 ? Math.max(...ids) : null];
        });
      expect(rows).toEqual(wanted.flatMap(recount));
    }));
});
