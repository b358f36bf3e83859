import type { SavedGroup } from '../aggregation/aggregators.js';
import { memoOfKey } from '../aggregation/groups.js';
import { onBehalfOf } from '../errors/failure.js';
import type { Event } from '../event.js';
import type { SavedExtension } from '../extension.js';
import { once } from '../once.js';
import type { SavedQueues } from '../pattern/queues.js';
import type { SavedPolicy } from '../policy-window.js';
import { fieldOf, inSlots, type SavedBatch, type SavedRing, visitColumns } from '../ring.js';
import type { Fit } from './fit.js';
import type { Loan } from './loan.js';
import { eventsOutside } from './packing.js';
import type { RowReader, StateLayout, StateShape } from './state-shape.js';

/** The saved states of one instance, by role. */
export type States = Record<string, unknown>;

const NOT_KEPT = 'it now reads an attribute that it did not keep, as it does with the option keepRows';
const isRing = (saved: unknown): saved is SavedRing =>
  typeof saved === 'object' && saved !== null && 'columns' in saved;
const groupsIn = ({ groups = [] }: States): SavedGroup[] => (Array.isArray(groups) ? groups : [groups as SavedGroup]);

const heldEvents = new WeakMap<object, readonly Event[]>();

function eventsOf(saved: unknown): readonly Event[] {
  const { state, rows = [], allInside } = saved as Partial<SavedPolicy>;
  if (allInside) return rows;
  const known = heldEvents.get(saved as object);
  if (known) return known;
  const events = (rows as readonly Event[]).concat(eventsOutside(state));
  heldEvents.set(saved as object, events);
  return events;
}

/** No value is ever `undefined`, so that marks one that was not kept. */
export function hasColumns(saved: unknown, columns: readonly number[]): boolean {
  if (saved === undefined || columns.length === 0) return true;
  // Rows that lack one came before all that have it.
  if (isRing(saved))
    return (
      saved.size === 0 || columns.every((column) => saved.columns[fieldOf(column)]?.at(saved.head ?? 0) !== undefined)
    );
  for (const { values } of eventsOf(saved))
    for (const column of columns) if (column >= 0 && values[column] === undefined) return false;
  return true;
}

/** The columns that a window must have kept for the query's keys and aggregates to be worked out again. */
export function columnsToRebuild(layout: StateLayout, old: StateShape, now: StateShape): number[] {
  const { reads, hoisted } = (layout.reader as () => RowReader)();
  const lacking = hoisted.filter((_, index) => !old.hoisted.includes(now.hoisted[index] as string));
  return [...new Set([...reads, ...lacking.flatMap((each) => each.reads)])].filter((column) => column < layout.width);
}

/** Gives a function that changes saved states into what the new version would have saved, but for its aggregates' own. */
export function refitter(fit: Fit, layout: StateLayout, loan: Loan): (states: States) => void {
  const rehoist = fit.hoisted.some((from, index) => from !== index) && once(() => rehoister(fit, layout, loan));
  const recounts = fit.origins.some(({ kind }) => kind === 'window' || kind === 'receipts');
  return (states) => {
    if (rehoist && states.window) rehoist()(states.window);
    if (recounts) requireAllHeld(states);
    if (fit.dropsGroups) states.groups = states.receipts = undefined;
    if (fit.regroups && states.window) regroup(states.window, layout.reader?.() as RowReader);
    if (fit.migrations.size > 0) migrate(states, fit, layout);
  };
}

function migrate(states: States, fit: Fit, layout: StateLayout): void {
  for (const [role, version] of fit.migrations) {
    const saved = states[role] as SavedExtension | undefined;
    const extension = layout.extensions.get(role);
    if (saved?.state === undefined || !extension) continue;
    const state = onBehalfOf(extension.call, () => extension.callbacks.migrate?.(saved.state as never, version));
    if (state === undefined) throw new Error(`the migrate of ${extension.call.site.name} returned nothing`);
    states[role] = { ...saved, state };
  }
}

/** Gives a function that throws unless each held row has the columns that the new version reads. */
export function columnChecker({ needs, bound }: StateLayout): (states: States) => void {
  const tests = Array.from(needs, ([role, needed]): ((states: States) => boolean) => {
    const all = [...needed];
    const columns = all.filter((column) => column >= 0);
    if (role === 'groups')
      return (states) =>
        groupsIn(states).every(({ candidate }) => !candidate || columns.every((at) => fieldOf(at) in candidate));
    if (!role.endsWith(' index')) return (states) => hasColumns(states[role], isRing(states[role]) ? all : columns);
    const window = role.replace(/ index$/, '');
    return (states) => memosOf(states[window]).every((memo) => !memo || joinedRowHas(memo, columns));
  });
  return (states) => {
    for (const { slots } of (states.pattern as SavedQueues | undefined)?.partials ?? []) {
      // A bound event begins with its timestamp.
      if (bound.some(({ slot, column }) => slots[slot]?.some((event) => event[column + 1] === undefined)))
        throw new Error(NOT_KEPT);
    }
    if (!tests.every((fits) => fits(states))) throw new Error(NOT_KEPT);
  };
}

/** The values of a join's row are saved as its memo in the window. */
function joinedRowHas(memo: unknown, columns: readonly number[]): boolean {
  const values = (memo as [unknown, unknown[]])[1];
  return columns.every((at) => values[at] !== undefined);
}

function memosOf(saved: unknown): readonly unknown[] {
  if (isRing(saved)) return saved.columns.memo ?? [];
  return (saved as SavedPolicy | undefined)?.memos ?? [];
}

/** A policy may have the aggregates count rows that it never holds, and a row that lasts may have no receipt. */
function requireAllHeld(states: States): void {
  if (isRing(states.window)) return;
  const counted = groupsIn(states).reduce((sum, { rows }) => sum + rows, 0);
  const held = (states.receipts as unknown[] | undefined) ?? memosOf(states.window).filter((memo) => memo !== null);
  if (counted > held.length)
    throw new Error('its aggregates cover rows that it does not hold, so they cannot be rebuilt');
}

type Maker = (time: unknown, values: readonly unknown[]) => unknown;

function rehoister({ hoisted }: Fit, { reader, width }: StateLayout, loan: Loan): (saved: unknown) => void {
  const needed = hoisted.flatMap((from, index) => (from >= 0 ? [] : (reader?.().hoisted[index]?.reads ?? [])));
  const makers = hoisted.map((from, index): Maker => {
    const make =
      from >= 0 ? (_: unknown, values: readonly unknown[]) => values[width + from] : reader?.().hoisted[index]?.of;
    if (!make) throw new Error('a new key or argument depends on when the rows came, which was not kept');
    return make;
  });

  function rehoistRows(rows: readonly Event[]): void {
    const before = rows.map((row) => row.values);
    loan.onReturn(() => {
      for (const [at, row] of rows.entries()) row.values = before[at] as unknown[];
    });
    for (const row of rows) {
      const values = new Array<unknown>(width + makers.length);
      for (let at = 0; at < width; at++) values[at] = row.values[at];
      for (let at = 0; at < makers.length; at++) values[width + at] = makers[at]?.(row.time, row.values);
      row.values = values;
    }
  }

  function rehoistColumns(ring: SavedRing): void {
    const { columns, size, capacity = size } = ring;
    const made = makers.map((make, index) => {
      const from = hoisted[index] as number;
      if (from >= 0) return columns[fieldOf(width + from)]?.slice() ?? new Array(capacity).fill(undefined);
      const cells: unknown[] = [];
      visitColumns(columns, ring, needed, (time, values) => cells.push(make(time, values)));
      return inSlots(cells, ring);
    });
    for (let index = 0; index < made.length; index++) columns[fieldOf(width + index)] = made[index] as unknown[];
  }

  return (saved) => {
    if (!hasColumns(saved, needed)) throw new Error(NOT_KEPT);
    if (isRing(saved)) rehoistColumns(saved);
    else rehoistRows(eventsOf(saved));
  };
}

function regroup(saved: unknown, { keyOf, reads }: RowReader): void {
  const memoOf = (time: unknown, values: readonly unknown[]): unknown => {
    const key = keyOf(time, values);
    return key === undefined ? null : memoOfKey(key);
  };
  if (isRing(saved)) {
    const memos: unknown[] = [];
    // The rows of a batch that is still open have not been counted yet.
    const counted = (saved as Partial<SavedBatch>).shown ?? saved.size;
    visitColumns(saved.columns, saved, reads, (time, values) => {
      memos.push(memos.length < counted ? memoOf(time, values) : null);
    });
    saved.columns.memo = inSlots(memos, saved);
  } else {
    const policy = saved as SavedPolicy;
    policy.memos = policy.rows.map((row) => (row.counted ? memoOf(row.time, row.values) : null));
  }
}
