// What ten times the input costs, as whole processes: `node bench/growth.mjs [WORD]`.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const list = (count, item, separator = ',') => Array.from({ length: count }, (_, index) => item(index)).join(separator);
const lines = (count, line) => `${list(count, line, '\n')}\n`;

const STREAM = 'define stream S (k string, v long);\n';
const pairs = (rows, keys) => `k,v\n${lines(rows, (row) => `k${row % keys},${row}`)}`;
const wideCsv = (columns) => `${list(columns, (n) => `c${n}`)}\n${lines(200, (row) => list(columns, (n) => row + n))}`;
const wideJson = (columns) => lines(200, (row) => `{${list(columns, (n) => `"c${n}":${row + n}`)}}`);
const wideApp = (columns) =>
  `define stream S (${list(columns, (n) => `c${n} long`)}); from S#window.length(10) insert into Out;`;
const longJson = (size) => lines(10, () => `{"k":"${'x'.repeat(size)}","v":1}`);
const STAGE = 'stages:\n  - set: { /seen: true }\n';

const run = (app, data, file = 'in.csv') => [{ 'app.siddhi': app, [file]: data }, 'run', 'app.siddhi', '-i', file];
const sql = (query, data, file = 'in.csv') => [{ 'q.sql': query, [file]: data }, 'sql', 'q.sql', `--table=t=${file}`];
const flow = (yaml, data, file = 'in.csv') => [{ 'flow.yaml': yaml, [file]: data }, 'run', 'flow.yaml', '-i', file];
const GROUPED = `${STREAM}from S#window.length(1000) select k, sum(v) as s group by k having s < 0 insert into Out;`;
const KEYED = `${STREAM}partition with (k of S) begin from S select sum(v) as s having s < 0 insert into Out; end;`;

/** What grows, its usual size, and the files and arguments for a size. */
const JOBS = [
  ['Start-up alone', 1, () => run(`${STREAM}from S insert into Out;`, pairs(1, 1))],
  [
    'App: terms of a filter',
    500,
    (n) => run(`${STREAM}from S[${list(n, (i) => `k == 'name ${i}'`, ' or ')}] insert into Out;`, pairs(1, 1)),
  ],
  [
    'App: queries',
    100,
    (n) => {
      const query = (i) => `from S[v > ${i}]#window.length(9) select k, sum(v) as s group by k insert into Out;`;
      return run(STREAM + lines(n, query), pairs(1, 1));
    },
  ],
  ['App: columns', 200, (n) => run(wideApp(n), wideCsv(n))],
  ['App: characters of a record', 500_000, (n) => run(`${STREAM}from S insert into Out;`, longJson(n), 'in.jsonl')],
  ['App: rows', 200_000, (n) => run(GROUPED, pairs(n, 1000))],
  ['App: partition keys', 20_000, (n) => run(KEYED, pairs(n, n))],
  [
    'SQL: statements',
    100,
    (n) =>
      sql(
        lines(n, (i) => `SELECT sum(v + ${i}) FROM t;`),
        pairs(1, 1),
      ),
  ],
  ['SQL: CSV columns', 200, (n) => sql('SELECT * FROM t', wideCsv(n))],
  ['SQL: JSON members', 200, (n) => sql('SELECT * FROM t', wideJson(n), 'in.jsonl')],
  ['SQL: characters of a cell', 500_000, (n) => sql('SELECT * FROM t', `k\n${lines(10, () => 'x'.repeat(n))}`)],
  ['SQL: rows', 200_000, (n) => sql('SELECT k, sum(v) FROM t GROUP BY k', pairs(n, 1000))],
  ['SQL: groups', 20_000, (n) => sql('SELECT k, sum(v) FROM t GROUP BY k', pairs(n, n))],
  [
    'Pipeline: stages',
    40,
    (n) => flow(`stages:\n${lines(n, (i) => `  - set: { /f${i}: "\${${i} + 1}" }`)}`, pairs(1, 1)),
  ],
  ['Pipeline: columns', 200, (n) => flow(STAGE, wideCsv(n))],
  ['Pipeline: characters of a record', 500_000, (n) => flow(STAGE, longJson(n), 'in.jsonl')],
  ['Pipeline: rows', 50_000, (n) => flow(STAGE, pairs(n, 1000))],
];

function measure([files, ...args]) {
  const cwd = mkdtempSync(join(tmpdir(), 'millrace-growth-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const command = ['--require', beside('cli/usage.cjs'), beside('../dist/cli/main.js'), ...args];
    const options = { cwd, stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' };
    const { status, stderr } = spawnSync(process.execPath, command, options);
    if (status !== 0) throw new Error(stderr);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.slice(stderr.lastIndexOf('{')));
    return `${((userCPUTime + systemCPUTime) / 1e6).toFixed(2)} s, ${Math.round(maxRSS / 1024)} MB`;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

console.log('| What grows | Usual size | Processor time, peak memory | At ten times the size |\n|---|--:|--:|--:|');
for (const [name, size, job] of JOBS.filter(([name]) => name.includes(process.argv[2] ?? '')))
  console.log(`| ${name} | ${size.toLocaleString('en')} | ${measure(job(size))} | ${measure(job(10 * size))} |`);
