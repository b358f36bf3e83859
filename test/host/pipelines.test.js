import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../catalog/support.js';
import { deploy, eventually, json, refusalOf, restarted } from './support.js';

const functions = `
import { appendFileSync } from 'node:fs';
import { sink, streamProcessor } from 'millrace/sdk';

export const lines = sink({ name: 'lines', write: (_ctx, event) => appendFileSync('out', JSON.stringify(event) + '\\n') });

export const previous = streamProcessor({
  name: 'previous',
  params: { n: 'long' },
  columns: { next: 'long' },
  init: () => ({ row: null }),
  process(ctx, row, n) {
    if (ctx.state.row) ctx.emit(ctx.state.row, n);
    ctx.state.row = row;
  },
});`;

const written = ({ cwd }) => readFileSync(path.join(cwd, 'out'), 'utf8').trim().split('\n').map(JSON.parse);
const pipelineOf = (...stages) => ({
  language: 'pipeline',
  text: `stages:\n${stages.map((each) => `  - ${each}\n`).join('')}`,
});
const ONCE = '{ name: once, deduplicate: [/n] }';
const HOLD = `{ name: hold, call: "\${previous(record:value('/n'))}" }`;
const OUT = '{ name: out, sink: lines }';

test("a pipeline's stages keep their state through a crash and a replacement", async () => {
  const host = await deploy(pipelineOf(ONCE, HOLD, OUT), { functions });
  const send = (...numbers) => host.send('any', json(numbers.map((n) => ({ n }))));
  await send(1, 2, 1);
  await host.checkpoint();
  process.kill(host.status().pid, 'SIGKILL');
  await restarted(host, 1);
  const seen = [];
  await host.subscribe('out', { events: (events) => void seen.push(...events), ended: () => {} });
  await send(2, 3);

  const { bundles } = host.deployment;
  const refusal = await refusalOf(host.replace({ ...pipelineOf(HOLD, OUT), bundles }));
  expect(refusal).toMatchObject({ code: 'refused', message: expect.stringContaining('stage once') });
  const { changes } = await host.replace({ ...pipelineOf(ONCE, HOLD, 'set: { /new: yes }', OUT), bundles });
  expect(changes.map(({ outcome }) => outcome)).toEqual(['kept', 'kept']);
  await send(3, 4);
  expect(written(host)).toEqual([
    { n: 1, next: 2 },
    { n: 2, next: 3 },
    { n: 3, next: 4, new: 'yes' },
  ]);
  await eventually(() => expect(seen.map(JSON.parse)).toEqual(written(host).slice(1)));
  expect((await host.freshStatus()).stages).toContainEqual(
    expect.objectContaining({ name: 'once', count: 2, emitted: 1 }),
  );
});

test('"onError: stop" loses no stored record, and holds until the next version', async () => {
  const host = await deploy(pipelineOf('{ name: need, required: [/n], onError: stop, set: { /seen: yes } }', OUT), {
    functions,
  });
  await host.send('any', json([{ n: 1 }, { m: 2 }, { n: 3 }]));
  expect(await refusalOf(host.send('any', json([{ n: 4 }])))).toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('need'),
  });
  expect((await host.errors()).records.map(({ input }) => input)).toEqual(['{"m":2}', '{"n":3}']);

  const { bundles } = host.deployment;
  await host.replace({ ...pipelineOf(OUT), bundles });
  expect(await host.resendErrors()).toBe(2);
  expect(written(host)).toEqual([{ n: 1, seen: 'yes' }, { m: 2 }, { n: 3 }]);
});

test('an aggregate stage keeps its window through a crash, and a change to it is refused', async () => {
  const sum = (size) => `aggregate: { function: sum, input: /n, output: /sum, window: length(${size}) }`;
  const host = await deploy(pipelineOf(sum(3), OUT), { functions });
  await host.send('any', json([{ n: 1 }, { n: 2 }]));
  await host.checkpoint();
  await host.send('any', json([{ n: 4 }]));
  process.kill(host.status().pid, 'SIGKILL');
  await restarted(host, 1);
  await host.replace({ ...host.deployment, ...pipelineOf('keep: /n', sum(3), OUT) });
  await host.send('any', json([{ n: 8 }]));
  await eventually(() => expect(written(host).at(-1)).toEqual({ sum: 14 }));
  await expect(host.replace({ ...host.deployment, ...pipelineOf(sum(4), OUT) })).rejects.toMatchObject({
    code: 'refused',
  });
});

test("a file's read and write are refused with the stages to put in their place, and those work", async () => {
  const cwd = folderWith({ 'access.log': '::1 - - [02/Mar/2026:09:15:02 +0100] "GET /a HTTP/1.1" 200 5\n' });
  const files = pipelineOf(
    'read: { path: access.log, format: weblog }',
    'keep: [/request]',
    'write: { path: out, format: jsonl }',
  );
  const { details } = await refusalOf(deploy(files, { cwd }));
  const [source, sink] = details.diagnostics.map(({ hint }) => /write "(.+?)"\./.exec(hint)[1]);
  await deploy(pipelineOf(source, 'keep: [/request]', sink), { cwd });
  await eventually(() => expect(written({ cwd })).toEqual([{ request: '/a' }]));
});
