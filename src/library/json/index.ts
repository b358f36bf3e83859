import type { Definition } from '../../sdk/index.js';
import { readingFunctions } from './reading.js';
import { writingFunctions } from './writing.js';

export const library: Definition[] = [...readingFunctions, ...writingFunctions];
