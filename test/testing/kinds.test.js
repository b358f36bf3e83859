import { ArgumentError, extractor, outputer, scalar, sink, streamProcessor, table, window } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { checksOf, failuresOf, names } from './support.js';

describe('a scalar', () => {
  const onText = (more) => scalar({ name: 'f', params: { text: 'string' }, returns: 'int', ...more });

  test('fails a wrong example', async () => {
    const examples = [
      { args: [null], result: null },
      { args: ['abc'], result: 4 },
      { args: [5], result: 1 },
    ];
    expect(await failuresOf(onText({ examples, call: (text) => text.length }))).toMatchObject([
      { name: 'example 2', details: ['f("abc")', 'expected 4', 'actual   3'] },
      { name: 'example 3', details: ['expected string, got 5'] },
    ]);
  });

  test.each([
    ['a result of the wrong type', (text) => (text ? 1 : 'none'), 'f(""): wrong result: expected int, got "none"'],
    ['a crash', (text) => text.match(/./)[0].length, 'f(""): Cannot read properties of null'],
    ['a promise', async () => 1, 'returned a promise'],
  ])('fails on %s, with no example', async (_, call, line) => {
    expect((await failuresOf(onText({ call })))[0].details[0]).toContain(line);
  });

  test('gets null only if it asks for it', async () => {
    const call = (text) => text.length;
    expect(names(await checksOf(onText({ call }), 'passed'))).toEqual(['edge values']);
    expect((await failuresOf(onText({ params: { text: 'string?' }, call })))[0].details[0]).toMatch(/^f\(null\)/);
  });

  test('may throw on purpose', async () => {
    const call = (text) => {
      if (text === '') throw new ArgumentError('text', 'must not be empty');
      return 1;
    };
    expect(await checksOf(onText({ call }), 'noted')).toMatchObject([{ details: ['f(""): text must not be empty'] }]);
  });

  test('gets constants, lazy arguments, bigints and a parameter as in a query', async () => {
    const params = { times: 'const int', value: 'lazy int', big: 'bigint' };
    const setup = ({ constants, parameter }) => {
      expect([typeof constants.times, parameter]).toEqual(['number', 'EUR']);
      return (_, value, big) => (value() === null || big + 1n > 0n ? 1 : 0);
    };
    expect(names(await checksOf(onText({ params, setup }), 'passed', { parameter: 'EUR' }))).toEqual(['edge values']);
  });
});

test('a count is not tried with values that would use up the memory', async () => {
  const call = (n) => new Array(Math.max(n, 0)).fill(0).length;
  const [untried] = await checksOf(scalar({ name: 'f', params: { n: 'int' }, returns: 'int', call }), 'noted');
  expect(untried.details).toEqual(['huge values of n: the work grows with it']);
});

test('a table function that loops for ever is stopped', async () => {
  const process = (_, text) => {
    while (text === '');
  };
  const [stopped] = await checksOf(table({ name: 'f', params: { text: 'string' }, process }), 'noted');
  expect(stopped.details[0]).toContain('f(""), which was stopped');
});

test('a table function must emit its columns', async () => {
  const wrong = table({
    name: 'f',
    params: { text: 'string' },
    columns: { n: 'int' },
    process: (ctx, t) => ctx.emit(t),
  });
  expect((await failuresOf(wrong))[0].details[0]).toContain('wrong column n: expected int');
});

describe('a window', () => {
  const keeping = (onFull, more) =>
    window({
      name: 'w',
      ...more,
      onRow(ctx, row) {
        if (ctx.size === 2) onFull(ctx);
        ctx.keep(row);
      },
    });

  test('must keep the order that it declares', async () => {
    const expireNewest = (ctx) => ctx.expire(ctx.newest);
    expect(names(await checksOf(keeping(expireNewest), 'passed'))).toContain('order');
    expect((await failuresOf(keeping(expireNewest, { order: 'fifo' }))).at(-1).details).toEqual([
      ...[0, 1, 2].map((position) => `row ${position} arrives ()`),
      'the input ends',
      "  threw: it declares the order 'fifo', but expired a row out of turn",
    ]);
  });

  test('must not expire a row twice', async () => {
    const twice = (ctx) => [ctx.oldest, ctx.oldest].map((row) => ctx.expire(row));
    expect((await failuresOf(keeping(twice)))[0].details.at(-1)).toContain('row 0 expired, but was not in the window');
  });

  test('must hold what its example says', async () => {
    const examples = [{ rows: [[], [], []], result: [0, 2] }];
    const [failure] = await failuresOf(keeping((ctx) => ctx.expire(ctx.oldest), { examples }));
    expect(failure.details.slice(1)).toEqual(['expected [ 0, 2 ]', 'actual   [ 1, 2 ]']);
  });
});

describe('a stream processor', () => {
  const counting = (more) =>
    streamProcessor({
      name: 'p',
      columns: { n: 'int' },
      init: () => ({ n: 0 }),
      process: (ctx, row) => ctx.emit(row, ++ctx.state.n),
      ...more,
    });

  test('must not keep its state in setup', async () => {
    const setup = () => {
      let n = 0;
      return { process: (ctx, row) => ctx.emit(row, ++n) };
    };
    expect((await failuresOf(counting({ setup })))[0].name).toMatch(/share no state/);
  });

  test('must go on after a snapshot', async () => {
    const [failure] = await failuresOf(counting({ save: () => 0, load: (n) => ({ n }) }));
    expect(failure.details).toEqual([
      'row 0 arrives ()',
      'the app is saved and restored',
      'row 1 arrives ()',
      'the input ends',
      '  expected row 1 with (2) at 0 ms',
      '  actual   row 1 with (1) at 0 ms',
    ]);
  });

  test('must have a state that can be saved', async () => {
    const [failure] = await failuresOf(counting({ init: () => ({ n: 0, next() {} }) }));
    expect(failure.details.at(-1)).toContain('it holds a function');
  });
});

describe('a format', () => {
  const examples = [{ columns: { word: 'string' }, file: 'ab\ncd\n', rows: [['ab'], ['cd']] }];

  test('must read the same rows wherever its file is cut', async () => {
    const open = (ctx) => ({ read: (chunk) => chunk.match(/.+/g)?.map((word) => ctx.emit([word], 1)) });
    expect((await failuresOf(extractor({ name: 'x', examples, open })))[0].details[0]).toContain('pieces of length 1');
  });

  test('must write its example', async () => {
    const open = (ctx) => ({ write: ({ word }) => ctx.write(word) });
    expect((await failuresOf(outputer({ name: 'x', examples, open })))[0].details[1]).toBe('actual   "abcd"');
  });
});

test('a sink is not opened', async () => {
  const open = () => expect.unreachable();
  expect(await checksOf(sink({ name: 's', open, write: open }), 'noted')).toHaveLength(1);
});
