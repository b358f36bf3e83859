import type { Scalar } from '../../sdk/index.js';
import { replacers } from '../str/patterns.js';
import { collections } from './collections.js';
import { delimited } from './delimited.js';
import { drift } from './drift.js';
import { escapes } from './escapes.js';
import { files } from './files.js';
import { host } from './host.js';
import { numbers } from './numbers.js';
import { records } from './records.js';
import { strings } from './strings.js';
import { times } from './times.js';
import { visited } from './visited.js';

/** The functions of the expression language. An `any` that they take or give is a record's `Value`. */
export const elLibrary: readonly Scalar[] = [
  ...records,
  ...delimited,
  ...visited,
  ...drift,
  ...strings,
  ...replacers,
  ...escapes,
  ...numbers,
  ...times,
  ...collections,
  ...files,
  ...host,
];
