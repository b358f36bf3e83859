// The server's own types. Studio imports nothing else from it.
export type * from '../../../src/server/api.js';
export type * from '../../../src/workbench/api.js';
export type { Language } from '../../../src/workbench/api.js';
