import { ManualClock, pipeline } from 'millrace';
import { expect, test } from 'vitest';

async function flowOf(settings, clock) {
  const flow = await pipeline(`stages:\n  - aggregate: { ${settings} }`, { clock });
  const seen = [];
  flow.on((value) => seen.push(value));
  flow.onError(({ message }) => seen.push(message));
  return { flow, seen };
}

test('a sliding window gives a result for each record, and text that is no number takes no place in it', async () => {
  const { flow, seen } = await flowOf('function: sum, input: /n, output: /out/sum, window: length(2)');
  for (const n of [1, '2.5', 'many', 4]) flow.send({ n });
  expect(seen).toEqual([
    { out: { sum: 1 } },
    { out: { sum: 3.5 } },
    expect.stringMatching(/^\/n: /),
    { out: { sum: 6.5 } },
  ]);
});

test('a batch closes by the clock, and the last one with the input', async () => {
  const clock = new ManualClock(0);
  const { flow, seen } = await flowOf(
    'function: count, output: /n, window: timeBatch(1 min), groupBy: /shop/city',
    clock,
  );
  for (const city of ['Oslo', 'Bern', 'Oslo']) flow.send({ shop: { city } });
  expect(seen).toEqual([]);
  clock.advanceTo(60_000);
  expect(seen.splice(0)).toEqual([
    { shop: { city: 'Oslo' }, n: 2 },
    { shop: { city: 'Bern' }, n: 1 },
  ]);
  flow.send({});
  flow.end();
  expect(seen).toEqual([{ shop: { city: null }, n: 1 }]);
});

test.each([
  ['function: summ, output: /n', 'Did you mean "sum"?'],
  ['function: sum, input: /n, output: /n, window: lenght(2)', 'Did you mean "length"?'],
  [
    'function: count, output: /n, window: "length(2) insert into X; from Records#window.length(1)"',
    'window looks like',
  ],
])('%s is refused', async (settings, message) => {
  await expect(flowOf(settings)).rejects.toThrow(message);
});
