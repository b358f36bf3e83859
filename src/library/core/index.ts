import type { Definition } from '../../sdk/index.js';
import { counts } from './aggregates/counts.js';
import { deviations } from './aggregates/deviation.js';
import { extremes } from './aggregates/extremes.js';
import { sums } from './aggregates/sums.js';
import { choices } from './functions/choices.js';
import { environmentFunctions } from './functions/environment.js';
import { typeFunctions } from './functions/types.js';
import { sets } from './sets.js';
import { streamFunctions } from './stream-functions.js';
import { batchWindows } from './windows/batches.js';
import { delay } from './windows/delay.js';
import { expressionWindows } from './windows/expressions.js';
import { externalTimeBatch } from './windows/external-time-batch.js';
import { keyedWindows } from './windows/keyed.js';
import { session } from './windows/session.js';
import { slidingWindows } from './windows/sliding.js';
import { sort } from './windows/sort.js';

/** The functions, aggregates and windows that have no namespace. */
export const coreLibrary: readonly Definition[] = [
  ...choices,
  ...typeFunctions,
  ...environmentFunctions,
  ...sets,
  ...streamFunctions,
  ...sums,
  ...deviations,
  ...extremes,
  ...counts,
  ...slidingWindows,
  ...batchWindows,
  externalTimeBatch,
  delay,
  session,
  sort,
  ...keyedWindows,
  ...expressionWindows,
];
