export type { Catalog } from './catalog/catalog.js';
export { loadProject } from './catalog/project.js';
export type { App, CompileOptions, Event, Input, Listener } from './engine/api.js';
export { compile } from './engine/compile.js';
export { CompileError } from './plan/compile-error.js';
export type { Diagnostic } from './plan/diagnostic.js';
export { type Clock, ManualClock } from './runtime/clock.js';
export { type ErrorRecord, ProcessingError } from './runtime/error-record.js';
export { SnapshotError } from './runtime/snapshot.js';
