import { openBridge } from 'millrace/sdk';
import { expect, onTestFinished, test } from 'vitest';

async function multiplier(factor, timeout = 30_000) {
  const bridge = await openBridge({ module: new URL('./bridged.js', import.meta.url), data: { factor }, timeout });
  onTestFinished(() => bridge.close());
  return bridge;
}

test('a call waits for asynchronous work, and outlives an error or an exit', async () => {
  const bridge = await multiplier(3);
  expect([1, 2, 3].map((n) => bridge.call(n))).toEqual([3, 6, 9]);
  expect(() => bridge.call(-1)).toThrow('-1 is negative');
  expect(() => bridge.call('exit')).toThrow('the worker ended before it answered');
  expect(bridge.call(4)).toBe(12);
});

test('the time limit ends a runaway call', async () => {
  const bridge = await multiplier(3, 50);
  expect(() => bridge.call('spin')).toThrow('took longer than the time limit of 50 ms');
});

test('what start throws rejects the opening', async () => {
  await expect(multiplier(0)).rejects.toThrow('the factor is 0');
});
