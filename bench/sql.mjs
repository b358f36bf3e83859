// Times SQL beside AlaSQL and DuckDB, on one worker and two, past its memory budget, and on real data.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runProcess } from './measure.mjs';
import { benchCommand } from './options.mjs';
import { formatRatio, printHeader, printMachine, printRow } from './report.mjs';
import { QUERIES, trades } from './sql/data.mjs';

const MB = 2 ** 20;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const ms = (time) => `${time.toFixed(0)} ms`;
const megabytes = (bytes) => `${(bytes / MB).toFixed(0)} MB`;

const PARTS = { engines, workers, spill, flights };
const command = benchCommand(Object.keys(PARTS), { rounds: 1, events: 2_000_000 })
  .option('--cpu', 'compare the engines by processor time, which a busy machine disturbs less')
  .parse();
const { rounds, events, cpu } = command.opts();
const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
const spillFolder = join(folder, 'spill');
mkdirSync(spillFolder);

printMachine();
try {
  for (const name of command.processedArgs[0]) await PARTS[name]();
} finally {
  rmSync(folder, { recursive: true });
}

function check(holds, problem) {
  if (holds) return;
  console.error(problem);
  process.exitCode = 1;
}

function installPeers() {
  if (!existsSync(here('sql/peers/node_modules')))
    execSync('npm install --no-package-lock --omit=optional --ignore-scripts', {
      cwd: here('sql/peers'),
      stdio: ['ignore', 2, 2],
    });
}

function engines() {
  installPeers();
  const [ours, alasql, duckdb] = ['millrace', 'alasql', 'duckdb'].map((engine) =>
    runProcess(process.execPath, [here('sql/engine.mjs')], { engine, rows: events, cpu }),
  );
  printHeader(`${events} rows`, [
    'Millrace',
    'first run',
    'AlaSQL',
    'first run',
    'DuckDB',
    'over AlaSQL',
    'over DuckDB',
  ]);
  for (const [name, { targets }] of Object.entries(QUERIES)) {
    const { best, first, outcome } = ours[name];
    const peers = { alasql: alasql[name], duckdb: duckdb[name] };
    const times = [best, first, peers.alasql.best, peers.alasql.first, peers.duckdb.best];
    printRow(name, [...times.map(ms), ...Object.values(peers).map((peer) => formatRatio(peer.best / best))]);
    for (const [engine, peer] of Object.entries(peers)) {
      check(peer.outcome === outcome, `${name}: ${engine} gave ${peer.outcome}, and Millrace ${outcome}`);
      check(peer.best / best >= (targets[engine] ?? 0), `${name}: the target is ${targets[engine]}x ${engine}`);
    }
  }
}

/** The best of some whole runs of `millrace sql`. */
function runSql(sql, ...flags) {
  const args = [
    '--require',
    here('cli/usage.cjs'),
    here('../dist/cli/main.js'),
    'sql',
    sql,
    '--format',
    'csv',
    ...flags,
  ];
  const runs = Array.from({ length: rounds }, () => {
    const start = performance.now();
    const env = { ...process.env, TMPDIR: spillFolder, TEMP: spillFolder };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${sql} failed: ${stderr}`);
    return { time: performance.now() - start, peak: JSON.parse(stderr).maxRSS * 1024, stdout };
  });
  return runs.reduce((best, next) => (next.time < best.time ? next : best));
}

async function tradesFile(count) {
  function* chunks() {
    let text = 'id,symbol,price,volume,customer,note\n';
    for (const trade of trades(count)) {
      text += `${Object.values(trade).join()},order ${trade.customer} of ${trade.id} at ${trade.price}\n`;
      if (text.length < MB) continue;
      yield text;
      text = '';
    }
    yield text;
  }
  const path = join(folder, `trades-${count}.csv`);
  if (!existsSync(path)) await writeFile(path, chunks());
  return path;
}

function compareWorkers(name, sql, ...flags) {
  const [one, two] = ['1', '2'].map((count) => runSql(sql, '--workers', count, ...flags));
  printRow(name, [ms(one.time), ms(two.time), formatRatio(one.time / two.time)]);
  check(one.stdout === two.stdout, `${name}: two workers gave other rows than one`);
}

async function workers() {
  const path = await tradesFile(events);
  printHeader(`${megabytes(statSync(path).size)} of CSV`, ['1 worker', '2 workers', 'gain']);
  compareWorkers('group', 'SELECT symbol, count(*), sum(price) FROM t GROUP BY symbol', '--table', `t=${path}`);
  compareWorkers('filter', "SELECT id FROM t WHERE note LIKE '% 777 %'", '--table', `t=${path}`);
}

async function spill() {
  const path = await tradesFile(events);
  const budget = Math.floor(statSync(path).size / 10 / MB);
  const flags = ['--table', `t=${path}`, '--workers', '1', '--memory', `${budget}MB`];
  const queries = {
    'scan alone': 'SELECT max(note), max(symbol), sum(id + price + volume + customer) FROM t',
    'group by': 'SELECT count(*), sum(total) FROM (SELECT note, sum(price) AS total FROM t GROUP BY note) g',
    sort: 'SELECT * FROM t ORDER BY price, note',
  };
  printHeader(`budget ${budget} MB`, ['input', 'time', 'peak memory', 'over budget', 'files left']);
  for (const [name, sql] of Object.entries(queries)) {
    const { time, peak } = runSql(sql, ...flags, '--output', 'result.csv');
    const left = readdirSync(spillFolder).length;
    printRow(name, [
      megabytes(statSync(path).size),
      ms(time),
      megabytes(peak),
      megabytes(peak - budget * MB),
      String(left),
    ]);
    check(left === 0, `${name} left temporary files`);
  }
}

function flights() {
  installPeers();
  printHeader('flights-3m.parquet', ['1 worker', '2 workers', 'gain']);
  compareWorkers(
    "a user's aggregate",
    'SELECT origin, count(*) AS flights, onTimeShare(delay) AS onTime FROM t GROUP BY origin ORDER BY flights DESC LIMIT 10',
    ...['--table', `t=${here('sql/peers/node_modules/vega-datasets/data/flights-3m.parquet')}`],
    ...['--functions', here('sql/on-time-share.ts')],
  );
}
