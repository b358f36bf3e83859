import { compile, ManualClock, ProcessingError } from 'millrace';
import { scalar } from 'millrace/sdk';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { start } from '../support/running.js';

const PASS = 'define stream S (v int); from S insert into Out;';

const functions = [
  scalar({
    name: 'odd',
    params: { v: 'int' },
    returns: 'int',
    call(v) {
      if (v % 2 === 0) throw new RangeError(`${v} is even`);
      return v;
    },
  }),
];

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

describe('error records', () => {
  it.each([
    ['an array that has the attribute', [1], 'takes an object'],
    ['nothing', undefined, 'takes an object'],
    [
      'an event that cannot be read',
      {
        get length() {
          throw new Error('it is gone');
        },
      },
      'it is gone',
    ],
  ])('come from sending %s', async (_, sent, message) => {
    const run = await start('define stream S (length int); from S insert into Out;');
    run.app.input('S').send(sent);
    expect([run.rows, run.messages]).toEqual([[], [expect.stringContaining(message)]]);
  });

  it('with no handler are thrown from the send, after all queries have run', async () => {
    const text = 'define stream S (v int);\nfrom S[odd(v) > 0] insert into A; from S insert into B;';
    const app = await compile(text, { functions, file: 'a.siddhi' });
    const seen = [];
    app.on('B', ({ v }) => seen.push(v));
    await app.start();
    const error = thrownBy(() => app.input('S').sendBatch([{ v: 2 }, { v: 3 }, { v: 4 }]));
    expect(error).toBeInstanceOf(ProcessingError);
    expect(error.message).toBe('a.siddhi:2:8: odd: 2 is even (and 1 more)');
    expect(error.records).toMatchObject([{ cause: expect.any(RangeError), input: { v: 2 } }, { input: { v: 4 } }]);
    app.input('S').send({ v: 5 });
    expect(seen).toEqual([2, 3, 4, 5]);
  });

  it('with no handler are thrown from advanceTo, after all timers have fired', async () => {
    const clock = new ManualClock(0);
    const text = 'define stream S (v int); from S#window.time(10) select odd(v) as v insert expired events into Out;';
    const app = await compile(text, { functions, clock });
    await app.start();
    for (const v of [2, 4]) app.input('S').send({ v }, v);
    expect(thrownBy(() => clock.advanceTo(100)).records).toMatchObject([{ time: 12 }, { time: 14 }]);
    expect(clock.now()).toBe(100);
  });

  it('reach every handler, though one throws', async () => {
    const run = await start(PASS);
    const seen = [];
    const remove = run.app.onError(() => expect.unreachable('handler'));
    run.app.onError(({ input }) => seen.push(input));
    expect(() => run.send('S', 'x')).toThrow('handler');
    remove();
    run.send('S', 'y', 1);
    expect(seen).toEqual([['x'], ['y']]);
    expect(run.rows).toEqual([[1]]);
  });

  it.each([
    ['send', [null], 'S takes an object with the attributes v, not null'],
    ['send', [[1]], 'S takes an object with the attributes v, not [ 1 ]'],
    ['send', [{ v: '1' }], 'S.v: expected int, got "1"'],
    ['send', [{ v: 2 ** 31 }], 'S.v: expected int, got 2147483648'],
    ['send', [{ v: 1 }, 'noon'], 'A timestamp is epoch milliseconds, not "noon"'],
    ['sendValues', [[1, 2]], 'S takes an array of the values of v, not [ 1, 2 ]'],
    ['sendBatch', [{ v: 1 }], 'S takes a batch as an array of events, not { v: 1 }'],
  ])('come of a bad %s(%j)', async (method, args, message) => {
    const run = await start(PASS);
    run.app.input('S')[method](...args);
    expect(run.errors).toMatchObject([{ message, stream: 'S', input: args[0] }]);
    expect(run.rows).toEqual([]);
  });

  it('are not made by an on-demand read, which throws', async () => {
    const run = (await start('define table T (v int);', { functions })).send('T', 1, 2);
    expect(() => run.query('from T select odd(v) as v')).toThrow('query:1:15: odd: 2 is even');
    expect(() => run.query()).toThrow('query takes the text of a query, not undefined');
    expect(run.errors).toEqual([]);
  });

  it('cost a batch only its bad events', async () => {
    const run = await start('define stream S (v int); from S select sum(odd(v)) as total insert into Out;', {
      functions,
    });
    expect(run.sendChunk('S', [[1], ['x'], [2], [5]]).rows).toEqual([[6]]);
    expect(run.errors).toHaveLength(2);
  });
});

describe('a fault stream', () => {
  it.each([
    'from S[odd(v) > 0] select v',
    'from S#window.lengthBatch(1) select odd(v) as v',
    'from S#window.lengthBatch(1) select odd(max(v)) as v',
    'from S#window.sort(5, v) select max(odd(v)) as v',
    'from S left outer join T on S.v == T.v select odd(S.v) as v',
    'from every a=S[odd(v) > 0] -> b=S<0:1> select a.v',
  ])('gets the whole event, and no error record is made: %s', async (query) => {
    const run = await start(
      `@OnError(action='STREAM') define stream S (v int, note string); define table T (v int);
       ${query} insert into Out; from !S insert into OutFaults;`,
      { functions },
    );
    run.send('S', [1, 'a']).app.input('S').send({ v: 2, note: 'b' }, 77);
    expect(run.log).toMatchObject([
      { stream: 'Out', values: [1] },
      { stream: 'OutFaults', time: 77, values: [2, 'b', { message: 'odd: 2 is even' }] },
    ]);
    expect(run.errors).toEqual([]);
  });

  it('may put a mended event back', async () => {
    const run = await start(
      `@OnError(action='STREAM') define stream S (v int);
       from S select odd(v) as v insert into Out; from !S select v + 1 as v insert into S;`,
      { functions },
    );
    expect(run.send('S', 1, 4).rows.flat()).toEqual([1, 5]);
  });
});

describe('a listener', () => {
  it('that throws is an error record, and the others still hear', async () => {
    const run = await start(`${PASS} from Out insert into OutNext;`);
    run.app.on('S', () => expect.unreachable('deaf'));
    expect(run.send('S', 1).rowsOf('OutNext')).toEqual([[1]]);
    expect(run.errors).toMatchObject([{ message: expect.stringMatching(/^A listener on S threw/), input: { v: 1 } }]);
  });

  it('gets an event of its own, until it is removed', async () => {
    const run = await start(PASS);
    const seen = [];
    const remove = run.app.on('Out', (event) => seen.push(Object.assign(event, { v: -1 })));
    run.app.on('Out', (event) => seen.push(event));
    run.send('S', 1);
    remove();
    run.send('S', 2);
    expect(seen).toEqual([{ v: -1 }, { v: 1 }, { v: 2 }]);
  });

  it('may send, and that event follows the present one', async () => {
    const run = await start(`${PASS} from S#window.length(5) select sum(v) as total insert into OutTotal;`);
    run.app.on('Out', ({ v }) => v < 100 && run.send('S', v * 10));
    expect(run.send('S', 1).log.flatMap(({ values }) => values)).toEqual([1, 1, 10, 11, 100, 111]);
  });

  it('may read a table, write to it and stop the app, but not take a snapshot', async () => {
    const run = await start(
      'define stream S (v int); define table T (v int); from S insert into T; from S insert into Out;',
    );
    const seen = [];
    run.app.on('Out', () => {
      run.query('delete T on true');
      seen.push(run.query('from T'), thrownBy(() => run.app.snapshot()).name, run.app.stop());
    });
    expect(run.send('S', 1).query('from T')).toEqual([]);
    expect(await Promise.all(seen)).toEqual([[[1]], 'SnapshotError', undefined]);
    expect(() => run.send('S', 2)).toThrow('The app has been stopped');
  });

  it('must be a function, on a stream that exists', async () => {
    const { app } = await start(`define table T (v int); ${PASS}`);
    expect(() => app.on('Out')).toThrow('A listener is a function, not undefined');
    expect(() => app.onError(5)).toThrow('A handler is a function, not 5');
    expect(() => app.on('out', () => {})).toThrow('Did you mean "Out"?');
    expect(() => app.on('T', () => {})).toThrow('read it with app.query()');
  });
});

describe('a chain of queries', () => {
  const chain = (length, width) => {
    const queries = Array.from(
      { length },
      (_, at) => `from S${at} insert into ${at + 1 < length ? `S${at + 1}` : 'Out'};`,
    );
    return `define stream S0 (${Array.from({ length: width }, (_, at) => `a${at} int`)});\n${queries.join('\n')}`;
  };

  it('passes an event on at both limits', async () => {
    const row = Array(50).fill(1);
    const run = (await start(chain(200, 50))).send('S0', row);
    expect([run.rows, run.errors]).toEqual([[row], []]);
  });

  it.each([
    [201, 1, 'more than 200 queries in a row'],
    [101, 100, 'queries in a row that select more than 10000 attributes in all'],
  ])('is refused with %i queries of %i attributes', (length, width, what) =>
    expect(compile(chain(length, width))).rejects.toThrow(`app:2:1 error[limit]: From here an event can pass ${what}`),
  );
});

describe('a query that feeds itself', () => {
  it('finishes with one event before it takes the next', async () => {
    const run = await start(`define stream Out (v int, total long);
      from Out[v > 0]#window.length(2) select v - 1 as v, sum(v) as total insert into Out;`);
    expect(run.send('Out', [3, 0]).rows).toEqual([
      [3, 0],
      [2, 3],
      [1, 5],
      [0, 3],
    ]);
  });

  it.each([1, 4])('for ever is cut short with an error record, with %i such queries', async (queries) => {
    const run = await start(`${PASS} ${'from S[v > 0] insert into S;'.repeat(queries)}`);
    expect(run.send('S', 1).messages).toEqual(
      Array(queries).fill('An event has passed 500 queries in a loop: add a filter that ends the loop'),
    );
    expect(run.rows.length).toBeLessThan(501 * queries + 1);
    expect(run.send('S', 0).rows.at(-1)).toEqual([0]);
  });
});

describe("an app's life", () => {
  const BATCH = 'define stream S (v int); from S#window.timeBatch(1 sec) select sum(v) as total insert into Out;';

  it('takes no event before start, but lets a table be filled', async () => {
    const app = await compile(`define table T (v int); ${PASS}`);
    expect(() => app.input('S').send({ v: 1 })).toThrow('await app.start() first');
    app.input('T').send({ v: 1 });
    await app.start();
    expect(app.query('from T')).toEqual([{ v: 1 }]);
  });

  it('ends with stop, which emits nothing', async () => {
    const run = (await start(BATCH)).send('S', 1);
    await Promise.all([run.app.stop(), run.app.stop()]);
    expect(run.at(5000).rows).toEqual([]);
    for (const method of ['flush', 'snapshot']) expect(() => run.app[method]()).toThrow('The app has been stopped');
  });

  it('gives up an unfinished batch once at a flush', async () => {
    const run = (await start(BATCH)).send('S', 1, 2);
    run.app.flush();
    run.app.flush();
    expect(run.at(5000).rows).toEqual([[3]]);
  });

  it('follows the wall clock by default, and leaves no timer behind', async () => {
    vi.useFakeTimers({ now: 5000 });
    onTestFinished(() => vi.useRealTimers());
    const run = (await start(`define trigger Tick at every 60 days; ${BATCH}`, { clock: undefined })).send('S', 1, 2);
    vi.advanceTimersByTime(999);
    expect(run.rows).toEqual([]);
    vi.advanceTimersByTime(1);
    expect(run.log).toMatchObject([{ time: 5000, values: [3] }]);
    await run.app.stop();
    expect(vi.getTimerCount()).toBe(0);
  });

  it('fires overdue timers before an event, if the alarm is late', async () => {
    let now = 0;
    const run = await start(BATCH, { clock: { now: () => now, setAlarm: () => () => {} } });
    run.send('S', 1);
    now = 1000;
    run.send('S', 2).app.flush();
    expect(run.rows.flat()).toEqual([1, 2]);
  });

  it('moves by timestamps only under playback', async () => {
    const totals = async (annotation) => {
      const run = await start(`${annotation} ${BATCH}`);
      for (const time of [5000, 5999, new Date(6000), 5500n, 7000]) run.app.input('S').send({ v: 1 }, time);
      return run.rows.flat();
    };
    expect(await totals('@App:playback')).toEqual([2, 2]);
    expect(await totals('')).toEqual([]);
  });

  it('is at time 0 under playback, until the first event', async () => {
    const run = await start('@App:playback define table T (now long);');
    run.at(500).query('select currentTimeMillis() as now insert into T');
    expect(run.query('from T')).toEqual([[0]]);
  });

  it('cannot have its manual clock set back', () => {
    expect(() => new ManualClock(5).advanceTo(4)).toThrow('The clock cannot move from 5 to 4');
  });

  it('takes a Date as a time', () => {
    const clock = new ManualClock(new Date(5));
    clock.advanceBy(1);
    expect(clock.now()).toBe(6);
    clock.advanceTo(new Date(9));
    expect(clock.now()).toBe(9);
  });
});
