import { connectors } from '../connectors/index.js';
import { coreLibrary } from '../library/core/index.js';
import { Catalog } from './catalog.js';

/** Everything that a query can use without a project. */
export const builtIns: Catalog = new Catalog(
  [...coreLibrary, ...connectors].map((definition) => ({
    name: definition.name,
    definition,
    origin: { kind: 'built-in' },
  })),
);
