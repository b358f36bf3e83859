// Needs Rscript on the PATH, or the package webr.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { compile, pipeline } from 'millrace';
import { afterEach, expect, test } from 'vitest';
import { jsonLines, millrace } from '../cli/millrace.js';

const hasRscript = spawnSync('Rscript', ['--version']).status === 0;
const apps = [];
afterEach(() => Promise.all(apps.splice(0).map((app) => app.stop())));

async function open(attributes, query) {
  const app = await compile(`define stream S (${attributes}); from S${query} insert into Out;`);
  apps.push(app);
  const [rows, errors] = [[], []];
  app.on('Out', (event) => rows.push(Object.values(event)));
  app.onError(({ message }) => errors.push(message));
  await app.start();
  return { app, rows, errors, send: (...events) => events.map((event) => app.input('S').send(event)) };
}

test('a batch comes as vectors, and gives its last event', async () => {
  const script = 'c <- sum(time); m <- sum(temp, na.rm = TRUE)';
  const run = await open(
    'time long, temp double',
    `#window.lengthBatch(2)#r:eval('${script}', 'c long, m double', time, temp)`,
  );
  run.send({ time: 10, temp: 0.1 }, { time: 20, temp: 0.2 }, { time: 30, temp: null }, { time: 40, temp: 1 });
  expect(run.rows).toEqual([
    [20, 0.2, 30, expect.closeTo(0.3, 15)],
    [40, 1, 70, 1],
  ]);
});

test('a pipeline passes fields by their names, in the types of their values', async () => {
  const call = `\${r:eval('y <- class(x)[[1]]', 'y string', record:value('/x'))}`;
  const flow = await pipeline(JSON.stringify({ stages: [{ call }] }));
  const [classes, errors] = [[], []];
  flow.on(({ y }) => classes.push(y));
  flow.onError(({ message }) => errors.push(message));
  for (const x of [1.5, 'a', [1], true, new Date(0), null]) flow.send({ x });
  flow.end();
  expect(classes).toEqual(['numeric', 'character', 'logical', 'POSIXct', 'logical']);
  expect(errors).toEqual([expect.stringContaining('R gets only numbers')]);
});

test('values go there and back as data', async () => {
  const script = 'print(s); cat("no line end"); s2 <- s; n <- nchar(s); d2 <- d; b2 <- !b; day <- format(t, "%F é")';
  const run = await open(
    's string, d double, b bool, t timestamp',
    `#r:eval('${script}', 's2 string, n int, d2 double, b2 bool, day string', s, d, b, t) select s2, n, d2, b2, day`,
  );
  const texts = ['"); stop("x"); ("', "a\n\\'`é🌊", '', 'NA'];
  const numbers = [0.1 + 0.2, 5e-324, Number.NEGATIVE_INFINITY, Number.NaN];
  run.send(...texts.map((s, at) => ({ s, d: numbers[at], b: true, t: new Date(86_400_000) })));
  run.send({ s: null, d: null, b: null, t: null });
  expect(run.errors).toEqual([]);
  expect(run.rows).toEqual([
    ...texts.map((s, at) => [s, [...s].length, numbers[at], false, '1970-01-02 é']),
    Array(5).fill(null),
  ]);
});

test('each failure is an error record, and the next event works', async () => {
  const script =
    'switch(s, stop = stop("no good"), loop = repeat {}, many = y <- 1:2, half = y <- 0.5, text = y <- s, none = 0, y <- 7)';
  const run = await open('s string', `#r:eval('${script}', 'y int', 2 sec, s) select y`);
  const failures = {
    stop: 'R: no good',
    loop: 'time limit of 2000 ms',
    many: 'must be one value',
    half: '0.5',
    text: 'declared int',
    none: 'did not set y',
    '\0': 'NUL',
  };
  for (const s of Object.keys(failures)) run.send({ s }, { s: 'fine' });
  expect(run.errors).toEqual(Object.values(failures).map((message) => expect.stringContaining(message)));
  expect(run.rows.flat()).toEqual(Array(7).fill(7));
});

test('bad syntax is a compile error', async () => {
  await expect(open('x int', "#r:eval('y <- (', 'y int', x)")).rejects.toThrow('not valid R');
});

test.runIf(hasRscript)('R is started again after it quits, and is gone once the app has stopped', async () => {
  const script = 'if (x == 0) quit(status = 3); pid <- Sys.getpid(); folder <- tempdir()';
  const run = await open('x int', `#r:eval('${script}', 'pid int, folder string', x) select pid, folder`);
  run.send({ x: 0 }, { x: 1 });
  expect(run.errors).toEqual([expect.stringContaining('R ended with status 3')]);
  const [[pid, folder]] = run.rows;
  expect(process.kill(pid, 0)).toBe(true);
  await run.app.stop();
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(existsSync(folder)).toBe(false);
});

test('an app that is never stopped lets the process end', () => {
  const program = `
    import { compile, pipeline } from 'millrace';
    const app = await compile("define stream S (x int); from S#r:eval('y <- x * 2', 'y int', x) insert into Out;");
    app.on('Out', ({ y }) => console.log(String(y)));
    await app.start();
    app.input('S').send({ x: 21 });`;
  const result = spawnSync(process.execPath, ['--input-type=module', '-e', program], {
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(result).toMatchObject({ status: 0, stdout: '42\n' });
});

test('the example fits a line to each batch of each kiln', async () => {
  const folder = fileURLToPath(new URL('../../examples/kiln-trend', import.meta.url));
  const { stdout, stderr } = await millrace(folder, 'run trend.siddhi --input readings.csv');
  expect(stderr).toBe('');
  expect(jsonLines(stdout)).toEqual([
    { kiln: 'east', minute: 40, perMinute: 2.01, forecast: 741 },
    { kiln: 'west', minute: 40, perMinute: -0.5, forecast: 855 },
  ]);
});
