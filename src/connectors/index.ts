import type { Definition } from '../sdk/index.js';
import { logSink } from './log.js';

/** The built-in formats, sources and sinks. */
export const connectors: Definition[] = [logSink];
