import type { Kind } from '../../../sdk/index.js';
import type { Template } from '../template.js';
import { aggregate } from './aggregate.js';
import { extractor } from './extractor.js';
import { mapReduce } from './map-reduce.js';
import { mapping } from './mapping.js';
import { outputer } from './outputer.js';
import { scalar } from './scalar.js';
import { sink } from './sink.js';
import { source } from './source.js';
import { storageHandler } from './storage-handler.js';
import { store } from './store.js';
import { streamProcessor } from './stream-processor.js';
import { table } from './table.js';
import { window } from './window.js';

/** In the order of the wizard's list. Each kind's builder has the kind's name. */
export const TEMPLATES: Readonly<Record<Kind, Template>> = {
  scalar,
  aggregate,
  table,
  window,
  streamProcessor,
  extractor,
  outputer,
  storageHandler,
  source,
  sink,
  store,
  mapping,
  mapReduce,
};
