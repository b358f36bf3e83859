import { ArgumentError, aggregate } from '../../sdk/index.js';

/** A block may also be as long as there are blocks, so that both grow with the root of the count. */
const LONGEST_BLOCK = 48;

/** Numbers in order, cut into blocks so that adding one moves few others. NaN ranks last, and is only counted. */
interface Ranking {
  readonly blocks: number[][];
  count: number;
  readonly percent: number;
}

/** The index of the first block that reaches `value`, or else of the last. */
function blockFor(blocks: readonly number[][], value: number): number {
  let low = 0;
  for (let high = blocks.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    const block = blocks[middle] as number[];
    if ((block[block.length - 1] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function add(ranking: Ranking, value: number): void {
  ranking.count++;
  if (Number.isNaN(value)) return;
  const { blocks } = ranking;
  const index = blockFor(blocks, value);
  const block = blocks[index] as number[];
  let at = block.length;
  for (; at > 0 && (block[at - 1] as number) > value; at--) block[at] = block[at - 1] as number;
  block[at] = value;
  if (block.length > Math.max(LONGEST_BLOCK, blocks.length))
    blocks.splice(index + 1, 0, block.splice(block.length >> 1));
}

function remove(ranking: Ranking, value: number): void {
  ranking.count--;
  if (Number.isNaN(value)) return;
  const { blocks } = ranking;
  const index = blockFor(blocks, value);
  const block = blocks[index] as number[];
  for (let at = block.indexOf(value) + 1; at < block.length; at++) block[at - 1] = block[at] as number;
  block.pop();
  if (block.length === 0 && blocks.length > 1) blocks.splice(index, 1);
}

function atRank({ blocks }: Ranking, rank: number): number {
  let index = rank - 1;
  for (const block of blocks) {
    if (index < block.length) return block[index] as number;
    index -= block.length;
  }
  return Number.NaN;
}

export const percentile = aggregate({
  name: 'math:percentile',
  description:
    'The value at rank `percent * n / 100` among the n sorted values. If that rank is whole, the mean of that value ' +
    'and the next.',
  params: { value: 'double', percent: 'const double' },
  returns: 'double',
  examples: [
    {
      rows: [
        [4, 50],
        [1, 50],
        [9, 50],
        [2, 50],
      ],
      result: 3,
    },
  ],
  setup({ constants }) {
    const percent = Number(constants.percent);
    if (!(percent > 0 && percent <= 100)) {
      throw new ArgumentError('percent', `must be above 0 and at most 100, got ${percent}`);
    }
  },
  init: ({ constants }): Ranking => ({ blocks: [[]], count: 0, percent: Number(constants.percent) }),
  add,
  remove,
  merge(ranking, later) {
    const count = ranking.count + later.count;
    for (const value of later.blocks.flat()) add(ranking, value);
    ranking.count = count;
  },
  result(ranking) {
    const { count, percent } = ranking;
    if (count === 0) return null;
    const rank = (percent * count) / 100;
    if (!Number.isInteger(rank) || rank === count) return atRank(ranking, Math.max(1, Math.round(rank)));
    return atRank(ranking, rank) / 2 + atRank(ranking, rank + 1) / 2;
  },
});
