// Times the command line as whole processes, side by side: `node bench/cli.mjs [ROWS]`.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROWS = Number(process.argv[2] ?? 3_000_000);
const ROUNDS = 5;
const STREAM = 'define stream Trades (ts long, symbol string, price double, volume long);';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const millrace = (...args) => [beside('../dist/cli/main.js'), 'run', ...args];

const JOBS = {
  'parse only': [beside('cli/parse.mjs'), 'millrace', 'trades.csv'],
  'parse only, papaparse': [beside('cli/parse.mjs'), 'papaparse', 'trades.csv'],
  filter: millrace('filter.siddhi', '--input', 'trades.csv'),
  'filter, with --time': millrace('filter.siddhi', '--input', 'trades.csv', '--time', 'ts'),
  'copy to CSV': millrace('copy.siddhi', '--input', 'trades.csv', '--format', 'csv'),
  'copy to JSON lines': millrace('copy.siddhi', '--input', 'trades.csv'),
  'node -e 0': ['-e', '0'],
  'one row': millrace('filter.siddhi', '--input', 'one.csv'),
};

function writeTrades(path, rows) {
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  writeFileSync(path, 'ts,symbol,price,volume\n');
  for (let first = 0; first < rows; first += 100_000) {
    const line = (_, index) =>
      `${1_767_225_600_000 + first + index},S${random(1000)},${random(100_000) / 100},${random(1000)}\n`;
    appendFileSync(path, Array.from({ length: Math.min(100_000, rows - first) }, line).join(''));
  }
}

function measure(args, cwd) {
  const start = performance.now();
  const options = { cwd, stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, ['--require', beside('cli/usage.cjs'), ...args], options);
  if (status !== 0) throw new Error(stderr);
  const wall = (performance.now() - start) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  return { wall, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

/** Processor time stands beside the time on the wall, because other work on the machine disturbs it far less. */
function report(runs) {
  function print(label, figure, note) {
    const [wall, cpu] = ['wall', 'cpu'].map((kind) =>
      figure((job) => Math.min(...runs[job].map((run) => run[kind]))).toFixed(2),
    );
    console.log(`${label.padEnd(24)} ${wall.padStart(6)} wall ${cpu.padStart(6)} cpu   ${note}`);
  }
  for (const job of Object.keys(runs)) {
    print(job, (seconds) => seconds(job), `${Math.round(Math.max(...runs[job].map((run) => run.megabytes)))} MB`);
  }
  console.log();
  print('filter / parse only', (seconds) => seconds('filter') / seconds('parse only'), 'target: at most 1.5');
  print(
    'papaparse / parse only',
    (seconds) => seconds('parse only, papaparse') / seconds('parse only'),
    'target: above 1',
  );
  print('one row - node -e 0', (seconds) => seconds('one row') - seconds('node -e 0'), 'target: under 0.3');
}

const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
try {
  writeTrades(join(folder, 'trades.csv'), ROWS);
  writeTrades(join(folder, 'one.csv'), 1);
  writeFileSync(join(folder, 'filter.siddhi'), `${STREAM} from Trades[price > 950 and volume > 500] insert into Out;`);
  writeFileSync(join(folder, 'copy.siddhi'), `${STREAM} from Trades insert into Out;`);

  const runs = Object.fromEntries(Object.keys(JOBS).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, args] of Object.entries(JOBS)) runs[name].push(measure(args, folder));
  }
  const size = Math.round(statSync(join(folder, 'trades.csv')).size / 1e6);
  console.log(`${ROWS} rows, ${size} MB. The least time of ${ROUNDS} runs, and the most memory in any.\n`);
  report(runs);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
