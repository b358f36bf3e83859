// Times whole processes side by side: a five-stage pipeline over JSON lines, and a script that only parses and prints them.
//
//   node bench/pipeline.mjs [RECORDS] [RUNS]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [records = 1_000_000, runs = 3] = process.argv.slice(2).map(Number);
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

const FILES = {
  'usage.cjs': `process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    require('node:fs').writeSync(3, String((user + system) / 1e6));
  });`,
  'plain.mjs': `import { createReadStream, openSync, writeSync } from 'node:fs';
    const out = openSync('plain.jsonl', 'w');
    let rest = '';
    for await (const chunk of createReadStream('in.jsonl', 'utf8')) {
      const lines = (rest + chunk).split('\\n');
      rest = lines.pop();
      let text = '';
      for (const line of lines) text += JSON.stringify(JSON.parse(line)) + '\\n';
      writeSync(out, text);
    }`,
  'five.yaml': `stages:
  - read: in.jsonl
  - drop: \${record:value('/status') == 'test'}
  - set:
      /total: \${record:value('/price') * record:value('/quantity')}
      /customer/country: \${str:toUpper(record:value('/customer/country'))}
  - convert: { /zip: long }
  - rename: { /note: /comment }
  - remove: /session
  - write: five.jsonl`,
  'in.jsonl': Array.from({ length: records }, (_, id) => `${JSON.stringify(orderOf(id))}\n`).join(''),
};

function orderOf(id) {
  return {
    id,
    status: id % 100 === 0 ? 'test' : 'paid',
    session: `s-${(id * 7919).toString(36)}`,
    price: (id % 9973) / 100,
    quantity: 1 + (id % 7),
    zip: `${10_000 + (id % 80_000)}`,
    note: `Order ${id}, to be left at the door`,
    customer: { name: `Customer ${id % 5000}`, country: ['de', 'fr', 'jp'][id % 3] },
    tags: ['web', 'returning'],
  };
}

const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));

function processorSeconds(args, output) {
  rmSync(join(folder, output), { force: true });
  const options = { cwd: folder, stdio: ['ignore', 'ignore', 'pipe', 'pipe'], encoding: 'utf8' };
  const child = spawnSync(process.execPath, ['--require', './usage.cjs', ...args], options);
  if (child.status !== 0) throw new Error(child.stderr);
  return Number(child.output[3]);
}

try {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const trials = Array.from({ length: runs }, () => [
    processorSeconds(['plain.mjs'], 'plain.jsonl'),
    processorSeconds([MAIN, 'run', 'five.yaml'], 'five.jsonl'),
  ]);
  const [plain, five] = [0, 1].map((side) => Math.min(...trials.map((trial) => trial[side])));
  const megabytes = Math.round(statSync(join(folder, 'in.jsonl')).size / 1e6);
  console.log(`${records} records, ${megabytes} MB; processor seconds, the least of ${runs} runs`);
  console.log(`parse and print  ${plain.toFixed(2)}`);
  console.log(`five stages      ${five.toFixed(2)}  (${(five / plain).toFixed(2)} times)`);
} finally {
  rmSync(folder, { recursive: true });
}
