// A table in PostgreSQL: events a second through Millrace, against the bare client making one request at a time.
// It needs the server that .ci/install/brokers.sh installs.
import { compile } from 'millrace';
import pg from 'pg';
import { startPostgres } from '../test/integration/servers/postgres.js';

const ROWS = 100_000;
const CHUNK = 1000;
const MILLISECONDS = 1500;

const postgres = await startPostgres();
const app = await compile(`
  define stream Finds (k long); define stream Inserts (k long); define stream Counts (k long);
  @store(${postgres.store}) @PrimaryKey('k') define table T (k long, n long);
  from Finds join T on T.k == Finds.k select T.n insert into Found;
  from Inserts select k, 0L as n insert into T;
  from Counts select k, 1L as n update or insert into T set T.n = T.n + 1 on T.k == k;`);
await app.start();
const client = new pg.Client(postgres.connection);
await client.connect();
await client.query(`INSERT INTO t SELECT generate_series(1, ${ROWS}), 0; ANALYZE t`);

let newest = ROWS;
const fresh = () => ++newest;
const freshChunk = () => Array.from({ length: CHUNK }, fresh);
const known = () => 1 + Math.floor(Math.random() * ROWS);
const bare = (name, text, value) => () => client.query({ name, text, values: [value()] });

const WORKLOADS = {
  'join by key': [
    () => app.input('Finds').send({ k: known() }),
    bare('find', 'SELECT k, n FROM t WHERE k = $1', known),
  ],
  insert: [() => app.input('Inserts').send({ k: fresh() }), bare('insert', 'INSERT INTO t VALUES ($1, 0)', fresh)],
  'update or insert': [
    () => app.input('Counts').send({ k: known() }),
    bare('count', 'INSERT INTO t VALUES ($1, 1) ON CONFLICT (k) DO UPDATE SET n = t.n + 1', known),
  ],
  [`insert, in chunks of ${CHUNK}`]: [
    () => app.input('Inserts').sendBatch(freshChunk().map((k) => ({ k }))),
    bare('chunk', 'INSERT INTO t SELECT unnest($1::bigint[]), 0', freshChunk),
    CHUNK,
  ],
};

async function rateOf(step, events) {
  const start = performance.now();
  let steps = 0;
  for (; performance.now() - start < MILLISECONDS; steps++) await step();
  return Math.round((1000 * steps * events) / (performance.now() - start));
}

try {
  const rates = {};
  for (const [name, [ours, theirs, events = 1]] of Object.entries(WORKLOADS))
    rates[name] = { Millrace: await rateOf(ours, events), 'bare client': await rateOf(theirs, events) };
  console.table(rates);
} finally {
  await Promise.all([app.stop(), client.end()]);
  await postgres.stop();
}
