// Times `millrace test` on a project of 20 functions, made by `millrace init` and `millrace new`.
//
//   node bench/workflow.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const TARGET_SECONDS = 3;
const TRIALS = 3;
/** With the scalar that `init` writes, these make 20. */
const KINDS = { scalar: 7, aggregate: 6, table: 2, window: 2, streamProcessor: 2 };

const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));

function timed(...args) {
  const start = performance.now();
  const output = execFileSync(process.execPath, [MAIN, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  return { seconds: (performance.now() - start) / 1000, output };
}

const report = (what, seconds, more = '') => console.log(`${what.padEnd(6)} ${seconds.toFixed(2)} s  ${more}`);

try {
  report('init', timed('init', '.').seconds);
  const made = Object.entries(KINDS).flatMap(([kind, count]) =>
    Array.from({ length: count }, (_, index) => timed('new', kind, `${kind}s:f${index}`).seconds),
  );
  report('new', Math.min(...made));
  const [best] = Array.from({ length: TRIALS }, () => timed('test')).sort((a, b) => a.seconds - b.seconds);
  report('test', best.seconds, `${best.output.trim().split('\n').at(-1)}; the target is ${TARGET_SECONDS} s`);
  report('pack', timed('pack').seconds);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
