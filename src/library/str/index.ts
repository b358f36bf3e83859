import type { Definition } from '../../sdk/index.js';
import { basics } from './basics.js';
import { joiningFunctions } from './joining.js';
import { patternFunctions } from './patterns.js';

export const library: Definition[] = [...basics, ...patternFunctions, ...joiningFunctions];
