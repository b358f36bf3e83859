// A user's scalar and a user's keyed aggregate on one Flink cluster and one file: in Millrace, in PyFlink and in Java.
// It needs .ci/install/flink.sh, and installs PyFlink into .ci/tools/pyflink on first use.
import { execFile, execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { filesUnder } from '../dist/catalog/sources.js';
import { filesLike, findInstallation } from '../dist/flink/cluster/installation.js';
import { LocalCluster } from '../dist/flink/cluster/local.js';
import { benchCommand } from './options.mjs';

const command = benchCommand(['millrace', 'python', 'pandas', 'java'], { rounds: 1, events: 2_000_000 })
  .option('--parallelism <count>', 'tasks for each stage', '2')
  .parse();
const [[engines], { rounds, events, parallelism }] = [command.processedArgs, command.opts()];

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
process.env.FLINK_HOME = at('../.ci/tools/flink/pyflink');
const installation = findInstallation();
const python = at('../.ci/tools/pyflink/bin/python');
if (!existsSync(python) && engines.some((engine) => engine !== 'millrace')) {
  execFileSync('python3', ['-m', 'venv', at('../.ci/tools/pyflink')]);
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', `apache-flink==${installation.version}`]);
}

const cluster = await LocalCluster.start(installation, { taskManagers: 2, slots: 1 });
const inCluster = (name) => join(cluster.folder, name);

async function output(program, args, options) {
  return (await promisify(execFile)(program, args, options)).stdout.trim();
}

function writeTrades(path) {
  let state = 1;
  const roll = (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
  for (let left = events; left > 0; left -= 100_000) {
    const row = () => `S${roll(1000)},${roll(10_000) / 100},${1 + roll(1000)}\n`;
    appendFileSync(path, Array.from({ length: Math.min(left, 100_000) }, row).join(''));
  }
}

async function millrace(workload) {
  const out = inCluster('out');
  rmSync(out, { recursive: true, force: true });
  const flags = ['--flink', cluster.url, '--wait', '-p', parallelism, '-i', inCluster('trades.csv'), '-o', out];
  const submit = [
    at('../dist/cli/main.js'),
    'submit',
    `${workload}.siddhi`,
    '--input-option',
    'header=false',
    ...flags,
  ];
  const id = await output(process.execPath, submit, { cwd: at('flink') });
  return { id, rows: filesUnder(out, /^\./).flatMap((file) => readFileSync(file, 'utf8').match(/\n/g) ?? []).length };
}

let jobs = 0;

async function peer(workload, functions) {
  const label = `job${++jobs}x`;
  const jars = [...filesLike(join(installation.home, 'opt'), /^flink-python/), inCluster('functions.jar')];
  const { hostname, port } = new URL(cluster.url);
  const settings = {
    'execution.target': 'remote',
    'rest.address': hostname,
    'rest.port': port,
    'parallelism.default': parallelism,
    // PyFlink's aggregate crawls unless its bundles fill up, and with checkpoints it can stall.
    ...(workload === 'aggregate' && functions === 'python'
      ? { 'python.fn-execution.bundle.time': '60000' }
      : { 'execution.checkpointing.interval': '10s' }),
    'restart-strategy.type': 'none',
    'pipeline.object-reuse': 'true',
    'pipeline.jars': jars.map((jar) => `file://${jar}`).join(';'),
    'python.fn-execution.bundle.size': '100000',
    'python.fn-execution.arrow.batch.size': '10000',
  };
  const job = { settings, workload, functions, label, path: inCluster('trades.csv') };
  const id = await output('env', ['-u', 'FLINK_HOME', python, at('flink/peer.py'), JSON.stringify(job)]);
  const logs = filesLike(cluster.folder, /^taskmanager.*log$/).map((file) => readFileSync(file, 'utf8'));
  return { id, rows: logs.join('').match(new RegExp(`${label}.*> \\+[IU]`, 'g'))?.length ?? 0 };
}

/** By process, in seconds: the task managers, and the Node or Python workers in their sessions. It needs Linux. */
const processorTimes = new Map();

function sampleProcessorTime() {
  for (const id of readdirSync('/proc').filter(Number)) {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, 'utf8')
        .replace(/^.*\) /s, '')
        .split(' ')
        .map(Number);
      if (cluster.taskManagers.some(({ pid }) => pid === fields[3]))
        processorTimes.set(id, (fields[11] + fields[12]) / 100);
    } catch {
      // The process has just ended.
    }
  }
  return [...processorTimes.values()].reduce((sum, seconds) => sum + seconds);
}

async function measure(workload, engine) {
  const before = sampleProcessorTime();
  const sampling = setInterval(sampleProcessorTime, 200).unref();
  const { id, rows } = await (engine === 'millrace' ? millrace(workload) : peer(workload, engine));
  clearInterval(sampling);
  const cpu = Number((sampleProcessorTime() - before).toFixed(1));
  const seconds = (await cluster.job(id)).duration / 1000;
  console.error(`${workload} in ${engine}: ${seconds} s, ${cpu} s of CPU`);
  return { workload, engine, seconds, 'events/s': Math.round(events / seconds), 'CPU seconds': cpu, rows };
}

try {
  writeTrades(inCluster('trades.csv'));
  const classes = inCluster('classes');
  execFileSync('javac', [
    '-proc:none',
    '-cp',
    join(installation.home, 'lib', '*'),
    '-d',
    classes,
    at('flink/Functions.java'),
  ]);
  execFileSync('jar', ['cf', inCluster('functions.jar'), '-C', classes, '.']);
  // So that the first engine does not pay for cold JVMs.
  await millrace('scalar');
  const results = [];
  for (const workload of ['scalar', 'aggregate']) {
    // PyFlink has no vectorised aggregate for a stream without windows.
    for (const engine of engines.filter((each) => each !== 'pandas' || workload === 'scalar')) {
      const trials = [];
      for (let round = 0; round < rounds; round++) trials.push(await measure(workload, engine));
      results.push(trials.reduce((best, next) => (next.seconds < best.seconds ? next : best)));
    }
  }
  console.table(results);
  // PyFlink's aggregate gives a row for each key of a bundle, and not for each event.
  const comparable = results.filter(({ workload, engine }) => workload !== 'aggregate' || engine !== 'python');
  if (new Set(comparable.map(({ workload, rows }) => `${workload} ${rows}`)).size > 2)
    throw new Error('The results differ');
} finally {
  await cluster.close();
}
