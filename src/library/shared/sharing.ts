import type { StateLifecycle } from '../../sdk/index.js';

/**
 * Callbacks for a call whose states, one in each partition, share something that must be closed when the last of
 * them ends. The states hold nothing that a snapshot needs.
 */
export function sharing<State>(
  shared: { close(): void },
  make: () => State,
): StateLifecycle<State> & { init(): State } {
  let users = 0;
  const init = (): State => {
    users++;
    return make();
  };
  return {
    init,
    save: () => null,
    load: init,
    release() {
      if (--users === 0) shared.close();
    },
  };
}
