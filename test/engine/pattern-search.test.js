import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NaivePattern } from '../support/naive-pattern.js';
import { PATTERN_STREAMS, patternEvents, patterns } from '../support/random-patterns.js';
import { check, start } from '../support/running.js';

function queryOf({ text, refs }) {
  const columns = refs.flatMap((ref) => [`${ref}[0].id as ${ref}First`, `${ref}[last].id as ${ref}Last`]);
  return `from ${text} select ${['0 as matched', ...columns].join(', ')} insert into Out;`;
}

function rowsOf({ matches }, { refs }) {
  const ends = (events = []) => [events[0]?.id ?? null, events.at(-1)?.id ?? null];
  return matches.map(({ at, bound }) => [at, 0, ...refs.flatMap((ref) => ends(bound[ref]))]);
}

/**
 * Runs the app, with a restore before one of the events, and tells `follow` of each move.
 * If the first event is late, all carry timestamps of their own.
 */
async function play(text, events, restoreAt, follow) {
  const stamped = events[0].late > 0;
  const run = await start(text);
  let now = 0;
  for (const [id, { stream, wait, late, p, k, v }] of events.entries()) {
    if (id === restoreAt) await run.restart();
    now += wait;
    const event = { id, p, k, v, time: stamped ? now - late : now };
    run
      .at(now)
      .app.input(stream)
      .send(event, stamped ? event.time : undefined);
    follow(now, stream, event);
  }
  run.at(now + 100);
  follow(now + 100);
  expect(run.errors).toEqual([]);
  return run.timedRows;
}

describe.each([
  ['a pattern', false],
  ['a sequence', true],
])('%s finds what a naive search finds', (_, sequence) => {
  it('by itself', () =>
    check(100, patterns(sequence), patternEvents, fc.nat(60), async (pattern, events, restoreAt) => {
      const naive = new NaivePattern(pattern);
      const rows = await play(PATTERN_STREAMS + queryOf(pattern), events, restoreAt, (now, stream, event) => {
        naive.advanceTo(now);
        naive.offer(stream, event);
      });
      expect(rows).toEqual(rowsOf(naive, pattern));
    }));

  it('for each key of a partition', () =>
    check(30, patterns(sequence), patternEvents, fc.nat(40), async (pattern, events, restoreAt) => {
      const text = `${PATTERN_STREAMS} partition with (p of A, p of B, p of C) begin ${queryOf(pattern)} end;`;
      const instances = new Map();
      const rows = await play(text, events, restoreAt, (now, stream, event) => {
        for (const naive of instances.values()) naive.advanceTo(now);
        if (event && !instances.has(event.p)) instances.set(event.p, new NaivePattern(pattern, now));
        instances.get(event?.p)?.offer(stream, event);
      });
      expect(rows.sort()).toEqual([...instances.values()].flatMap((naive) => rowsOf(naive, pattern)).sort());
    }));
});

describe('a comparison with an earlier event', () => {
  const BIG = 2n ** 62n;
  const event = fc.record({
    k: fc.constantFrom(0, 0, 1, null),
    n: fc.constantFrom(-2, -1, 0, 1, 2, 3, null, BIG, BIG + 1n, -BIG),
    x: fc.constantFrom(-1.5, -0, 0, 1, 2, 2.5, null, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY),
  });
  const comparisonWith = (earlier) =>
    fc
      .tuple(
        fc.constantFrom('n', 'x', 'x * 2', 'n - 1', '1'),
        fc.constantFrom('<', '<=', '>', '>='),
        fc.constantFrom('@', '@ * 2', 'x - @', '@ * x', '@ / n', '@ * 1e308 * 0', '1 / @', '@ % 2', '@ * @', 'a.k - @'),
        fc.boolean(),
      )
      .map(([own, sign, other, turned]) => (turned ? [other, sign, own] : [own, sign, other]))
      .map((parts) => parts.join(' ').replaceAll('@', earlier));
  const comparison = fc
    .constantFrom('a.n', 'a.x')
    .chain((earlier) => fc.array(comparisonWith(earlier), { minLength: 1, maxLength: 2 }))
    .map((alternatives) => `(${alternatives.join(' or ')})`);

  async function outcomeOf(filter, events, restoreAt) {
    const run = await start(`define stream S (id int, k int, n long, x double);
      from every a=S -> b=S[${filter}] within 12 millisec select a.id as first, b.id as second insert into Out;`);
    for (const [id, values] of events.entries()) {
      if (id === restoreAt) await run.restart();
      run
        .at(id)
        .app.input('S')
        .send({ id, ...values });
    }
    return { rows: run.timedRows, errors: run.errors.length };
  }

  it('skips no partial match that trying each of them would find or fail on', () =>
    check(
      150,
      comparison,
      fc.constantFrom('', 'k == a.k and '),
      fc.array(event, { maxLength: 40, size: 'max' }),
      fc.nat(60),
      async (condition, key, events, restoreAt) => {
        // The planner sees no threshold inside a "not".
        const tryingAll = await outcomeOf(`${key}not (id < 0 or not ${condition})`, events);
        expect(await outcomeOf(key + condition, events, restoreAt)).toEqual(tryingAll);
      },
    ));
});
