import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { start } from '../support/running.js';

it('a pattern stops at its limit of partial matches, says so, and loses none that it has', async () => {
  const run = await start(`define stream A (k int); define stream B (k int);
    @info(name='orphans') from every a=A -> B[k == a.k] select a.k insert into Out;`);
  let sent = 0;
  while (run.errors.length === 0 && sent < 2_000_000) run.send('A', sent++);
  expect(sent).toBe(1_000_000);
  expect(run.errors).toMatchObject([
    {
      message: expect.stringMatching(/^Query orphans holds 1,000,000 partial matches.*"within"/),
      input: { k: sent - 1 },
    },
  ]);
  run
    .send('B', 0, sent - 2)
    .send('A', -1)
    .send('B', -1);
  expect(run.rows.flat()).toEqual([0, sent - 2, -1]);
});

/** Sends half a million keys, one a millisecond, in a heap that has no room for a trace of each. */
const MANY_KEYS = `import { compile, ManualClock } from 'millrace';
  const clock = new ManualClock(0);
  const app = await compile(process.argv[1], { clock });
  let rows = 0;
  app.on('Out', () => rows++);
  await app.start();
  for (let k = 0; k < 500_000; k++) {
    clock.advanceTo(k);
    app.input('S').send({ k });
  }
  console.log(rows);`;

const keyed = (query) => `partition with (k of S) begin ${query} end;`;
const COUNT = 'select count() as n insert into Out;';

it.each([
  'from S#window.length(10) select count() as n group by k insert into Out;',
  'from S#window.lengthBatch(1) select count() as n group by k output first every 10 millisec insert into Out;',
  `from S#window.time(10) as a join S#window.length(10) as b on a.k == b.k ${COUNT}`,
  `from S#window.delay(1) as a join S#window.length(10) as b on a.k == b.k ${COUNT}`,
  'from every a=S -> S[k == a.k] within 10 millisec select a.k insert into Never; from S insert into Out;',
  "@Index('k') define table T (k int); from S insert into T; from S delete T on T.k < k - 5; from S insert into Out;",
  keyed(`from S#window.time(10) ${COUNT}`),
  keyed(`from S#window.session(10) ${COUNT}`),
  keyed(`from S#window.delay(10) insert into Late; from S insert into Out;`),
  keyed('from every a=S -> S within 10 millisec select a.k insert into Never; from S insert into Out;'),
  `@App:playback ${keyed('from every a=S -> S within 10 millisec select a.k insert into Never; from S insert into Out;')}`,
  `@purge(enable='true', idle.period='1 sec') ${keyed(`from S ${COUNT}`)}`,
])('the heap stays flat: %s', (body) => {
  const args = ['--max-old-space-size=32', '--input-type=module', '-e', MANY_KEYS, `${body} define stream S (k int);`];
  expect(Number(execFileSync(process.execPath, args, { encoding: 'utf8' }))).toBeGreaterThanOrEqual(499_999);
});
