import type { Expiry } from '../../sdk/index.js';
import { cutsOf } from '../search.js';
import type { Args } from '../site.js';
import { type AggregateCall, copyOf, type Trial } from './trial.js';

type Script = (trial: Trial) => void;

export interface Law {
  /** What a report calls it when it holds. */
  readonly name: string;
  readonly statement: string;
  readonly variesWithExpiry?: true;
  /** The ways to break it with these rows: none, if it does not apply. */
  scripts(rows: readonly Args[], call: AggregateCall): Script[];
}

/** No other law can be judged without this one, since each compares two states. */
export const ISOLATION: Law = {
  name: 'isolation',
  statement: 'groups must share no state: keep it all in what init returns',
  scripts: (rows) => [
    ...cutsOf(rows).map(
      (cut): Script =>
        (trial) => {
          const group = trial.init(rows.slice(0, cut));
          const before = trial.readSteady(group);
          trial.init(rows.slice(cut));
          trial.checkUnchanged(group, before);
        },
    ),
    (trial) => {
      const first = copyOf(trial.read(trial.init(rows)));
      trial.checkUnchanged(trial.init(rows), first);
    },
  ],
};

const inPlace: Law = {
  name: 'state',
  statement: 'a state must be an object that add changes in place; what add returns is ignored',
  scripts: (rows) => (rows.length === 1 ? rows.map((row) => (trial) => trial.addInPlace(trial.init(), row)) : []),
};

const result: Law = {
  name: 'result',
  statement: 'result must change nothing, and what it returned must not change later',
  scripts: (rows) =>
    cutsOf(rows).map((cut) => (trial) => {
      const state = trial.init(rows.slice(0, cut));
      const returned = trial.read(state);
      const value = copyOf(returned);
      trial.checkUnchanged(state, value);
      trial.add(state, rows.slice(cut));
      trial.check(state, rows);
      trial.expect(returned, { value, because: () => 'which the first result was until the state changed' });
    }),
};

/** A window of each size slides over the rows, and then empties. */
function sliding(rows: readonly Args[]): Script[] {
  return cutsOf(rows).map((size) => (trial) => {
    const state = trial.init(rows.slice(0, size));
    rows.forEach((row, index) => {
      trial.add(state, rows.slice(index + size, index + size + 1));
      trial.remove(state, row);
      trial.check(state, rows.slice(index + 1, index + size + 1));
    });
  });
}

/** One row leaves out of turn and comes back, and then all leave, the newest first. */
function outOfTurn(rows: readonly Args[]): Script[] {
  const cuts = cutsOf(rows);
  return rows.flatMap((row, index): Script[] => {
    const script: Script = (trial) => {
      const state = trial.init(rows);
      const held = rows.toSpliced(index, 1);
      trial.remove(state, row);
      trial.check(state, held);
      trial.add(state, [row]);
      held.push(row);
      for (let newest = held.pop(); newest; newest = held.pop()) {
        trial.remove(state, newest);
        trial.check(state, [...held]);
      }
    };
    return cuts.includes(index) ? [script] : [];
  });
}

const REMOVALS: Readonly<Record<Expiry, (rows: readonly Args[]) => Script[]>> = {
  never: () => [],
  oldest: sliding,
  any: (rows) => [...sliding(rows), ...outOfTurn(rows)],
};

const remove: Law = {
  name: 'remove',
  statement: 'add and then remove must equal a recount',
  variesWithExpiry: true,
  scripts: (rows, { callbacks, context }) => (callbacks.remove ? REMOVALS[context.expiry](rows) : []),
};

const merge: Law = {
  name: 'merge',
  statement: 'any split, merged in order, must equal the whole; merge must neither change nor keep its second state',
  scripts(rows, { callbacks }) {
    const cuts = callbacks.merge ? cutsOf(rows) : [];
    const inTwo = cuts.map(
      (cut): Script =>
        (trial) => {
          const [head, tail] = [rows.slice(0, cut), rows.slice(cut)];
          const [state, later] = [trial.init(head), trial.init(tail)];
          trial.merge(state, later);
          trial.check(state, rows);
          trial.add(state, rows.slice(0, 1));
          trial.check(later, tail);
          trial.add(later, rows.slice(-1));
          trial.check(state, [...rows, ...rows.slice(0, 1)]);
        },
    );
    // A merged state is merged again, as when a window slides by merging.
    const inThree = cuts.flatMap((first, index) =>
      cuts.slice(index).map(
        (second): Script =>
          (trial) => {
            const head = trial.init(rows.slice(0, first));
            const middle = trial.init(rows.slice(first, second));
            trial.merge(middle, trial.init(rows.slice(second)));
            trial.merge(head, middle);
            trial.check(head, rows);
          },
      ),
    );
    return [...inTwo, ...inThree];
  },
};

const snapshot: Law = {
  name: 'snapshot',
  statement: 'a saved state must go on as before',
  scripts: (rows, { callbacks, context }) =>
    cutsOf(rows).map((cut) => (trial) => {
      const original = trial.init(rows.slice(0, cut));
      const restored = trial.restore(original);
      for (const state of [restored, original]) {
        trial.add(state, rows.slice(cut));
        trial.check(state, rows);
      }
      const [oldest] = rows;
      if (!oldest || !callbacks.remove || context.expiry === 'never') return;
      // Measured against the original, so that a faulty remove breaks only its own law.
      for (const state of [restored, original]) trial.remove(state, oldest);
      trial.checkUnchanged(restored, trial.read(original));
    }),
};

const migrate: Law = {
  name: 'migrate',
  statement: 'migrate must also take a state of its own stateVersion, and leave it as good as it was',
  scripts: (rows, { callbacks }) =>
    (callbacks.migrate ? cutsOf(rows) : []).map((cut) => (trial) => {
      const migrated = trial.migrate(trial.init(rows.slice(0, cut)));
      trial.add(migrated, rows.slice(cut));
      trial.check(migrated, rows);
    }),
};

const cells: Law = {
  name: 'cells',
  statement: 'rows that go through cells must give the same result as through add',
  variesWithExpiry: true,
  scripts: (rows, { callbacks, context }) =>
    callbacks.cells && context.expiry === 'never'
      ? [rows, []].map((given) => (trial) => trial.check(trial.throughCells(given), given))
      : [],
};

export const LAWS: readonly Law[] = [inPlace, result, remove, merge, snapshot, migrate, cells];
