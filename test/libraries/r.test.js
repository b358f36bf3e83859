// What needs no R. The rest is in test/integration/r.test.js.
import { spawnSync } from 'node:child_process';
import { streamProcessor } from 'millrace/sdk';
import { expect, it } from 'vitest';
import { openQuery } from '../library/queries.js';

it.each([
  ["'y <- 1', 'y complex', x", 'must give a name and one of'],
  ["'y <- 1', 'y int, y long', x", 'has y twice'],
  ["'y <- 1', 'y int', x + 1", 'must be plain attributes'],
  ["'y <- 1', 'y int', o", 'no values of type object'],
  ["'y <- 1', 'y int', 0, x", 'time limit'],
])('r:eval(%s) is refused', async (args, message) => {
  await expect(openQuery('x int, o object', `#r:eval(${args})`)).rejects.toThrow(message);
});

it('gives the install command when there is no R', () => {
  const program = `
    import { compile } from 'millrace';
    await compile("define stream S (x int); from S#r:eval('y <- x', 'y int', x) insert into Out;")
      .catch((error) => console.log(error.message));`;
  const options = { env: { PATH: '/nowhere' }, encoding: 'utf8' };
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', program], options).stdout).toContain(
    'npm install webr',
  );
});

it('tells a stream processor where each chunk ends, and reports what it throws there', async () => {
  const total = streamProcessor({
    name: 'total',
    params: { x: 'int' },
    columns: { total: 'int' },
    init: () => [],
    process: (ctx, row, x) => row.expired || ctx.state.push({ row, x }),
    onChunkEnd(ctx) {
      const rows = ctx.state.splice(0);
      if (rows.some(({ x }) => x < 0)) throw new Error('negative');
      ctx.emit(
        rows.at(-1).row,
        rows.reduce((sum, { x }) => sum + x, 0),
      );
    },
  });
  const open = (window) => openQuery('x int', `${window}#total(x)`, 'current', { functions: [total] });
  const [single, batched] = [await open(''), await open('#window.lengthBatch(2)')];
  single.send([1]);
  single.send([-1]);
  single.sendChunk([[2], [3]]);
  batched.sendChunk([[1], [2], [-1], [3], [4], [5], [6]]);
  expect(single.rows).toEqual([
    [1, 1],
    [3, 5],
  ]);
  expect(batched.rows).toEqual([
    [2, 3],
    [5, 9],
  ]);
  expect([...single.errors, ...batched.errors]).toEqual(Array(2).fill(expect.stringContaining('negative')));
});
