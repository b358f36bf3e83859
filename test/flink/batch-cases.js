import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { builtIns } from '../../dist/catalog/built-ins.js';
import { QueryGraph } from '../../dist/flink/batch/graph.js';
import { projectFiles } from '../../dist/flink/pack/project.js';
import { project } from '../cli/millrace.js';
import { dice } from '../support/dice.js';
import { unpack } from './simulation.js';

/** Makes a project the current folder, with its functions compiled as a worker finds them. */
export async function enterProject(files) {
  const folder = project(files);
  const before = process.cwd();
  onTestFinished(() => process.chdir(before));
  process.chdir(folder.path('.'));
  unpack(await projectFiles('.', [], []), '.');
  return folder;
}

/** The job as workers read it, with some of its work changed. That of a query may then have other stages. */
export async function jobOf({ nodes, work, catalog = builtIns }, changes) {
  const own = JSON.parse(JSON.stringify({ ...work, ...changes }));
  return { work: own, nodes: own.query ? await (await QueryGraph.of(own, catalog, console)).nodes({}) : nodes };
}

const FUNCTIONS = `
import { aggregate, mapReduce, table } from 'millrace/sdk';

const step = (hash: number, id: number) => (hash * 31 + id) % 1_000_003;

/** Both depend on the order of their rows. */
export const trail = aggregate({
  name: 'trail', params: { id: 'int' }, returns: 'long',
  init: () => ({ hash: 0, power: 1 }),
  add(state, id) { state.hash = step(state.hash, id); state.power = step(state.power, 0); },
  merge(state, later) {
    state.hash = (state.hash * later.power + later.hash) % 1_000_003;
    state.power = (state.power * later.power) % 1_000_003;
  },
  result: (state) => state.hash,
});
export const unmerged = aggregate({
  name: 'unmerged', params: { id: 'int' }, returns: 'long',
  init: () => ({ hash: 0 }),
  add(state, id) { state.hash = step(state.hash, id); },
  result: (state) => state.hash,
});

class Tally { count = 0; }
export const unsaved = aggregate({
  name: 'unsaved', params: { id: 'int' }, returns: 'long',
  init: () => new Tally(),
  add(state) { state.count++; },
  merge(state, later) { state.count += later.count; },
  result: (state) => state.count,
});

export const numbered = table({
  name: 'numbered', params: { id: 'int' }, columns: { n: 'int' },
  init: () => ({ n: 0 }),
  process: (ctx) => ctx.emit(++ctx.state.n),
});
export const halves = table({
  name: 'halves', params: { id: 'int' }, columns: { half: 'int' },
  process(ctx, id) { ctx.emit(id >> 1); ctx.emit(id - (id >> 1)); },
});

export function picky(id: number): number {
  if (id % 97 === 96) throw new Error('unlucky');
  return id;
}

const sales = { input: { id: 'int', shop: 'string' }, key: { shop: 'string', id: 'int' }, value: { id: 'int' } } as const;
export const latest = mapReduce({
  name: 'latest', ...sales, output: { shop: 'string', ids: 'string' },
  groupBy: ['shop'], sortBy: ['shop desc', 'id desc'],
  mapper: (ctx, { id, shop }) => ctx.write({ shop, id }, { id }),
  reducer(ctx, { shop }, values) {
    for (const { id } of values.slice(0, Number(ctx.parameters.most))) ctx.emit({ shop, ids: String(id) });
  },
});
export const running = mapReduce({
  name: 'running', ...sales, output: { shop: 'string', seen: 'int' }, groupBy: ['shop'],
  mapper: (ctx, { id, shop }) => ctx.write({ shop, id }, { id }),
  reducer: {
    init: () => ({ seen: 0 }),
    process: (ctx, { shop }, values) => ctx.emit({ shop, seen: (ctx.state.seen += values.length) }),
  },
});`;

const WORDS = 'wheel water mill race stone grain flour sluice weir Wheel élan'.split(' ');

/** Sales in four files, which are four splits, and the same as JSON lines with one that is broken. */
export function salesProject(count) {
  const roll = dice(count);
  const rows = Array.from({ length: count }, (_, id) => ({
    id,
    shop: `shop${roll.between(0, 22)}`,
    amount: roll.between(1, 400) / 4,
    line: roll.several(1, 6, () => roll.pick(WORDS)).join(' '),
  }));
  const csv = (some) => `id,shop,amount,line\n${some.map((row) => `${Object.values(row)}\n`).join('')}`;
  const quarter = (at) => [`sales/${at}.csv`, csv(rows.slice((at * count) / 4, ((at + 1) * count) / 4))];
  return {
    ...Object.fromEntries([0, 1, 2, 3].map(quarter)),
    'sales.jsonl': rows.map((row) => (row.id === 5 ? '{"id":\n' : `${JSON.stringify(row)}\n`)).join(''),
    'shops.csv': `shop,town\n${Array.from({ length: 20 }, (_, at) => `shop${at + 5},town${at % 3}\n`).join('')}`,
    'functions/sales.ts': FUNCTIONS,
    'functions/wordCount.ts': readFileSync(
      new URL('../../examples/word-count/functions/wordCount.ts', import.meta.url),
    ),
    'clean.yaml': `stages:
  - read: sales.jsonl
  - set: { /checked: "\${sales:picky(record:value('/id'))}" }
  - call: \${halves(record:value('/id'))}
  - write: clean.jsonl`,
    'totals.yaml': `stages:
  - read: sales
  - deduplicate: { fields: [/shop, /amount] }
  - call: \${numbered(record:value('/id'))}
  - aggregate: { function: unmerged, input: /n, output: /hash, groupBy: [/shop], window: lengthBatch(70) }
  - write: totals.csv`,
  };
}
