// Holds the rows against the catalog, so that a new built-in cannot go untimed in silence.
import { builtIns } from '../../dist/catalog/built-ins.js';

/** The names of the built-ins of one kind. */
export const namesOf = (kind) => [...new Set(builtIns.names([kind]))];

/** For each of `names` that is not among the `timed`, a row that fails. */
export function missingRows(names, timed) {
  const measure = () => {
    throw new Error('It is built in, but has no row');
  };
  return names.filter((name) => !timed.includes(name)).map((name) => ({ name, measure }));
}

/** `sum` for `sum(amount)`. */
export const calledIn = (call) => call.split('(')[0];
