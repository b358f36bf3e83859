import { expect, test } from 'vitest';
import { FILTER, FILTERED, project } from './millrace.js';

const FORMATS = `import { extractor, lineReader, outputer } from 'millrace/sdk';
export const reader = extractor({
  name: 'fixed', extensions: ['.fix'], options: { 'width?': 'int' },
  open: (ctx) => lineReader(ctx, (line) => {
    const width = ctx.options.width ?? 4;
    if (line.length <= width) throw new Error('too short');
    return [line.slice(0, width).trim(), Number(line.slice(width))];
  }),
});
export const writer = outputer({
  name: 'fixed', extensions: ['.fix'],
  open: (ctx) => ({ write: (row) => ctx.write(ctx.fields.map(({ name }) => String(row[name]).padEnd(4)).join('') + '\\n') }),
});`;

const TRANSPORTS = `import { setTimeout } from 'node:timers/promises';
import { sink, source } from 'millrace/sdk';
export const counter = source({
  name: 'counter', options: { 'to?': 'int' },
  async run({ options, emit, drain }) {
    for (let n = 1; n <= (options.to ?? Infinity); n++) { emit({ n }); await drain(); }
  },
  close: () => console.error('source closed'),
});
export const slow = sink({
  name: 'slow',
  async write({ log }, { n }) { await setTimeout(1); log.info('wrote ' + n); },
});`;

test("a user's formats are chosen by extension or by name", async () => {
  const { run, read } = project({ ...FILTER, 'functions/fixed.ts': FORMATS, 'in.fix': 'A   1\nB\né   2.5\n' });
  const result = await run('run app.siddhi -i in.fix -o out.fix');
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('in.fix:2: too short') });
  expect(read('out.fix')).toBe('é   2.5 \n');
  expect(await run('run app.siddhi --input-format fixed --input-option width=1', 'é2.5')).toEqual(FILTERED);
});

test('a run lasts until its sources end and its sinks have caught up', async () => {
  const { run } = project({
    'functions/ends.ts': TRANSPORTS,
    'app.siddhi': `@source(type='counter', to='3') define stream S (n int);
      @sink(type='slow') define stream Out (n long);
      from S#window.lengthBatch(2) select sum(n) as n insert into Out;`,
  });
  expect(await run('run app.siddhi')).toEqual({
    code: 0,
    stdout: '',
    stderr: 'info: wrote 3\ninfo: wrote 3\nsource closed\n',
  });
});

test('Ctrl-C closes a source that has no end', async () => {
  const { start } = project({
    'functions/ends.ts': TRANSPORTS,
    'app.siddhi': "@source(type='counter') define stream S (n int); from S[n == 5] insert into Out;",
  });
  const { child, until, result } = start('run app.siddhi');
  await until('stdout', '\n');
  child.kill('SIGINT');
  expect(await result).toEqual({ code: 130, stdout: '{"n":5}\n', stderr: 'source closed\n' });
});

test('the log sink is visible', async () => {
  const app = `@sink(type='log', prefix='Dear', priority='debug') define stream Out (symbol string, price double);`;
  const result = await project({ ...FILTER, 'app.siddhi': app + FILTER['app.siddhi'] }).run('run app.siddhi -i in.csv');
  expect(result).toEqual({ code: 0, stdout: '', stderr: `debug: Dear : ${FILTERED.stdout}` });
});

test.each([
  ['-i Trades=in.csv -o Out=-', "@source(type='kafka')", "@sink(type='nats')"],
  ['-i in.csv -o -', "@source(type='counter')", "@sink(type='log')"],
  ['-i in.csv -o -', "@source(type='kafka')", "@sink(type='nats')"],
])('%s stands in for %s and %s', async (flags, source, sink) => {
  const app = `${sink} define stream Out (symbol string, price double); ${source} ${FILTER['app.siddhi']}`;
  const { run } = project({ ...FILTER, 'functions/ends.ts': TRANSPORTS, 'app.siddhi': app });
  expect(await run(`run app.siddhi ${flags}`)).toEqual(FILTERED);
});

test.each([
  ['-i in.csv', "@source(type='kafka') define stream Other (n int);", 'say which stream is meant (Trades, Other)'],
  ['-i in.csv -o -', "@sink(type='nats') define stream Other (n int);", 'say which stream is meant (Out, Other)'],
])("%s does not silence another stream's connector", async (flags, other, message) => {
  const { run } = project({ ...FILTER, 'app.siddhi': other + FILTER['app.siddhi'] });
  expect(await run(`run app.siddhi ${flags}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('what a function prints stays out of the results', async () => {
  const { run } = project({
    'functions/debug.ts': "export function peek(n: number): number { console.log('saw', n); return n; }",
    'app.siddhi': 'define stream S (n double); from S select debug:peek(n) as n insert into Out;',
  });
  expect(await run('run app.siddhi', 'n\n2\n')).toEqual({ code: 0, stdout: '{"n":2}\n', stderr: 'saw 2\n' });
});
