// Which edits to a project count as a change to an aggregate's code.
import { compile, loadProject } from 'millrace';
import { expect, test } from 'vitest';
import { packProject } from '../../dist/catalog/bundle/pack.js';
import { folderWith, load } from './support.js';

const FILES = {
  'functions/_helpers.js': `
    const SCALE = 2;
    export const WEIGHTS = new Map();
    WEIGHTS.set(1, 3);
    const fill = (map) => map.set(2, 4);
    const filled = fill(WEIGHTS);
    export function weigh(value) { const scale = { SCALE }; return Math.abs(value) * scale.SCALE * (WEIGHTS.get(value) ?? 1); }
    export const unused = () => 5;`,
  'functions/score.js': `
    import { aggregate, scalar } from 'millrace/sdk';
    import { unused, weigh } from './_helpers.js';
    export const score = aggregate({
      name: 'score', description: 'Weighs.', params: { value: 'int' }, returns: 'int',
      init: () => ({ total: 0, label: 'a b' }),
      add(state, value) { state.total += weigh(value); },
      result: (state) => state.total
    });
    export const other = scalar({ name: 'other', returns: 'int', call: () => unused() + weigh(7) });`,
};
const TEXT = "define stream S (v int); @info(name='q') from S select score(v) as total insert into Out;";

async function outcomeWith({ catalog }) {
  const app = await compile(TEXT, { catalog: (await load(FILES)).catalog });
  await app.start();
  app.input('S').send({ v: 1 });
  const [{ outcome }] = await app.replace(TEXT, { catalog, dryRun: true });
  return outcome;
}

test.each([
  ['kept', 'Weighs.', 'Weighs.'],
  ['kept', 'Weighs.', 'Weighs more.'],
  ['kept', 'state.total\n', 'state.total,\n examples: [] // None yet.\n'],
  ['kept', 'unused = () => 5', 'unused = () => 6'],
  ['kept', 'weigh(7)', 'weigh(8)'],
  ['kept', 'add(state, value) { state.total += weigh(value); }', 'add(s, v) {\n/* Sum. */ s.total += weigh(v); }'],
  ['refused', 'state.total +=', 'state.total -='],
  ['refused', "'a b'", "'ab'"],
  ['refused', 'SCALE = 2', 'SCALE = 3'],
  ['refused', 'Math.abs', 'Math.sign'],
  ['refused', 'set(1, 3)', 'set(1, 4)'],
  ['refused', 'set(2, 4)', 'set(2, 5)'],
])('state is %s after %j becomes %j', async (outcome, from, to) => {
  const edited = Object.entries(FILES).map(([name, text]) => [name, text.replace(from, to)]);
  expect(await outcomeWith(await load(Object.fromEntries(edited)))).toBe(outcome);
});

test('state is kept when a new file has variables of the same names', async () => {
  const namesakes = `import { scalar } from 'millrace/sdk';
    const SCALE = Date.now(), state = [SCALE], weigh = () => state.length;
    export const score = scalar({ name: 'first', returns: 'int', call: weigh });`;
  expect(await outcomeWith(await load({ ...FILES, 'functions/a.js': namesakes }))).toBe('kept');
});

test('state is kept when the same sources come as a bundle', async () => {
  const { bytes } = await packProject(folderWith(FILES));
  expect(await outcomeWith(await loadProject(folderWith({ 'plugins/a.millrace': bytes })))).toBe('kept');
});

test.each([
  ['refused', "ctx.resources.text('resources/a.txt')", 'a'],
  ['kept', "ctx.resources.text('resources/a.txt')", 'b'],
  ['refused', "ctx.resources.text(['resources', 'b.txt'].join('/'))", 'b'],
  ['kept', "'resources/a.txt'", 'a'],
])('state is %s where code has %s and %s.txt changes', async (outcome, read, changed) => {
  const files = {
    'resources/a.txt': '1',
    'resources/b.txt': '2',
    'functions/score.js': `import { aggregate } from 'millrace/sdk';
      export const score = aggregate({
        name: 'score', params: { value: 'int' }, returns: 'int',
        init: (ctx) => ({ weight: ${read}.length, total: 0 }),
        add(state, value) { state.total += state.weight * value; },
        result: (state) => state.total,
      });`,
  };
  const app = await compile(TEXT, { catalog: (await load(files)).catalog });
  await app.start();
  app.input('S').send({ v: 1 });
  // As a bundle, which must count as the same code as its sources.
  const { bytes } = await packProject(folderWith({ ...files, [`resources/${changed}.txt`]: '33' }));
  const { catalog } = await load({ 'plugins/score.millrace': bytes });
  expect(await app.replace(TEXT, { catalog, dryRun: true })).toMatchObject([{ outcome }]);
});
