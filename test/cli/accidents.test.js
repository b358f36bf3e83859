// What output.test.js tries on an app, for the other commands.
import { closeSync, existsSync, openSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FILTER, project } from './millrace.js';

const connected = (annotation) => `${annotation} ${FILTER['app.siddhi']}`;
const FILES = {
  ...FILTER,
  'many.csv': `symbol,price\n${'ACME,2.5\n'.repeat(100_000)}`,
  'data/a.csv': FILTER['in.csv'],
  'out.csv': 'old',
  'all.sql': "SELECT * FROM 'many.csv'",
  'glob.sql': "SELECT * FROM 'data/*.csv'",
  'p.yaml': 'stages:\n  - read: many.csv\n  - write: "-"',
  'both.yaml': 'stages:\n  - read: many.csv\n  - { write: "-", name: shown }\n  - { write: out.csv, from: read }',
  'source.yaml': "stages:\n  - source: { type: file, options: { file.uri: in.csv, tailing: false } }\n  - write: '-'",
  'sink.yaml': 'stages:\n  - read: in.csv\n  - sink: { type: file, options: { file.uri: in.csv, append: false } }',
  'source.siddhi': connected("@source(type='file', file.uri='in.csv', tailing='false', @map(type='csv'))"),
  'sink.siddhi': connected("@sink(type='file', file.uri='file:in.csv', append='false')"),
};

/** Runs the checks, and then makes sure that no file has come, gone or changed. */
async function harmlessly(check) {
  const files = project(FILES);
  const before = files.list();
  await check(files);
  expect(files.list()).toEqual(before);
  expect(Object.keys(FILES).filter((name) => files.read(name) !== FILES[name])).toEqual([]);
}

test.each([
  'run source.siddhi -o in.csv',
  'run sink.siddhi -i in.csv',
  'run source.yaml -o in.csv',
  'run sink.yaml',
  'sql glob.sql -o data/a.csv',
  'sql all.sql --table t=data -o data/a.csv',
])('%s names an input', (command) =>
  harmlessly(async ({ run }) => {
    expect(await run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('is also an input') });
  }),
);

test.each(['run p.yaml', 'sql all.sql'])('%s ends quietly when its pipe is closed', (command) =>
  harmlessly(async ({ start }) => {
    const { child, until, result } = start(command);
    await until('stdout', '\n');
    child.stdout.destroy();
    expect(await result).toMatchObject({ code: 0, stderr: '' });
  }),
);

test("Ctrl-C keeps a pipeline's old output", () =>
  harmlessly(async ({ start }) => {
    const { child, until, result } = start('run both.yaml');
    await until('stdout', '\n');
    child.kill('SIGINT');
    expect(await result).toMatchObject({ code: 130, stderr: '' });
  }));

test.each(['run p.yaml -i nothing.csv -o out.csv', 'sql all.sql --table t=nothing.csv -o out.csv'])(
  '%s keeps the old output',
  (command) =>
    harmlessly(async ({ run }) => {
      expect(await run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing.csv') });
    }),
);

describe.runIf(existsSync('/dev/full') && existsSync('/proc/self'))('on Linux', () => {
  test.each(['run p.yaml', 'sql all.sql', 'explain app.siddhi'])('%s reports a full disk', (command) =>
    harmlessly(async ({ start }) => {
      const full = openSync('/dev/full', 'w');
      const { result } = start(command, ['ignore', full]);
      closeSync(full);
      expect(await result).toMatchObject({ code: 1, stderr: expect.stringContaining('no space left on device') });
    }),
  );

  test.each(['run p.yaml -o /proc/x/y.csv', 'init /proc/x/y'])('%s ends, as no folder can be made there', (command) =>
    harmlessly(async ({ run }) => {
      expect(await run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot write') });
    }),
  );
});

test('what a function prints in a worker thread stays out of the results', async () => {
  const part = `v\n1\n${'-1000000000\n'.repeat(200_000)}`;
  const { stdout, stderr } = await project({
    'functions/noisy.ts': `import { isMainThread } from 'node:worker_threads';
      import { scalar } from 'millrace/sdk';
      export const noisy = scalar({ name: 'noisy', params: { v: 'long' }, returns: 'long',
        call(v) { if (!isMainThread) console.log('in a worker'); return v; } });`,
    ...Object.fromEntries([1, 2, 3].map((n) => [`parts/${n}.csv`, part])),
  }).run('sql --workers 2', "SELECT sum(noisy(v)) AS n FROM 'parts' WHERE v > 0");
  expect({ stdout, stderr }).toEqual({ stdout: '{"n":3}\n', stderr: expect.stringContaining('in a worker') });
});
