import { aggregate, scalar } from 'millrace/sdk';
import { expect, test } from 'vitest';

const counter = { name: 'n', returns: 'int', init: () => ({}), add() {}, result: () => 0 };

test('a misspelt key is refused where its absence would go unseen', () => {
  expect(() => aggregate({ ...counter, remvoe() {} })).toThrow(
    'In aggregate n: it has the unknown key "remvoe". Did you mean "remove"?',
  );
  expect(() => scalar({ name: 'next', returns: 'int', determinstic: false, call: () => 1 })).toThrow('"deterministic"');
});

test('a key of the author’s own is let be', () => {
  expect(aggregate({ ...counter, weigh() {} }).name).toBe('n');
});
