import { aggregate } from 'millrace/sdk';

/** The ways in which an aggregate can be written. */
export const STYLES = { 'add only': [], remove: ['remove'], merge: ['merge'], 'remove and merge': ['remove', 'merge'] };

/**
 * An aggregate `list(n)`, whose result is its values in order. `live` holds the states that have not been released,
 * and `misuses` says which callbacks got any other. `sabotage` runs in the middle of each callback.
 */
export function lister(extras, sabotage = () => {}) {
  const live = new Set();
  const misuses = [];
  const born = (state) => {
    live.add(state);
    return state;
  };
  const use = (name, ...states) => {
    if (!states.every((state) => live.has(state))) misuses.push(name);
  };
  const optional = {
    remove(state, value) {
      use('remove', state);
      const index = state.indexOf(value);
      state.push('half done');
      sabotage('remove', value);
      state.splice(index, 1);
      state.pop();
    },
    merge(state, later) {
      use('merge', state, later);
      sabotage('merge');
      state.push(...later);
    },
  };
  const definition = aggregate({
    name: 'list',
    params: { value: 'int' },
    returns: 'string',
    init() {
      sabotage('init');
      return born([]);
    },
    add(state, value) {
      use('add', state);
      state.push(value);
      sabotage('add', value);
    },
    result(state) {
      use('result', state);
      sabotage('result');
      return state.join();
    },
    release(state) {
      use('release', state);
      live.delete(state);
    },
    save: (state) => state,
    load: born,
    ...Object.fromEntries(extras.map((name) => [name, optional[name]])),
  });
  return { functions: [definition], live, misuses };
}
