// Whole commands, start-up included, against a script that only parses and prints the records, or one that asks DuckDB.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { visits } from '../data.mjs';
import { VISITS } from '../streams.mjs';
import { remembered } from '../timing.mjs';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const MAIN = pathOf('../../../dist/cli/main.js');

const FILES = {
  'copy.siddhi': `${VISITS} from S insert into Out;`,
  'session.siddhi': `${VISITS} from S#window.session(1 sec, visitor) select visitor, sum(amount) as total group by visitor insert into Out;`,
  'five.yaml': `stages:
  - drop: \${record:value('/item') == 0}
  - set:
      /total: \${record:value('/amount') * record:value('/item')}
      /region: \${str:toUpper(record:value('/region'))}
  - convert: { /item: long }
  - rename: { /note: /comment }
  - remove: /paid`,
  'plain.mjs': `import { createReadStream, writeSync } from 'node:fs';
    let rest = '';
    for await (const chunk of createReadStream(process.argv[2], 'utf8')) {
      const lines = (rest + chunk).split('\\n');
      rest = lines.pop();
      writeSync(1, lines.map((line) => JSON.stringify(JSON.parse(line)) + '\\n').join(''));
    }`,
  'duck.mjs': `import { DuckDBInstance } from ${JSON.stringify(import.meta.resolve('@duckdb/node-api'))};
    const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
    console.log((await connection.runAndReadAll(process.argv[2])).getRowObjects());`,
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(name, text);

const fileOf = remembered((count) => {
  writeFileSync(
    `${count}.jsonl`,
    visits(count)
      .map((visit) => `${JSON.stringify(visit)}\n`)
      .join(''),
  );
  return `${count}.jsonl`;
});

function processCost(args) {
  const options = { stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' };
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--require', pathOf('../../cli/usage.cjs'), ...args],
    options,
  );
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime } = JSON.parse(stderr.slice(stderr.lastIndexOf('{')));
  return 1000 * (userCPUTime + systemCPUTime);
}

const plainCost = remembered((count) => processCost(['plain.mjs', fileOf(count)]));
const labelled = (name, count) => `${name}, ${count.toLocaleString('en')} rows`;

const runRow = (name, count, ...args) => ({
  name: labelled(name, count),
  unit: 'run',
  measure: () => processCost([MAIN, 'run', ...args, '--input', fileOf(count)]),
  baseline: { name: 'parse and print', measure: () => plainCost(count) },
});

function sqlRow(count) {
  const query = () => `SELECT region, avg(tip) FROM '${fileOf(count)}' GROUP BY region`;
  return {
    name: labelled('sql', count),
    unit: 'run',
    measure: () => processCost([MAIN, 'sql', query(), '--workers', '1']),
    baseline: { name: 'DuckDB', measure: () => processCost(['duck.mjs', query()]) },
  };
}

const [SMALL, LARGE] = [10, 300_000];

export const rows = [
  ...[SMALL, LARGE].flatMap((count) => [
    runRow('copy to JSON lines', count, 'copy.siddhi'),
    runRow('five stages', count, 'five.yaml'),
    sqlRow(count),
  ]),
  runRow('copy to CSV', LARGE, 'copy.siddhi', '--format', 'csv'),
  runRow('sessions', LARGE, 'session.siddhi', '--time', 'ts'),
];
