import type { Aggregate } from './aggregate.js';
import { DEFINITION } from './definition.js';
import type { Extractor, Outputer } from './format.js';
import type { MapReduce } from './map-reduce.js';
import type { Mapping } from './mapping.js';
import type { Scalar } from './scalar.js';
import type { Sink } from './sink.js';
import type { Source } from './source.js';
import type { StorageHandler } from './storage-handler.js';
import type { Store } from './store.js';
import type { StreamProcessor } from './stream-processor.js';
import type { TableFunction } from './table.js';
import type { Window } from './window.js';

/** The kinds that a query calls with arguments. */
export type FunctionDefinition = Scalar | Aggregate | TableFunction | Window | StreamProcessor;
export type Definition =
  FunctionDefinition | Extractor | Outputer | StorageHandler | Source | Sink | Mapping | Store | MapReduce;
export type Kind = Definition['kind'];
export type DefinitionOf<K extends Kind> = Extract<Definition, { readonly kind: K }>;

export function isDefinition(value: unknown): value is Definition {
  return typeof value === 'object' && value !== null && DEFINITION in value;
}
