export * from './aggregate.js';
export * from './bridge.js';
export * from './context.js';
export * from './cron.js';
export * from './decimal.js';
export { type Callback, compute, type Defined, type DefinedFunction } from './definition.js';
export * from './equality.js';
export * from './errors.js';
export * from './format.js';
export * from './json.js';
export * from './kinds.js';
export * from './map-reduce.js';
export * from './mapping.js';
export * from './multiset.js';
export * from './optional-package.js';
export * from './options.js';
export {
  type ArgsOf,
  type Columns,
  isSupplied,
  type Parameter,
  type ParamSpec,
  type Params,
  type ParamType,
  type ResultOf,
  type ResultSpec,
} from './params.js';
export * from './records.js';
export * from './scalar.js';
export * from './sink.js';
export * from './source.js';
export * from './storage-handler.js';
export * from './store.js';
export * from './stream-processor.js';
export * from './table.js';
export * from './table-file.js';
export * from './text.js';
export {
  type ConnectionCallbacks,
  type ConnectionContext,
  isPassing,
  type Payload,
  type TransportOptions,
  UnavailableError,
} from './transport.js';
export * from './types.js';
export * from './values.js';
export * from './watchdog.js';
export * from './window.js';
