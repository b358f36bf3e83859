import { compile } from 'millrace';
import { ArgumentError, scalar, window } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';

const STREAM = 'define stream S (i int, l long, f float, m decimal, t timestamp, s string, a array<int>, o object);';

async function callIn(expression, functions) {
  const app = await compile(`${STREAM} from S select i, ${expression} as r insert into Out;`, { functions });
  return app.plan.body[0].selection.columns[1].value.call;
}

async function firstDiagnostic(query, functions) {
  const text = `${STREAM} ${query} insert into Out;`;
  const { diagnostics } = await compile(text, { functions }).catch((error) => error);
  const [{ message, span }] = diagnostics;
  return [text.slice(span.start, span.end), message];
}

const pick = (params, returns = 'int') => scalar({ name: 'pick', params, returns, call: () => 0 });

describe('overloads', () => {
  test.each([
    ['i', ['any', 'number', 'whole', 'int'], 'int'],
    ['i', ['any', 'number', 'double', 'whole'], 'whole'],
    ['i', ['any', 'double', 'number'], 'number'],
    ['i', ['any', 'double', 'long'], 'long'],
    ['i', ['decimal', 'double'], 'double'],
    ['l', ['int', 'any', 'double'], 'double'],
    ['f', ['whole', 'double'], 'double'],
    ['m', ['number', 'any'], 'any'],
    ['t', ['double', 'whole'], 'whole'],
    ['t', ['long', 'timestamp'], 'timestamp'],
    ['a', ['any', 'array<any>'], 'array<any>'],
    ['o', ['string', 'object'], 'object'],
    ['null', ['string', 'int'], 'string'],
  ])('for %s, of %j, the choice is %s', async (argument, types, chosen) => {
    const call = await callIn(
      `pick(${argument})`,
      types.map((value) => pick({ value })),
    );
    expect(call.args[0].parameter.type).toBe(chosen);
  });

  test('a fixed parameter beats a variadic one', async () => {
    const call = await callIn('pick(i)', [pick({ '...many': 'int' }), pick({ one: 'int' })]);
    expect(call.args[0].parameter.name).toBe('one');
  });
});

describe('a call site', () => {
  test('describes the written arguments, and leaves out those supplied', async () => {
    const params = { at: 'supplied eventTime', value: 'double', size: 'const bigint', '...tags': 'string' };
    const { site, args, outputs } = await callIn("pick(i, 2 * 3 + 1, 'a', 'b')", [pick(params)]);
    expect(args.map(({ value }) => value.kind)).toEqual(['eventTime', 'widen', 'literal', 'literal', 'literal']);
    expect(site.args[0]).toMatchObject({ name: 'value', type: 'int', constant: false, field: { name: 'i', index: 0 } });
    expect(site.constants).toEqual({ size: 7n, tags: ['a', 'b'] });
    expect(outputs).toEqual([{ name: 'r', type: 'int', index: 1 }]);
  });

  test('has every attribute for "*"', async () => {
    const { site } = await callIn('pick(*)', [pick({ '...all': 'any?' })]);
    expect(site.args.map(({ field }) => field.name).join('')).toBe('ilfmtsao');
  });
});

describe('what a definition computes', () => {
  const throwing = (error) =>
    pick({ first: 'int', second: 'int' }, () => {
      throw error;
    });

  test('an ArgumentError marks its argument', async () => {
    const functions = [throwing(new ArgumentError('second', 'must be odd'))];
    expect(await firstDiagnostic('from S select pick(1, 2) as r', functions)).toEqual([
      '2',
      'In pick: second must be odd',
    ]);
  });

  test('any other error marks the call', async () => {
    const functions = [throwing(new Error('no luck'))];
    expect(await firstDiagnostic('from S select pick(1, 2) as r', functions)).toEqual([
      'pick(1, 2)',
      'In pick: no luck',
    ]);
  });

  test.each([
    [{ kind: 'slide', count: -5 }, '-5', 'size must be a whole number from 1'],
    [{ kind: 'slide', count: 1.5 }, 'own(-5)', 'count must be a whole number'],
    [{ kind: 'batch', duration: 0 }, 'own(-5)', 'duration must be a whole number from 1'],
    [{ kind: 'batch', count: 1, duration: 1 }, 'own(-5)', 'but not both'],
    [{ kind: 'slide' }, 'own(-5)', 'needs a count or a duration'],
    [{ kind: 'slide', duration: 1, time: 'clock' }, 'own(-5)', '"clock", which is not one of its arguments'],
    [{ kind: 'hop', count: 1 }, 'own(-5)', '"slide" or "batch"'],
  ])('the shape %j is refused', async (shape, marked, message) => {
    const own = window({ name: 'own', params: { size: 'const int' }, shape: () => shape });
    expect(await firstDiagnostic('from S#window.own(-5)', [own])).toEqual([marked, expect.stringContaining(message)]);
  });
});
