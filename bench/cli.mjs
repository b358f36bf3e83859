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
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--require', beside('cli/peak-memory.cjs'), ...args],
    options,
  );
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr) / 1e6 };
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
  const seconds = (name) => Math.min(...runs[name].map((run) => run.seconds));
  const megabytes = (name) => Math.round(Math.max(...runs[name].map((run) => run.megabytes)));

  const size = Math.round(statSync(join(folder, 'trades.csv')).size / 1e6);
  console.log(`${ROWS} rows, ${size} MB. The fastest of ${ROUNDS} runs, and the most memory in any.\n`);
  for (const name of Object.keys(JOBS)) {
    console.log(
      `${name.padEnd(22)} ${seconds(name).toFixed(2).padStart(6)} s ${String(megabytes(name)).padStart(5)} MB`,
    );
  }
  console.log(`\nfilter / parse only: ${(seconds('filter') / seconds('parse only')).toFixed(2)} (target: at most 1.5)`);
  console.log(
    `papaparse / parse only: ${(seconds('parse only, papaparse') / seconds('parse only')).toFixed(2)} (target: above 1)`,
  );
  console.log(`one row - node -e 0: ${(seconds('one row') - seconds('node -e 0')).toFixed(2)} s (target: under 0.3 s)`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
