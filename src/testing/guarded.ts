import type { Entry } from '../catalog/catalog.js';
import type { Definition } from '../sdk/index.js';
import { patiently } from './time-limit.js';

/** A `setup` may load a model. */
const SETUP_PATIENCE = 10_000;

/** The entry with a time limit on the callbacks that the engine calls from asynchronous code, where no test can set one. */
export function guarded(entry: Entry): Entry {
  const { definition } = entry;
  if (definition.kind === 'mapReduce') {
    const { mapper, combiner, reducer } = definition;
    const stages = { mapper: limited(mapper), combiner: limited(combiner), reducer: limited(reducer) };
    return { ...entry, definition: { ...definition, ...stages } as Definition };
  }
  return 'setup' in definition && definition.setup
    ? { ...entry, definition: { ...definition, setup: limited(definition.setup, SETUP_PATIENCE) } as Definition }
    : entry;
}

/** Takes a callback, or an object of callbacks. */
function limited(callbacks: unknown, patience?: number): unknown {
  if (typeof callbacks === 'function') return (...args: unknown[]) => patiently(() => callbacks(...args), patience);
  if (typeof callbacks !== 'object' || callbacks === null) return callbacks;
  return Object.fromEntries(Object.entries(callbacks).map(([name, each]) => [name, limited(each, patience)]));
}
