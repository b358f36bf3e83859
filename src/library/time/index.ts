import type { Definition } from '../../sdk/index.js';
import { arithmetic } from './arithmetic.js';
import { clockFunctions } from './clock.js';
import { conversions } from './conversions.js';

export const library: Definition[] = [...clockFunctions, ...conversions, ...arithmetic];
