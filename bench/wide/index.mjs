// The wide benchmark: every built-in and operator, ranked by how far it is from a peer or a plain baseline.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { printMachine } from '../report.mjs';
import { inScratchFolder } from '../serving.mjs';
import { printResults } from './table.mjs';

const FAMILIES = ['window', 'aggregate', 'query', 'state', 'sql', 'format', 'stage', 'connector', 'cli', 'server'];
const ON_REQUEST = ['function', 'broker'];
/** They print tables of their own. */
const BROKER_SCRIPTS = { kafka: '../kafka.mjs', postgres: '../store.mjs' };

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Times the rows whose names hold all of the words. False if there is none, or one failed. */
export async function runWide(words) {
  const named = [...FAMILIES, ...ON_REQUEST].filter((family) => words[0] === family);
  printMachine();
  const results = [];
  for (const family of named.length > 0 ? named : FAMILIES) results.push(...(await measureFamily(family, words)));
  if (results.length > 0) printResults(results);

  const asked = named.includes('broker') ? Object.keys(BROKER_SCRIPTS) : [];
  const statuses = asked
    .filter((name) => words.slice(1).every((word) => name.includes(word)))
    .map((name) => spawnSync(process.execPath, [pathOf(BROKER_SCRIPTS[name])], { stdio: 'inherit' }).status);

  const isEmpty = results.length + statuses.length === 0;
  if (isEmpty) console.log(`No row has "${words.join('" and "')}" in its name.`);
  return !isEmpty && results.every(({ failure }) => !failure) && statuses.every((status) => status === 0);
}

function measureFamily(family, words) {
  if (process.stderr.isTTY) console.error(`Timing ${family}`);
  return inScratchFolder((cwd) => {
    // With V8's compiler and collector on the main thread, a busy machine cannot leave code unoptimised for longer.
    const args = ['--single-threaded', pathOf('worker.mjs'), family, ...words];
    const child = spawnSync(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'], encoding: 'utf8' });
    const results = child.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return child.status === 0 ? results : [...results, { name: family, failure: 'Its process failed' }];
  });
}
