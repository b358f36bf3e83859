import { describeEntry } from '../../catalog/describe.js';
import type { Definition, DefinitionOf, Kind } from '../../sdk/index.js';
import { describeThrow } from '../faults.js';
import { type Check, type Report, verdict } from '../report.js';
import type { Subject } from '../site.js';
import { checkAggregate } from './aggregate.js';
import { checkExtractor } from './extractor.js';
import { checkOutputer } from './outputer.js';
import { checkScalar } from './scalar.js';
import { checkStorageHandler } from './storage-handler.js';
import { checkStreamProcessor } from './stream-processor.js';
import { checkTable } from './table.js';
import { checkTransport } from './transport.js';
import { checkWindow } from './window.js';

type Tester<D extends Definition> = (subject: Subject<D>) => Promise<Check[]>;

const TESTERS: { readonly [K in Kind]: Tester<DefinitionOf<K>> } = {
  scalar: checkScalar,
  aggregate: checkAggregate,
  table: checkTable,
  window: checkWindow,
  streamProcessor: checkStreamProcessor,
  extractor: checkExtractor,
  outputer: checkOutputer,
  storageHandler: checkStorageHandler,
  source: checkTransport,
  sink: checkTransport,
  store: checkTransport,
  mapping: checkTransport,
  mapReduce: async (subject) => (await import('./map-reduce.js')).checkMapReduce(subject),
};

/** Tries all that can be tried on a definition without test code. */
export async function checkDefinition(subject: Subject<Definition>): Promise<Report> {
  const { kind, signature } = describeEntry(subject.entry);
  const tester = TESTERS[kind] as Tester<Definition>;
  const checks = await tester(subject).catch((error) => [verdict('could not be tested', [describeThrow(error)])]);
  return { subject: `${kind} ${signature}`, checks };
}
