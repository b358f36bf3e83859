export type { Catalog } from './catalog/catalog.js';
export { loadProject } from './catalog/project.js';
export type { App, CompileOptions, Event, Input, Listener, Replacement, ReplaceOptions } from './engine/api.js';
export { compile } from './engine/compile.js';
export type {
  ConnectionControl,
  ConnectionHost,
  ConnectionStatus,
  Positions,
  SourceDelivery,
} from './engine/connections/api.js';
export type { Database, DatabaseOptions, FileOptions, QueryOptions, Row, Schema } from './engine/database/api.js';
export { database } from './engine/database/index.js';
export { TableError } from './engine/database/table-error.js';
export type { Expression, ExpressionOptions, RecordHeader } from './engine/expression/api.js';
export { expression } from './engine/expression/index.js';
export type { Delivery, Pipeline, PipelineErrorRecord, PipelineOptions, StageCounts } from './pipeline/api.js';
export { pipeline } from './pipeline/index.js';
export type { Mediators, MediatorsOptions } from './pipeline/mediators/api.js';
export { mediators } from './pipeline/mediators/index.js';
export { CompileError } from './plan/compile-error.js';
export type { Diagnostic } from './plan/diagnostic.js';
export { Activity } from './runtime/activity.js';
export { QueryError } from './runtime/batch/query-error.js';
export type { Metrics, StateSize } from './runtime/counters.js';
export { type ErrorRecord, ProcessingError } from './runtime/errors/error-record.js';
export type { Outcome, StateChange } from './runtime/state/changes.js';
export { SnapshotError } from './runtime/state/snapshot.js';
export { type Clock, ManualClock } from './runtime/time/clock.js';
