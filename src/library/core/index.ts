import type { Definition } from '../../sdk/index.js';
import { counts } from './aggregates/counts.js';
import { deviations } from './aggregates/deviation.js';
import { extremes } from './aggregates/extremes.js';
import { sums } from './aggregates/sums.js';
import { sets } from './sets.js';
import { batchWindows } from './windows/batches.js';
import { slidingWindows } from './windows/sliding.js';

/** The functions, aggregates and windows that have no namespace. */
export const coreLibrary: readonly Definition[] = [
  ...sets,
  ...sums,
  ...deviations,
  ...extremes,
  ...counts,
  ...slidingWindows,
  ...batchWindows,
];
