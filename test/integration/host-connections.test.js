import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addFiles } from '../catalog/support.js';
import { deploy, eventually, json, refusalOf, restarted, rows, TOTALS, totals } from '../host/support.js';

/** A source that counts up to the number in a file, and a sink that writes to a file while another does not exist. */
const functions = `
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sink, source, UnavailableError } from 'millrace/sdk';

export const counter = source({
  name: 'counter',
  async run(ctx) {
    const event = { n: 0 };
    for (event.n = (ctx.position ?? 0) + 1; ; await sleep(5, 0, { signal: ctx.signal })) {
      for (const last = existsSync('last') ? Number(readFileSync('last', 'utf8')) : 0; event.n <= last; event.n++)
        ctx.deliver({ payload: event }, event.n);
    }
  },
  commit: (_ctx, position) => writeFileSync('committed', String(position)),
});

export const gated = sink({
  name: 'gated',
  options: { 'down?': 'bool' },
  async write(ctx, { n }) {
    if (ctx.options.down) throw new UnavailableError('no route');
    while (existsSync('closed')) await sleep(5);
    if (n < 0) throw new Error('negative');
    appendFileSync('written', n + '\\n');
  },
});`;

const read = ({ cwd }, name) => (existsSync(path.join(cwd, name)) ? readFileSync(path.join(cwd, name), 'utf8') : '');

test('a source goes on from its logged position, which is committed only with a checkpoint', async () => {
  const text = `@source(type='counter') ${TOTALS}`;
  const host = await deploy(text, { functions });
  const countTo = async (last) => {
    addFiles(host.cwd, { last: String(last) });
    await eventually(async () => expect(await totals(host)).toEqual({ events: last, total: (last * (last + 1)) / 2 }));
  };
  await countTo(100);
  await host.checkpoint();
  await countTo(200);
  expect(read(host, 'committed')).toBe('100');
  process.kill(host.status().pid, 'SIGKILL');
  await restarted(host, 1);
  await countTo(300);
  await host.replace({ ...host.deployment, text: `${text} from In select n insert into Out;` });
  await countTo(400);
  await host.stop();
  expect(read(host, 'committed')).toBe('400');
});

test('a stalled sink holds up senders and checkpoints, but not queries, and gets its events after a crash', async () => {
  const host = await deploy(`@sink(type='gated') ${TOTALS}`, { functions, limits: { backlog: 2000 } });
  const send = (n) => host.send('In', json([{ n }]));
  addFiles(host.cwd, { closed: '' });
  await send(1);
  const held = [send(2), send(3), host.checkpoint()].map(refusalOf);
  expect((await refusalOf(send(4))).code).toBe('busy');
  expect([await totals(host), host.status().lag.requests]).toEqual([{ events: 1, total: 1 }, 2]);

  process.kill(host.status().pid, 'SIGKILL');
  expect((await Promise.all(held)).map(({ code }) => code)).toEqual(Array(3).fill('unavailable'));
  await restarted(host, 1);
  rmSync(path.join(host.cwd, 'closed'));
  await send(5);
  await host.checkpoint();
  expect(read(host, 'written')).toBe('1\n5\n');
});

test('an event that a sink sends to a fault stream while a checkpoint waits outlasts a crash', async () => {
  const host = await deploy(
    `@OnError(action='STREAM') @sink(type='gated', on.error='STREAM') define stream In (n int);
     define table Failed (n int);
     from !In select n insert into Failed;`,
    { functions },
  );
  addFiles(host.cwd, { closed: '' });
  await host.send('In', json([{ n: -1 }]));
  const checkpoint = host.checkpoint();
  await eventually(() => expect(readdirSync(host.folder).filter((name) => name.endsWith('.log'))).toHaveLength(2));
  rmSync(path.join(host.cwd, 'closed'));
  await checkpoint;
  process.kill(host.status().pid, 'SIGKILL');
  await restarted(host, 1);
  expect(await rows(host, 'from Failed select n')).toEqual([{ n: -1 }]);
});

test('a version that mends a sink gets what the old one could not deliver, even across a crash', async () => {
  const host = await deploy(`@sink(type='gated', down='true') ${TOTALS}`, { functions });
  await host.send('In', json([{ n: 1 }, { n: 2 }]));
  const checkpoint = refusalOf(host.checkpoint());
  addFiles(host.cwd, { closed: '' });
  await host.replace({ ...host.deployment, text: `@sink(type='gated') ${TOTALS}` });
  expect((await checkpoint).code).toBe('busy');
  process.kill(host.status().pid, 'SIGKILL');
  rmSync(path.join(host.cwd, 'closed'));
  await restarted(host, 1);
  await host.checkpoint();
  expect(read(host, 'written')).toBe('1\n2\n');
});

test('what a source delivers during a deploy is in the log before a query sees it', async () => {
  const functions = `import { readdirSync, readFileSync } from 'node:fs';
    import { setImmediate } from 'node:timers/promises';
    import { source } from 'millrace/sdk';
    export const flood = source({
      name: 'flood',
      async run(ctx) {
        for (let n = 0; !ctx.signal.aborted; await setImmediate(), await ctx.stored(), await setImmediate())
          for (const end = n + 5; n < end; await setImmediate()) ctx.emit({ id: '<' + n++ + '>' });
      },
    });
    export function isLogged(id: string): boolean {
      const folder = JSON.parse(process.argv[2]).folder;
      const newest = readdirSync(folder).findLast((name) => name.endsWith('.log'));
      return readFileSync(folder + '/' + newest).includes(id);
    }`;
  const text = `@source(type='flood') define stream In (id string); define table Early (id string);
    from In[not test:isLogged(id)] insert into Early;`;
  const host = await deploy(text, { functions });
  for (let round = 0; round < 10; round++) await host.replace(host.deployment);
  expect((await host.freshStatus()).streams[0].count).toBeGreaterThan(10);
  expect(await rows(host, 'from Early select id')).toEqual([]);
});
