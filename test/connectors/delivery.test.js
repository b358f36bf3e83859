import { once } from 'node:events';
import { sink, source, UnavailableError } from 'millrace/sdk';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually, hosted, running, upTo } from './transports.js';

/** A sink whose peer can be taken down. */
function peer() {
  const state = { isUp: true, got: [], opened: 0 };
  state.sink = sink({
    name: 'peer',
    options: { 'password?': 'string' },
    open: () => state.opened++,
    async send({ options, accept }, messages) {
      for (const message of messages) {
        if (!state.isUp) throw new UnavailableError(`down ${options.password ?? ''}`.trim());
        state.got.push(message.event.n);
        accept(message);
        state.after?.(message.event.n);
      }
    },
  });
  return state;
}

/** A source of numbers that resumes from its position. */
function counter(count, failsAt) {
  const state = { commits: [], reached: 0 };
  state.source = source({
    name: 'counter',
    mapping: 'json',
    async run(ctx) {
      for (let n = ctx.position ?? 0; n < count; n++) {
        ctx.deliver({ payload: `{"n":${n}}` }, n + 1);
        state.reached = n + 1;
        if (n === failsAt) throw new UnavailableError('lost');
        await ctx.drain();
      }
    },
    commit: (_, position) => state.commits.push(position),
  });
  return state;
}

const BOTH = "@source(type='counter') @sink(type='peer') define stream S (n int);";

test('passing failures at both ends lose, repeat and reorder nothing, and hold the source back', async () => {
  const [from, to] = [counter(20_000, 10), peer()];
  to.after = (n) => {
    if (n === 50) to.isUp = false;
  };
  const { app, errors } = await running(BOTH, { functions: [from.source, to.sink] });
  await eventually(() => expect(to.opened).toBeGreaterThan(3));
  expect(from.reached).toBeLessThan(4000);
  expect(Math.max(0, ...from.commits)).toBeLessThanOrEqual(51);
  expect(app.connections.status()).toMatchObject([{ id: 'S:counter', retries: 1 }, { lag: expect.any(Number) }]);
  to.isUp = true;
  await app.sourcesEnded();
  await app.stop();
  expect({ got: to.got, errors, last: from.commits.at(-1) }).toEqual({ got: upTo(20_000), errors: [], last: 20_000 });
});

test('a stop gives up on a sink that hangs, says what is lost, and commits none of it', async () => {
  const from = counter(2);
  const hanging = sink({ name: 'peer', send: () => new Promise(() => {}), close: () => new Promise(() => {}) });
  const { app, errors } = await running(BOTH, { functions: [from.source, hanging] });
  await app.sourcesEnded();
  const delivered = expect(app.connections.delivered()).rejects.toThrow('stopped before');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  await Promise.all([app.stop(), vi.advanceTimersByTimeAsync(20_000), delivered]);
  expect(errors).toMatchObject(
    [0, 1].map((n) => ({ input: { n }, message: expect.stringContaining('stopped before') })),
  );
  expect(from.commits).toEqual([]);
});

test("on.error='LOG' does not wait, and no message shows the password", async () => {
  const to = Object.assign(peer(), { isUp: false });
  const text = "@sink(type='peer', on.error='log', password='hunter2') define stream S (n int);";
  const { app, send, errors, logs } = await running(text, { functions: [to.sink] });
  send(1);
  await app.drain();
  expect(errors).toMatchObject([{ message: 'The peer sink of S: down ***', input: { n: 1 }, cause: undefined }]);
  expect(logs).toEqual([expect.stringContaining('down ***')]);
});

test("on.error='STREAM' sends the event to the fault stream", async () => {
  const to = Object.assign(peer(), { isUp: false });
  const text = `@OnError(action='STREAM') @sink(type='peer', on.error='STREAM') define stream S (n int);
    from !S select n, _error insert into Failed;`;
  const { app, send, errors } = await running(text, { functions: [to.sink] });
  const failed = [];
  app.on('Failed', ({ n, _error }) => failed.push([n, _error.message]));
  send(1);
  await app.drain();
  expect({ failed, errors }).toEqual({ failed: [[1, 'down']], errors: [] });
});

test('a host replays its log, resumes the source, and commits when it chooses', async () => {
  const text = "@source(type='counter') define stream S (n int);";
  const [first, from] = [hosted(), counter(5)];
  await (await first.start(text, {}, { functions: [counter(3).source] })).app.sourcesEnded();

  const { host } = hosted();
  const { app, numbers } = await running(text, { connectionHost: host, functions: [from.source] });
  host.app = app;
  for (const delivery of first.host.log) app.connections.feed(delivery);
  await app.connections.startSources();
  await app.sourcesEnded();
  expect({ numbers: numbers(), commits: from.commits }).toEqual({ numbers: upTo(5), commits: [] });
  await app.connections.commit(app.connections.positions());
  expect(from.commits).toEqual([5]);
});

test('a source starts again from its position if the host cannot take a delivery', async () => {
  const { host, start } = hosted();
  const { take } = host;
  host.take = (delivery) => {
    if (delivery.position !== 3) return take(delivery);
    host.take = take;
    throw new Error('the disk is full');
  };
  const { app, numbers } = await start(
    "@source(type='counter') define stream S (n int);",
    {},
    { functions: [counter(5).source] },
  );
  await app.sourcesEnded();
  expect(numbers()).toEqual(upTo(5));
});

test('a new version keeps the connections that it declares as before', async () => {
  const calls = [];
  const noting = (name) => ({
    name,
    options: { id: 'string' },
    open: ({ options }) => calls.push(`open ${options.id}`) && options.id,
    close: (id) => calls.push(`close ${id}`),
  });
  const functions = [
    source({ ...noting('in'), run: ({ signal }) => once(signal, 'abort') }),
    sink({ ...noting('out'), write: ({ state }, { n }) => calls.push(`${state} ${n}`) }),
  ];
  const text = (id) => `@source(type='in', id='a') @sink(type='out', id='${id}') define stream S (n int);`;
  const { app, send } = await running(text('b'), { functions });
  const next = await app.prepare(text('c'));
  send(1);
  next.takeOver();
  send(2);
  await next.connected();
  expect(calls).toEqual(['open b', 'open a', 'b 1', 'close b', 'open c', 'c 2']);
});

test('what a dead sink holds goes to the one that a new version has in its place', async () => {
  const got = [];
  const named = sink({
    name: 'named',
    options: { peer: 'string' },
    send({ options }, messages) {
      if (options.peer === 'wrong') throw new UnavailableError('no such peer');
      got.push(...messages.map(({ event }) => event.n));
    },
  });
  const text = (name) => `@sink(type='named', peer='${name}') define stream S (n int);`;
  const { app, send, errors } = await running(text('wrong'), { functions: [named] });
  const next = await app.prepare(text('right'));
  send(1, 2);
  const delivered = app.connections.delivered().then(() => got.slice(0, 2));
  await eventually(() => expect(app.connections.status()[0].state).toBe('retrying'));
  next.takeOver();
  send(3);
  expect({ first: await delivered, got, errors }).toEqual({ first: [1, 2], got: [1, 2, 3], errors: [] });
});

test('inMemory joins two apps, whichever starts first', async () => {
  const from = await running("@sink(type='inMemory', topic='t{{n}}') define stream S (n int);");
  from.send(1, 1);
  const to = await running("@App:name('To') @source(type='inMemory', topic='t1') define stream S (n int);");
  await from.app.drain();
  expect(to.numbers()).toEqual([1, 1]);
});
