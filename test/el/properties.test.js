import fc from 'fast-check';
import { CompileError, expression, ProcessingError } from 'millrace';
import { Decimal } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { elLibrary } from '../../dist/library/el/index.js';
import { evaluate, field, SAMPLE } from './support.js';

const seeded = (numRuns) => ({ seed: 20_260_101, numRuns });

/** The result, or `failed` for a proper error. A slip in our own code fails the test. */
async function outcome(text, record) {
  try {
    return await evaluate(text, record);
  } catch (error) {
    if (error instanceof CompileError) return 'failed';
    expect(error, text).toBeInstanceOf(ProcessingError);
    expect(error.cause.name, `${text}: ${error.message}`).toMatch(/^(Value|Argument)Error$/);
    return 'failed';
  }
}

test('a damaged expression gives a result or a proper error', async () => {
  const whole = fc.constantFrom(
    `\${${field('tons')} * 2 + 1 > 20 && not empty ${field('crew')} ? 'big' : NULL}`,
    `at \${time:extractStringFromDateTZ(time:now(), 'Asia/Tokyo', "HH:mm 'h'")} \${f:parent().name.value}`,
    `\${str:regExCapture(${field('zip')}, '0+(\\\\d+)', 1) mod 7}/\${${field('crew')}[1]['age'] div -2.5e0}`,
  );
  const damage = fc.tuple(
    fc.nat(200),
    fc.nat(3),
    fc.constantFrom('', ...`'"\\\${}()[].,:?-!/*0e \n\0é`, '${', '\ud83c', 'null'),
  );
  await fc.assert(
    fc.asyncProperty(whole, fc.array(damage, { minLength: 1, maxLength: 3 }), async (text, edits) => {
      const damaged = edits.reduce(
        (now, [at, cut, put]) => now.slice(0, at % now.length) + put + now.slice((at % now.length) + cut),
        text,
      );
      expect(await outcome(damaged, SAMPLE)).not.toBeUndefined();
    }),
    seeded(700),
  );
});

test('any function on any values gives a result or a proper error', async () => {
  const values = [
    null,
    '',
    'a',
    '/a',
    '-1',
    'yyyy',
    'UTC',
    0,
    -1,
    2.5,
    1e300,
    Number.NaN,
    2n ** 63n - 1n,
    true,
    [],
    [1, [null]],
    { a: {} },
    new Date(0),
    new Decimal('1.5'),
    Uint8Array.of(1),
  ];
  const calls = elLibrary.flatMap(({ name, parameters }) => {
    const args = parameters
      .filter(({ passing }) => passing === 'value')
      .map((_, index) => `record:value('[${index}]')`);
    return `\${${name}(${args})}`;
  });
  const records = fc.sample(fc.array(fc.constantFrom(...values), { minLength: 3, maxLength: 3 }), seeded(80));
  for (const text of calls) {
    const rule = await expression(text);
    for (const record of records) {
      try {
        expect(rule.evaluate(record, { field: '[0]' }), text).not.toBeUndefined();
      } catch (error) {
        expect(error.cause?.name, `${text}: ${error.message}`).toMatch(/^(Value|Argument)Error$/);
      }
    }
  }
});

test('known types and fast paths change no result', async () => {
  const operands = [
    ...['0', '1', '-3', '7', '0.5', '-2.5', '9007199254740991', '94906267', '1e300'].map((text) => [
      text,
      Number(text),
    ]),
    ['9223372036854775807', 2n ** 63n - 1n],
    ["'4'", '4'],
    ["'1.5'", '1.5'],
    ['null', null],
    ['2.0', undefined],
  ];
  const { tree } = fc.letrec((tie) => ({
    leaf: fc.record({ index: fc.nat(operands.length - 1), isField: fc.boolean() }),
    tree: fc.tuple(tie('side'), fc.constantFrom(...'+-*/%+-*'), tie('side')),
    side: fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('tree')),
  }));
  const record = operands.map(([, value]) => value);
  // With literals alone, each operator is worked out by the full rules while compiling.
  const spell = (node, fields) => {
    if (Array.isArray(node)) return `(${spell(node[0], fields)} ${node[1]} ${spell(node[2], fields)})`;
    return fields && node.isField && record[node.index] !== undefined
      ? `record:value('[${node.index}]')`
      : operands[node.index][0];
  };
  await fc.assert(
    fc.asyncProperty(tree, fc.constantFrom('', ' < 1', ' == 0.5'), async (formula, ending) => {
      const [byFields, byLiterals] = [true, false].map((fields) => `=\${${spell(formula, fields)}${ending}}`);
      expect(await outcome(byFields, record), byFields).toBe(await outcome(byLiterals, record));
    }),
    seeded(700),
  );
});
