// Builds and starts the Java drivers for Siddhi and Esper.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runProcess } from './measure.mjs';
import { drawTrades } from './trades.mjs';

const PROJECT = fileURLToPath(new URL('peers', import.meta.url));

// Unless the heap is touched beforehand, page faults land in the timed slices.
const JVM_FLAGS = ['-Xms2g', '-Xmx2g', '-Xmn512m', '-XX:+UseParallelGC', '-XX:+AlwaysPreTouch'];

// On Windows, Maven is a batch file.
const runTool = (command, args) =>
  spawnSync(command, args, { cwd: PROJECT, encoding: 'utf8', shell: process.platform === 'win32' });

/** The first program that the peers need and that is not installed, if any. */
export function missingTool() {
  return ['java', 'mvn'].find((command) => runTool(command, ['-version']).status !== 0);
}

/** Compiles the drivers, downloading the engines on first use, and returns a driver for each engine. */
export function buildPeers() {
  const maven = runTool('mvn', ['--batch-mode', '--quiet', 'compile']);
  if (maven.status !== 0) throw new Error(`Maven could not build the peers; try --no-peers.\n${maven.stdout}`);
  const libraries = readFileSync(join(PROJECT, 'target', 'classpath.txt'), 'utf8');
  const args = [...JVM_FLAGS, '-cp', join(PROJECT, 'target', 'classes') + delimiter + libraries, 'bench.Main'];
  const driver = (engine) => (job) => runProcess('java', [...args, engine], job, packTrades(job));
  return { siddhi: driver('siddhi'), esper: driver('esper') };
}

/** The trades as three doubles each, so that the peers read the very events that Millrace does. */
function packTrades(job) {
  const packed = new Float64Array(3 * job.events);
  let index = 0;
  for (const trade of drawTrades(job)) packed.set(trade, 3 * index++);
  return packed;
}
