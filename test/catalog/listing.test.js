import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, folderWith, millrace } from './support.js';

const project = () =>
  folderWith({
    'plugins/old.millrace': readFileSync(fixture('version-1.millrace')),
    'millrace.yaml': 'aliases: { Fee: { for: "trade:fee", parameter: EUR } }',
    'functions/trade.ts': `import { scalar } from 'millrace/sdk';
      export const fee = scalar({
        name: 'trade:fee', description: 'What the broker takes.', params: { volume: 'bigint' }, returns: 'double',
        examples: [{ args: [2n ** 60n], result: 1 }], call: () => 1,
      });`,
  });

test('a word finds functions by their description, and each is shown with its examples and origin', () => {
  expect(millrace(project(), ['functions', 'BROKER TAKES']).stdout).toBe(`Fee(volume: long): double
  What the broker takes.
  Fee(1152921504606846976) → 1
  scalar, alias of trade:fee, parameter "EUR", from functions/trade.ts

trade:fee(volume: long): double
  What the broker takes.
  trade:fee(1152921504606846976) → 1
  scalar, from functions/trade.ts
`);
});

test('--json covers built-in, packed and own functions', () => {
  const listed = JSON.parse(millrace(project(), ['functions', '--json']).stdout);
  const named = (name) => listed.find((info) => info.name === name);
  expect(named('count')).toMatchObject({ kind: 'aggregate', origin: { kind: 'built-in' } });
  expect(named('old:greet').origin).toMatchObject({ file: 'functions/old.ts', bundle: 'plugins/old.millrace' });
  expect(named('trade:fee')).toMatchObject({ signature: 'trade:fee(volume: long): double', examples: [{ result: 1 }] });
});

test('a word that finds nothing gets a suggestion', () => {
  expect(millrace(folderWith({}), ['functions', 'coalesec'])).toEqual({
    status: 0,
    stdout: '',
    stderr: 'No function matches "coalesec". Did you mean "coalesce"?\n',
  });
});
