// What Studio's routes take and give. Only types, which import nothing else, so that the browser's code can share them.
export type * from './api/canvas.js';
export type * from './api/common.js';
export type * from './api/diagrams.js';
export type * from './api/editing.js';
export type * from './api/files.js';
export type * from './api/functions.js';
export type * from './api/preview.js';
export type * from './api/routes.js';
