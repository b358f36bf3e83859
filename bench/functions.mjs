// What a project's functions cost: a call by each route, and start-up with sources, settings and unused bundles.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, loadProject } from 'millrace';
import { packProject } from '../dist/catalog/bundle/pack.js';
import { printHeader, printMachine, printRow } from './report.mjs';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const EVENTS = 50_000;
const CALL_ROUNDS = 400;
const START_ROUNDS = 21;
const BUNDLES = 100;

const FEE = 'export const fee = (price: number, volume: number): number => Math.max(1, price * volume * 0.001);';
const SETTINGS = 'aliases:\n  Fee: trade:fee\n';
const ROUTES = {
  direct: 'trade:fee(price, volume)',
  bundle: 'packed:fee(price, volume)',
  alias: 'Fee(price, volume)',
  calljs: "calljs('trade', 'fee', price, volume)",
};

const root = mkdtempSync(path.join(tmpdir(), 'millrace-bench-'));

function folderWith(files) {
  const folder = mkdtempSync(path.join(root, 'project-'));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

async function plugin(namespace) {
  const { bytes } = await packProject(folderWith({ [`functions/${namespace}.ts`]: FEE }));
  return { [`plugins/${namespace}.millrace`]: bytes };
}

const appText = (call) =>
  `define stream Trades (price double, volume double); from Trades select ${call} as fee insert into Fees;`;

/** Each task's fastest time in milliseconds. They take turns, so that a busy spell slows all of them alike. */
function fastestTimes(rounds, tasks) {
  const times = Object.fromEntries(Object.keys(tasks).map((name) => [name, Number.POSITIVE_INFINITY]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      const start = performance.now();
      task();
      times[name] = Math.min(times[name], performance.now() - start);
    }
  }
  return times;
}

async function measureCalls() {
  const files = { 'functions/trade.ts': FEE, 'millrace.yaml': SETTINGS, ...(await plugin('packed')) };
  const { catalog } = await loadProject(folderWith(files));
  const trades = Array.from({ length: 1000 }, (_, index) => ({ price: index + 0.5, volume: (index % 97) + 0.5 }));
  const tasks = {};
  const totals = {};
  for (const [route, call] of Object.entries(ROUTES)) {
    const app = await compile(appText(call), { catalog });
    const total = new Float64Array(1);
    totals[route] = total;
    app.on('Fees', ({ fee }) => {
      total[0] += fee;
    });
    await app.start();
    const input = app.input('Trades');
    tasks[route] = () => {
      for (let index = 0; index < EVENTS; index++) input.send(trades[index % trades.length]);
    };
  }
  const times = fastestTimes(CALL_ROUNDS, tasks);
  if (Object.values(totals).some(([total]) => total !== totals.direct[0])) throw new Error('The routes disagree');
  printHeader('Call', ['M events/s', 'time / direct']);
  for (const [route, time] of Object.entries(times)) {
    printRow(route, [(EVENTS / time / 1000).toFixed(1), (time / times.direct).toFixed(2)]);
  }
}

async function measureStartUp() {
  const plugins = {};
  for (let index = 0; index < BUNDLES; index++) Object.assign(plugins, await plugin(`unused${index}`));
  const node = (args, cwd) => () => {
    const { status, stderr, error } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', timeout: 10_000 });
    if (status !== 0) throw error ?? new Error(stderr);
  };
  const run = (call, files) => {
    const folder = folderWith({ 'app.siddhi': appText(call), 'in.csv': 'price,volume\n1,2\n', ...files });
    return node([CLI, 'run', 'app.siddhi', '--input', 'in.csv'], folder);
  };
  const times = fastestTimes(START_ROUNDS, {
    'node -e 0': node(['-e', '0']),
    'no project': run('price'),
    [`${BUNDLES} unused bundles`]: run('price', plugins),
    'one bundle, used': run(ROUTES.bundle, await plugin('packed')),
    'functions/': run(ROUTES.direct, { 'functions/trade.ts': FEE }),
    'functions/ and YAML': run(ROUTES.alias, { 'functions/trade.ts': FEE, 'millrace.yaml': SETTINGS }),
  });
  printHeader('Run over one row', ['ms', 'ms over node']);
  for (const [name, time] of Object.entries(times))
    printRow(name, [time.toFixed(0), (time - times['node -e 0']).toFixed(0)]);
}

try {
  printMachine();
  await measureCalls();
  await measureStartUp();
} finally {
  rmSync(root, { recursive: true });
}
