// Sources and sinks through the real commands, with the server killed and peers dead.
import { appendFileSync, readFileSync, renameSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, upTo } from '../connectors/transports.js';
import { eventually, workspace } from '../server/support.js';

function shopWith(files) {
  const shop = workspace(files);
  onTestFinished(() => shop.close());
  return shop;
}

const lines = (from, to) => `${upTo(to, from).join('\n')}\n`;

test('under serve, a kill and a rotation lose no line or request, and count none twice', async () => {
  const url = `http://127.0.0.1:${await freePort()}/in`;
  const shop = shopWith({ 'in.log': lines(0, 1000) });
  const first = await shop.serve();
  await first.ok(
    'PUT /api/apps/count',
    `@source(type='file', file.uri='in.log', file.polling.interval='20', @map(type='csv'))
     @source(type='http', receiver.url='${url}', @map(type='csv'))
     define stream S (n int);
     @sink(type='file', file.uri='out.csv', @map(type='csv'))
     define stream Out (n int, seen long);
     from S select n, count() as seen insert into Out;`,
  );
  const post = async (body) => expect((await fetch(url, { method: 'POST', body })).status).toBe(200);
  await post(lines(1000, 2000));
  appendFileSync(shop.path('in.log'), lines(2000, 3000));
  await first.stop('SIGKILL');
  renameSync(shop.path('in.log'), shop.path('in.log.1'));
  appendFileSync(shop.path('in.log'), lines(3000, 4000));

  await shop.serve();
  await eventually(() => post(''));
  await post(lines(4000, 5000));
  await eventually(() => {
    const rows = readFileSync(shop.path('out.csv'), 'utf8').trim().split('\n');
    const column = (index) => new Set(rows.map((row) => Number(row.split(',')[index])));
    expect([column(0).size, Math.max(...column(1))]).toEqual([5000, 5000]);
  });
});

test('Ctrl-C ends runs whose sink is dead, names what is lost, and deletes no input', async () => {
  const url = `http://user:hunter2@127.0.0.1:${await freePort()}/`;
  const shop = shopWith({
    'in.jsonl': '{"n":1}\n',
    'a.siddhi': `@source(type='file', file.uri='in.jsonl', tailing='false', action.after.process='delete')
      @sink(type='http', publisher.url='${url}') define stream S (n int);`,
    'p.yaml': `stages:
  - source: { type: file, options: { file.uri: in.jsonl, tailing: false, action.after.process: delete } }
  - sink: { type: http, options: { publisher.url: '${url}' } }`,
  });
  const interrupt = async (file) => {
    const run = shop.start(['run', file]);
    await eventually(() => expect(run.stderr).toContain('Trying again'));
    run.child.kill('SIGINT');
    expect(await run.exit).toBe(130);
    expect(run.stderr).toMatch(/stopped before this was delivered.*\{"n":1\}/s);
    expect(run.stderr).not.toContain('hunter2');
  };
  await Promise.all(['a.siddhi', 'p.yaml'].map(interrupt));
  expect(readFileSync(shop.path('in.jsonl'), 'utf8')).toBe('{"n":1}\n');
});
