import type { Definition } from '../../sdk/index.js';
import { digitFunctions } from './digits.js';
import { percentile } from './percentile.js';
import { rand } from './random.js';
import { realFunctions } from './real.js';

export const library: Definition[] = [...realFunctions, ...digitFunctions, rand, percentile];
