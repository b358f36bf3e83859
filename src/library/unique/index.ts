import type { Definition } from '../../sdk/index.js';
import { firstUnique, unique } from '../core/windows/keyed.js';
import { batchWindows } from './batches.js';
import { slidingWindows } from './sliding.js';

const rows = [['a'], ['b'], ['a']];

export const library: Definition[] = [
  { ...unique, name: 'unique:ever', examples: [{ rows, result: [1, 2] }] },
  { ...firstUnique, name: 'unique:first', examples: [{ rows, result: [0, 1] }] },
  ...slidingWindows,
  ...batchWindows,
];
