import { once } from 'node:events';
import { createServer } from 'node:net';
import { Decimal, source } from 'millrace/sdk';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { eventually, numbers, running, shopWith } from './servers/apps.js';
import { startPostgres } from './servers/postgres.js';
import { HOST } from './servers/server.js';

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

test("it uses a table that exists, and sees other clients' changes", async () => {
  await postgres.sql(`CREATE SCHEMA shop;
    CREATE TABLE shop."Stock" (id uuid PRIMARY KEY, "Name" varchar(5), amount int, price numeric(30, 2), seen timestamp, extra int DEFAULT 7)`);
  const { app, errors } = await running(`@store(${postgres.store}, table.name='shop.Stock')
    define table T (id string, Name string, Amount long, price decimal, seen timestamp);`);
  const id = '0b3b2f0e-5c58-4f0e-9d55-1f6f4a1f7b11';
  await postgres.sql(
    `INSERT INTO shop."Stock" VALUES ($1, 'nut', 3, 12345678901234567890.25, '1970-01-01 00:00:01.0005')`,
    [id],
  );
  const row = { id, Name: 'nut', Amount: 3, price: new Decimal('12345678901234567890.25'), seen: new Date(1000) };
  expect(app.query(`from T on id == '${id}' and seen == 1000 select *`)).toEqual([row]);
  expect(app.query("from T on id == 'no uuid' select *")).toEqual([]);

  app.query('update T set T.Amount = T.Amount + 1 on T.seen <= 1000');
  app.query("update T set T.Name = 'too long' on T.Amount == 4");
  expect(await postgres.sql('SELECT "Name", amount, extra FROM shop."Stock"')).toEqual([
    { Name: 'nut', amount: 4, extra: 7 },
  ]);
  expect(errors).toEqual([expect.stringMatching(/^Table T: value too long/)]);
});

test('conditions are tested by the server', async () => {
  // Reading a row whose n is 0 fails, so a query succeeds only if that row is never fetched.
  await postgres.sql('CREATE VIEW shares AS SELECT n, 100 / n AS share FROM generate_series(0, 1000) n');
  const { app } = await running(`@store(${postgres.store}) define table Shares (n int, share int);`);
  expect(app.query('from Shares on (n == 4 or n >= 1000) and share % 5 == 0 select share')).toEqual([
    { share: 25 },
    { share: 0 },
  ]);
  expect(() => app.query('from Shares select share')).toThrow('division by zero');
});

test('names and values stay text', async () => {
  const name = 'x"; drop table kept; --';
  const value = "'); DROP TABLE kept; -- $1 \\";
  await postgres.sql('CREATE TABLE kept ()');
  const { app, errors } = await running(`@store(${postgres.store}, table.name='${name}') @index('select')
    define table T (\`select\` string, tags array<string>);`);
  app.input('T').send({ select: value, tags: [value] });
  app.input('T').send({ select: 'a\0b' });
  expect(app.query(`from T on \`select\` == """${value}""" select tags`)).toEqual([{ tags: [value] }]);
  expect(await postgres.sql(`SELECT "select" FROM ${pg.escapeIdentifier(name)}`)).toEqual([{ select: value }]);
  expect(await postgres.sql('SELECT FROM kept')).toEqual([]);
  expect(errors).toEqual([expect.stringContaining('select: PostgreSQL cannot hold')]);
});

test('an update is worked out again if another client changes the row first', async () => {
  const { app, errors } = await running(`@store(${postgres.store}) define table Counter (n long);`);
  app.input('Counter').send({ n: 0 });
  const other = new pg.Client(postgres.connection);
  await other.connect();
  await other.query('BEGIN; UPDATE counter SET n = n + 10');
  // It commits once the app, which blocks this thread, is waiting for the row.
  const committed = other.query(`DO $$ BEGIN
    WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) LOOP PERFORM pg_sleep(0.01); END LOOP; END $$; COMMIT`);
  app.query('update Counter set Counter.n = Counter.n + 1 on true');
  await committed;
  await other.end();
  expect([app.query('from Counter select n'), errors]).toEqual([[{ n: 11 }], []]);
});

test('it verifies the server on request, and no message holds the password', async () => {
  const start = (parameters, password = postgres.password) =>
    running(`@store(type='rdbms', jdbc.url='${postgres.url}?${parameters}', username='mill', password='${password}')
      define table Secure (n int);`);
  await start(`sslmode=verify-full&sslrootcert=${postgres.certificate}`);
  await expect(start('ssl=true')).rejects.toThrow(/The rdbms store of Secure did not open: .*self.signed/);
  const { message } = await start('sslmode=require', 'hunter2').catch((error) => error);
  expect(message).toContain('password authentication failed');
  expect(message).not.toContain('hunter2');
});

test('a server that stays away makes error records, and is used again once it is back', async () => {
  const { app, errors } = await running(`@store(${postgres.store}, retry.timeout='0') define table Patient (n int);`);
  await postgres.halt();
  app.input('Patient').send({ n: 1 });
  await postgres.resume();
  app.input('Patient').send({ n: 2 });
  expect(errors).toEqual([expect.stringMatching(/^Table Patient: PostgreSQL at 127.0.0.1:\d+ failed/)]);
  expect(app.query('from Patient select n')).toEqual([{ n: 2 }]);
});

test('a replay writes nothing twice, and reads what the first run read', async () => {
  const text = `define stream Visits (page string);
    @store(${postgres.store}) define table Pages (page string, n long);
    @store(${postgres.store}) define table Firsts (page string, id string);
    from Visits[not (Pages.page == page in Pages)] select page, UUID() as id insert into Firsts;
    from Visits select page, 1L as n update or insert into Pages set Pages.n = Pages.n + 1 on Pages.page == page;
    from Visits join Pages on Pages.page == Visits.page select Pages.n insert into Counts;`;
  const visit = ({ app }, pages) => {
    const counts = [];
    const stop = app.on('Counts', ({ n }) => counts.push(n));
    for (const page of pages) app.input('Visits').send({ page });
    stop();
    return counts;
  };
  const first = await running(text);
  first.app.journal.mark();
  visit(first, 'ab');
  const [restore, mark] = [first.app.snapshot(), first.app.journal.mark()];
  first.app.journal.release(mark);
  first.app.journal.aside(() => first.app.query('from Pages select n'));
  expect(visit(first, 'acca')).toEqual([2, 1, 2, 3]);

  // The log holds two more events than the first run got to, and the second run is cut short as well.
  const replay = () => running(text, { restore, before: (app) => app.journal.replayFrom(mark) });
  expect(visit(await replay(), 'accad')).toEqual([2, 1, 2, 3, 1]);
  const last = await replay();
  expect(visit(last, 'accada')).toEqual([2, 1, 2, 3, 1, 4]);
  last.app.journal.endReplay();
  expect(visit(last, 'a')).toEqual([5]);
  expect(last.app.query('from Firsts select page').map(({ page }) => page)).toEqual([...'abcd']);

  last.app.journal.release(last.app.journal.mark());
  expect(await postgres.sql('SELECT FROM millrace_receipts WHERE writer = $1', [mark.writer])).toEqual([]);
});

test('a new version takes over with its tables, or is refused if a store does not open', async () => {
  const text = (factor, more = '') => `define stream In (n int); @store(${postgres.store}) define table Scaled (n int);
    from In select n * ${factor} as n insert into Scaled; ${more}`;
  const { app } = await running(text(2));
  app.input('In').send({ n: 1 });
  await app.replace(text(3));
  await expect(
    app.replace(text(4, `@store(${postgres.store}, table.name='scaled') define table Other (m int);`)),
  ).rejects.toThrow('has no column "m"');
  app.input('In').send({ n: 1 });
  expect(await postgres.sql('SELECT n FROM scaled ORDER BY n')).toEqual([{ n: 2 }, { n: 3 }]);
});

test('a dry run tries its stores, and creates no table', async () => {
  const text = 'define stream In (n int);';
  const { app } = await running(text);
  const dryRun = (name) =>
    app.replace(`${text} @store(${postgres.store}, table.name='${name}') @index('n') define table T (n int);`, {
      dryRun: true,
    });
  await dryRun('tried');
  expect(await postgres.sql("SELECT to_regclass('tried') AS found")).toEqual([{ found: null }]);
  await expect(dryRun('nowhere.tried')).rejects.toThrow('schema "nowhere" does not exist');
  await expect(dryRun('pg_catalog.pg_class')).rejects.toThrow('has no column "n"');
});

test('a refused replacement creates no table', async () => {
  const counting = (size) => `define stream In (n int);
    @info(name='q') from In#window.length(${size}) select count() as c insert into Out;`;
  const stored = (name) => `@store(${postgres.store}, table.name='${name}') define table T${name.length} (n int);`;
  const { app } = await running(counting(2));
  app.input('In').send({ n: 1 });
  await expect(app.replace(counting(3) + stored('refused'))).rejects.toThrow('query q');
  await expect(app.replace(counting(2) + stored('refused') + stored('nowhere.t'))).rejects.toThrow('does not exist');
  expect(await postgres.sql("SELECT to_regclass('refused') AS found")).toEqual([{ found: null }]);
});

test('under serve an outage is reported as one, and no event is blamed for it', async () => {
  // The app waits for longer than its limit on one event.
  const server = await shopWith().serve(['--app-timeout', '1s']);
  await server.ok(
    'PUT /api/apps/a',
    `define stream In (n int); @store(${postgres.store}, retry.timeout='2') define table Waited (n int);
    from In insert into Waited;`,
  );
  const send = (n) => server.call('POST /api/apps/a/streams/In', [{ n }], { headers: { 'idempotency-key': n } });
  const status = async () => (await server.ok('GET /api/apps/a/status')).status;
  await send(1);
  await postgres.halt();
  try {
    expect(await send(2)).toMatchObject({
      status: 503,
      text: expect.stringMatching(/waits for a store. PostgreSQL at/),
    });
    await eventually(async () =>
      expect(await status()).toMatchObject({ state: 'failed', problem: expect.stringContaining('PostgreSQL at') }),
    );
  } finally {
    await postgres.resume();
  }
  await eventually(async () => expect((await send(2)).body).toEqual({ accepted: 1, duplicate: true }));
  expect(await postgres.sql('SELECT n FROM waited ORDER BY n')).toEqual([{ n: 1 }, { n: 2 }]);
  expect([(await status()).errorRecords, server.log()]).toEqual([0, expect.not.stringContaining('stuck')]);
});

test('each write is made once when PostgreSQL and the server are killed, under run and under serve', async () => {
  const flow = (name) => `define stream In (n int);
    @store(${postgres.store}, table.name='${name}_log') define table Log (n int);
    @store(${postgres.store}, table.name='${name}_sum') define table Sum (total long);
    from In insert into Log;
    from In select convert(n, 'long') as total update or insert into Sum set Sum.total = Sum.total + total on true;`;
  const written = async (name) =>
    (await postgres.sql(`SELECT count(*)::int AS rows, (SELECT total::int FROM ${name}_sum) FROM ${name}_log`))[0];
  const reached = (name, count) => eventually(async () => expect((await written(name)).rows).toBeGreaterThan(count));
  const events = numbers(0, 600).map((n) => ({ n }));
  const shop = shopWith({
    'app.siddhi': flow('ran'),
    'in.jsonl': events.map((event) => JSON.stringify(event)).join('\n'),
  });

  let server = await shop.serve();
  await server.ok('PUT /api/apps/flow', flow('served'));
  const run = shop.start(['run', 'app.siddhi', '--input', 'In=in.jsonl']);
  await reached('ran', 0);
  server.open('POST /api/apps/flow/streams/In', events);
  await reached('served', 0);
  await postgres.restart();
  // It has gone on since the restart, unless it was quick enough to be done.
  await reached('served', Math.min((await written('served')).rows, events.length - 1));
  await server.stop('SIGKILL');
  server = await shop.serve();
  await eventually(() => server.ok('POST /api/apps/flow/query', 'from Sum select total'));

  expect(await run.exit).toBe(0);
  for (const name of ['ran', 'served']) expect(await written(name)).toEqual({ rows: 600, total: (600 * 599) / 2 });
});

test('a first deploy leaves no table if it is a dry run, or however late it is refused', async () => {
  const taken = createServer().listen(0, HOST);
  onTestFinished(() => taken.close());
  await once(taken, 'listening');
  const listener = `@source(type='http', receiver.url='http://${HOST}:${taken.address().port}/in')`;
  const server = await shopWith({ file: '' }).serve();
  const deploy = (more, query = '') =>
    server.call(`PUT /api/apps/a${query}`, `@store(${postgres.store}) define table Early (n int); ${more}`);
  const refusals = {
    'store of Late': `@store(${postgres.store}, table.name='nowhere.t') define table Late (n int);`,
    'sink of Out': "@sink(type='file', file.uri='file/out.json') define stream Out (n int);",
    'source of In': `${listener} define stream In (n int);`,
  };
  for (const [part, text] of Object.entries(refusals))
    expect((await deploy(text)).text).toContain(`${part} did not open`);
  expect((await deploy('', '?dryRun=true')).body).toMatchObject({ dryRun: true, outcome: 'created' });
  expect(await postgres.sql("SELECT to_regclass('early') AS found")).toEqual([{ found: null }]);
});

test('a source that connected before the table was made is opened once, and fills it', async () => {
  let opened = 0;
  const one = source({ name: 'one', open: () => void opened++, run: (ctx) => ctx.emit({ n: 1 }) });
  const { app } = await running(
    `@source(type='one') define stream In (n int); @store(${postgres.store}) define table Filled (n int);
    from In insert into Filled;`,
    { functions: [one] },
  );
  await app.sourcesEnded();
  expect([opened, await postgres.sql('SELECT n FROM filled')]).toEqual([1, [{ n: 1 }]]);
});
