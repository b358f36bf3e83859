// Scores forests of 100 trees with Millrace, one event at a time, and with scikit-learn, all rows in one call.
//
//   PYTHON=path/to/python node bench/models.mjs [FOLDER]
//
// Python needs scikit-learn, pandas and sklearn2pmml, which needs Java. A FOLDER keeps the forests for later runs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from 'millrace';

const TRAINER = fileURLToPath(new URL('forest.py', import.meta.url));
const [kept] = process.argv.slice(2);
const folder = kept ?? mkdtempSync(join(tmpdir(), 'millrace-forests-'));
mkdirSync(folder, { recursive: true });

async function cpuSeconds(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

async function compare(kind) {
  const results = join(folder, `${kind}.json`);
  if (!existsSync(results))
    execFileSync(process.env.PYTHON ?? 'python3', [TRAINER, folder, kind], { stdio: 'inherit' });
  const { rows, predictions, seconds, nodes } = JSON.parse(readFileSync(results, 'utf8'));
  const attributes = Object.keys(rows[0]).map((name) => `${name} double`);
  let app;
  const loading = await cpuSeconds(async () => {
    app = await compile(`define stream In (${attributes});
      from In#ml:predict('${join(folder, `${kind}.pmml`)}', 'double') select y insert into Out;`);
  });
  const ours = [];
  app.on('Out', ({ y }) => ours.push(y));
  await app.start();
  const input = app.input('In');
  const rounds = [];
  for (let round = 0; round < 5; round++) {
    ours.length = 0;
    rounds.push(
      await cpuSeconds(() => {
        for (const row of rows) input.send(row);
      }),
    );
  }
  const differing = predictions.filter((value, index) => !(Math.abs(value - ours[index]) <= 1e-6)).length;
  if (differing > 0) process.exitCode = 1;
  const best = Math.min(...rounds);
  return {
    forest: kind,
    nodes,
    'load, s': Number(loading.toFixed(2)),
    'Millrace, rows/s': Math.round(rows.length / best),
    'scikit-learn, rows/s': Math.round(rows.length / seconds),
    ratio: Number((seconds / best).toFixed(2)),
    differing,
  };
}

console.table([await compare('classifier'), await compare('regressor')]);
if (!kept) rmSync(folder, { recursive: true });
