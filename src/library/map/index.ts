import type { Definition } from '../../sdk/index.js';
import { combiningFunctions } from './combining.js';
import { entryFunctions } from './entries.js';
import { textFunctions } from './texts.js';

export const library: Definition[] = [...entryFunctions, ...combiningFunctions, ...textFunctions];
